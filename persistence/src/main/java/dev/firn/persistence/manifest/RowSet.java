package dev.firn.persistence.manifest;

import dev.firn.planner.plan.Lists;
import java.util.List;

/**
 * Some rows of a table: those of the slices that lie in one of the extents and, if they are history, were removed by one of
 * the versions.
 *
 * @param rows how many they are, or a bound
 * @param clocking gives the fields that read the clock, in place of what is stored for them
 */
public record RowSet(
        String table, List<Slice> slices, List<Extent> positions, Extent retired, long rows, Clocking clocking) {
    /** Keeps only the slices that can have such rows. */
    public RowSet {
        slices = Lists.filter(
                slices,
                slice -> (slice.retired() == 0 || retired.overlaps(slice.retirement()))
                        && overlapsAny(slice.positions(), positions));
    }

    public RowSet(String table, List<Slice> slices, List<Extent> positions, Extent retired, long rows) {
        this(table, slices, positions, retired, rows, Clocking.NONE);
    }

    /** All rows of the slices. */
    public static RowSet of(String table, List<Slice> slices) {
        return new RowSet(table, slices, List.of(Extent.ALL), Extent.ALL, Lists.sum(slices, Slice::rows));
    }

    private static boolean overlapsAny(Extent own, List<Extent> extents) {
        for (Extent extent : extents) {
            if (extent.overlaps(own)) {
                return true;
            }
        }
        return false;
    }

    /** Whether one of the extents has the position. */
    public boolean has(long position) {
        for (Extent extent : positions) {
            if (extent.contains(position)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the positions let all rows of the slice through. */
    public boolean enclosesPositions(Slice slice) {
        return positions.stream().anyMatch(extent -> extent.encloses(slice.positions()));
    }

    /** Whether the versions do. */
    public boolean enclosesRetirement(Slice slice) {
        return slice.retired() == 0 || retired.encloses(slice.retirement());
    }

    /** Those from a position on. */
    public RowSet from(long position) {
        List<Extent> later = Lists.map(
                Lists.filter(positions, extent -> extent.last() >= position),
                extent -> new Extent(Math.max(position, extent.first()), extent.last()));
        long atMost = Lists.sum(slices, slice -> Math.max(0, Math.min(slice.rows(), slice.last() - position + 1)));
        return new RowSet(table, slices, later, retired, Math.min(rows, atMost));
    }

    /** The same conditions on some of its slices. */
    public RowSet only(List<Slice> some) {
        return new RowSet(table, some, positions, retired, Math.min(rows, Lists.sum(some, Slice::rows)), clocking);
    }

    public RowSet with(Clocking other) {
        return other.equals(clocking) ? this : new RowSet(table, slices, positions, retired, rows, other);
    }
}

package dev.firn.persistence.manifest;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.planner.plan.Plan;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a fragment that count, with their place in the table. Each stored row has a position that no other row of
 * its table ever has, and later commits have higher ones. A row's id is the position at which it was first written.
 *
 * @param positions those of its rows lie in here. Unless the fragment stores them, they are consecutive
 * @param shift turns a provisional position or row id that the fragment stores into the one that its commit gave
 * @param removed the positions that do not count, with those in the file of that name. It may name ones that no row has
 * @param rows how many rows count
 * @param retired in history, the version that removed the rows, or the last if the fragment stores that; 0 if they are live
 */
public record Slice(
        Fragment fragment,
        Extent positions,
        long shift,
        Positions removed,
        @Nullable String removedFile,
        long rows,
        long retired) {

    /** All the fragment's rows, live. */
    public static Slice of(Fragment fragment, Extent positions) {
        return new Slice(fragment, positions, 0, Positions.NONE, null, fragment.rows(), 0);
    }

    /** The same, for rows that take the positions from one on. */
    public static Slice from(Fragment fragment, long first) {
        return of(fragment, new Extent(first, first + fragment.rows() - 1));
    }

    /** The place of the one whose range has a position, among live slices in their order; -1 if none has. */
    public static int holder(List<Slice> live, long position) {
        int low = 0;
        int high = live.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            if (live.get(middle).last() < position) {
                low = middle + 1;
            } else if (live.get(middle).first() > position) {
                high = middle - 1;
            } else {
                return middle;
            }
        }
        return -1;
    }

    public long first() {
        return positions.first();
    }

    public long last() {
        return positions.last();
    }

    public boolean isWhole() {
        return rows == fragment.rows();
    }

    public boolean isInline() {
        return fragment instanceof InlineRows;
    }

    /** The versions that removed its rows. */
    public Extent retirement() {
        Object least = fragment.stores(Plan.Scan.RETIRED)
                ? fragment.range(Plan.Scan.RETIRED).map(ColumnRange::min).orElse(0L)
                : retired;
        return new Extent((Long) least, retired);
    }

    /** The files that reading it needs. */
    public Stream<String> files() {
        return Stream.concat(
                Stream.ofNullable(fragment instanceof DataFile file ? file.name() : null),
                Stream.ofNullable(removedFile));
    }

    /** Without these positions, which leaves so many rows. */
    public Slice without(Positions more, long left) {
        return new Slice(fragment, positions, shift, removed.plus(more), removedFile, left, retired);
    }

    /** With all its removed positions in the file. */
    public Slice withRemovedIn(String file) {
        return new Slice(fragment, positions, shift, Positions.NONE, file, rows, retired);
    }

    public Slice retiredIn(long version) {
        return new Slice(fragment, positions, shift, removed, removedFile, rows, version);
    }
}

package dev.firn.persistence.manifest;

import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an edit does. Its new rows are numbered from 0, and those of its transaction's earlier edits from
 * {@link Edit#PROVISIONAL}, until it is {@link #placed}.
 *
 * @param parts what it does to each part of the table
 * @param retired the visible rows that it removes by position, with their values
 * @param restated the added positions whose rows only moved, which no reader of changes sees
 * @param clocking of the version that it makes; none if that stays as it was
 */
public record EditRecord(
        Map<Integer, PartEdit> parts,
        List<Slice> retired,
        List<Extent> restated,
        @Nullable Clocking clocking) {
    /** The edit of one part. Rows are first removed, then cleared, and then added. */
    public record PartEdit(List<Slice> added, Positions removed, List<Cleared> cleared) {
        public static final PartEdit NONE = new PartEdit(List.of(), Positions.NONE, List.of());
    }

    /**
     * Every row in some positions, removed without being read.
     *
     * @param restated whether the edit writes the rows again
     */
    public record Cleared(Extent positions, long rows, boolean restated) {}

    public PartEdit visible() {
        return parts.getOrDefault(Layout.VISIBLE, PartEdit.NONE);
    }

    public Stream<Slice> slices() {
        return Stream.concat(parts.values().stream().flatMap(part -> part.added().stream()), retired.stream());
    }

    /** Whether all the rows that it visibly adds and removes are in the record itself. */
    public boolean holdsItsChange() {
        return restated.isEmpty()
                && visible().cleared().isEmpty()
                && Stream.concat(visible().added().stream(), retired.stream()).allMatch(Slice::isInline);
    }

    /** The records of a commit's edits, with the table's own positions. */
    public static List<EditRecord> placed(Commit commit, Function<Edit, EditRecord> records) {
        List<EditRecord> placed = new ArrayList<>();
        long first = commit.firstPosition();
        for (Edit edit : commit.edits()) {
            placed.add(records.apply(edit).placed(first, edit.offset()));
            first += edit.totals().positions();
        }
        return placed;
    }

    private EditRecord placed(long first, long offset) {
        long shift = offset == 0 ? 0 : first - offset - Edit.PROVISIONAL;
        Map<Integer, PartEdit> placed = new TreeMap<>();
        parts.forEach((part, edit) -> placed.put(
                part,
                new PartEdit(
                        Lists.map(edit.added(), slice -> moved(slice, from(first, slice.positions()), shift)),
                        shifted(edit.removed(), shift),
                        Lists.map(
                                edit.cleared(),
                                all -> new Cleared(shifted(all.positions(), shift), all.rows(), all.restated())))));
        return new EditRecord(
                placed,
                Lists.map(retired, slice -> moved(slice, shifted(slice.positions(), shift), shift)),
                Lists.map(restated, extent -> from(first, extent)),
                clocking);
    }

    private static Extent from(long first, Extent own) {
        return new Extent(first + own.first(), first + own.last());
    }

    private static Extent shifted(Extent extent, long shift) {
        LongUnaryOperator placed = position -> position >= Edit.PROVISIONAL ? position + shift : position;
        return new Extent(placed.applyAsLong(extent.first()), placed.applyAsLong(extent.last()));
    }

    private static Positions shifted(Positions positions, long shift) {
        if (shift == 0) {
            return positions;
        }
        Positions own = positions.within(Extent.from(Edit.PROVISIONAL));
        return positions.minus(own).plus(own.moved(shift));
    }

    private static Slice moved(Slice slice, Extent positions, long shift) {
        boolean shifts = shift != 0
                && Stream.of(Plan.Scan.ROW_ID, Plan.Scan.POSITION)
                        .filter(field -> !slice.fragment().isAllNull(field))
                        .flatMap(field -> slice.fragment().range(field).stream())
                        .anyMatch(range -> !(range.max() instanceof Long max) || max >= Edit.PROVISIONAL);
        return new Slice(slice.fragment(), positions, shifts ? shift : 0, Positions.NONE, null, slice.rows(), 0);
    }
}

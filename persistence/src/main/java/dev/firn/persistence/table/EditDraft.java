package dev.firn.persistence.table;

import dev.firn.persistence.manifest.Clocking;
import dev.firn.persistence.manifest.EditRecord;
import dev.firn.persistence.manifest.EditRecord.PartEdit;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Fragment;
import dev.firn.persistence.manifest.InlineRows;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.StoredCbor;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An edit as it grows: what it adds, removes and clears. Closed unfinished, it deletes any files. */
final class EditDraft implements AutoCloseable {
    private final WriteAttempt attempt;
    private final Map<Integer, PartEdit> parts = new TreeMap<>();
    private final List<Slice> retired = new ArrayList<>();
    private final List<Extent> restated = new ArrayList<>();
    private @Nullable Clocking clocking;
    private long positions;
    private long inserted;
    private long bytes;
    private long inlineBytes;

    EditDraft(WriteAttempt attempt) {
        this.attempt = attempt;
    }

    /** How many more bytes of rows it can hold itself. */
    long room() {
        return Edit.MAX_ROW_BYTES - inlineBytes;
    }

    /** Gives the rows the next positions. */
    Slice add(int part, Fragment rows, boolean restates) {
        Slice slice = Slice.from(rows, positions);
        positions += rows.rows();
        count(rows);
        if (restates) {
            restated.add(slice.positions());
        } else if (part == Layout.VISIBLE) {
            inserted += rows.rows();
        }
        PartEdit edit = part(part);
        parts.put(part, new PartEdit(Lists.plus(edit.added(), slice), edit.removed(), edit.cleared()));
        return slice;
    }

    /** Removes rows by position. The visible part must give their values too, which become history. */
    void remove(int part, Positions removed, List<? extends Fragment> values) {
        for (Fragment rows : values) {
            count(rows);
            retired.add(Slice.of(rows, removed.extent()));
        }
        PartEdit edit = part(part);
        parts.put(part, new PartEdit(edit.added(), edit.removed().plus(removed), edit.cleared()));
    }

    /** Removes what is left of all the slices that a part has. A transaction's own are apart from those committed. */
    void clear(int part, List<Slice> live, boolean restates) {
        PartEdit edit = part(part);
        List<EditRecord.Cleared> cleared = new ArrayList<>();
        for (long first : new long[] {0, Edit.PROVISIONAL}) {
            List<Slice> some = Lists.filter(live, slice -> (slice.first() < Edit.PROVISIONAL) == (first == 0));
            if (!some.isEmpty()) {
                Extent all = new Extent(first, Lists.last(some).last());
                long rows = Lists.sum(some, Slice::rows)
                        - edit.removed().within(all).count();
                cleared.add(new EditRecord.Cleared(all, rows, restates));
            }
        }
        if (!cleared.isEmpty()) {
            parts.put(part, new PartEdit(edit.added(), edit.removed(), cleared));
        }
    }

    void clock(Clocking next) {
        clocking = next;
    }

    private PartEdit part(int part) {
        return parts.getOrDefault(part, PartEdit.NONE);
    }

    private void count(Fragment rows) {
        bytes += rows.bytes();
        inlineBytes += rows instanceof InlineRows ? rows.bytes() : 0;
    }

    /** The edit, with any files synced; nothing if it changes no row. */
    Optional<Edit> finish() {
        if (parts.isEmpty() && clocking == null) {
            return Optional.empty();
        }
        EditRecord record = new EditRecord(parts, retired, restated, clocking);
        byte[] encoded = StoredCbor.encode(record);
        boolean inline = encoded.length <= Edit.MAX_RECORD_BYTES;
        String name = inline ? attempt.name() : attempt.describe("edit", record);
        long deleted = Lists.sum(retired, Slice::rows)
                + Lists.sum(record.visible().cleared(), all -> all.restated() ? 0 : all.rows());
        EditTotals totals = new EditTotals(
                1,
                attempt.hasFiles() ? 1 : 0,
                positions,
                inserted,
                deleted,
                bytes,
                inline ? encoded.length : 0,
                clocking == null ? 0 : 1);
        attempt.finish();
        return Optional.of(new Edit(name, attempt.startedAt(), 0, totals, inline ? encoded : null));
    }

    @Override
    public void close() {
        attempt.close();
    }
}

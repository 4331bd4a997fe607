package dev.firn.persistence.manifest;

import dev.firn.persistence.batch.BatchBuilder;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.StoredCbor;
import dev.firn.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins the neighbouring edits of a commit that only insert a few rows. An edit's description is several times the size
 * of a row, and every reader of the tail and its checkpoint pay for each edit.
 */
public final class JoinedInserts {
    /** A longer record is mostly rows, and not worth copying. */
    private static final int MAX_RECORD_BYTES = 16 << 10;

    private record Insert(Edit edit, RowBatch rows) {}

    private JoinedInserts() {}

    /** Edits that give the same rows the same positions. */
    public static List<Edit> of(List<Edit> edits) {
        if (edits.size() < 2) {
            return edits;
        }
        List<Edit> joined = new ArrayList<>();
        List<Insert> run = new ArrayList<>();
        for (Edit edit : edits) {
            RowBatch rows = insertedBy(edit);
            if (rows == null
                    || (!run.isEmpty()
                            && !rows.schema().equals(run.get(0).rows().schema()))) {
                end(run, joined);
            }
            if (rows == null) {
                joined.add(edit);
            } else {
                run.add(new Insert(edit, rows));
            }
        }
        end(run, joined);
        return joined;
    }

    /** The rows, if adding them is all that the edit does. */
    private static @Nullable RowBatch insertedBy(Edit edit) {
        byte[] bytes = edit.record();
        if (bytes == null
                || bytes.length > MAX_RECORD_BYTES
                || edit.deleted() > 0
                || edit.totals().withFiles() > 0) {
            return null;
        }
        EditRecord record = StoredCbor.decode(bytes, EditRecord.class);
        List<Slice> added = record.visible().added();
        return added.size() == 1
                        && added.get(0).fragment() instanceof InlineRows rows
                        && !rows.stores(Plan.Scan.ROW_ID)
                        && !rows.stores(Plan.Scan.POSITION)
                        && record.equals(inserting(rows))
                ? rows.batch()
                : null;
    }

    private static EditRecord inserting(InlineRows rows) {
        return new EditRecord(
                Map.of(
                        Layout.VISIBLE,
                        new EditRecord.PartEdit(List.of(Slice.from(rows, 0)), Positions.NONE, List.of())),
                List.of(),
                List.of(),
                null);
    }

    private static void end(List<Insert> run, List<Edit> joined) {
        if (!run.isEmpty()) {
            joined.add(run.size() == 1 ? run.get(0).edit() : join(run));
            run.clear();
        }
    }

    private static Edit join(List<Insert> run) {
        BatchBuilder builder = new BatchBuilder(run.get(0).rows().schema());
        run.forEach(insert -> builder.add(insert.rows(), 0, insert.rows().rows()));
        InlineRows rows = new InlineRows(builder.build());
        byte[] record = StoredCbor.encode(inserting(rows));
        Edit first = run.get(0).edit();
        EditTotals totals = new EditTotals(1, 0, rows.rows(), rows.rows(), 0, rows.bytes(), record.length);
        return new Edit(first.name(), first.startedAt(), 0, totals, record);
    }
}

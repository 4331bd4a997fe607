package dev.firn.persistence.table;

import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.VectorEncoder;
import dev.firn.persistence.executor.BatchQuery;
import dev.firn.persistence.executor.BatchTransfer;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Clocking;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Fragment;
import dev.firn.persistence.manifest.InlineRows;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Builds one edit of a table from plans. Few rows stay in the edit itself, and more go to files. */
public final class EditWriter implements AutoCloseable {
    /** In place of a bound on a number of rows. */
    public static final long UNKNOWN = Long.MAX_VALUE;

    /** So many rows suit one file, which also keeps their order. */
    private static final long ONE_FILE = 500_000;

    /** Rows with the field that each of their columns is stored as. */
    public record Rows(Plan plan, List<Integer> fields) {
        public Column column(int field) {
            return plan.columns().get(fields.indexOf(field));
        }
    }

    private final Workspace workspace;
    private final FragmentWriter fragments;
    private final DecodedFiles decoded;
    private final EditDraft draft;
    private final boolean likelyFew;

    /** {@code likelyFew} is whether rows of unknown number are worth trying as a batch. If they are many, they are computed again. */
    EditWriter(Workspace workspace, WriteAttempt attempt, TableStore store, boolean likelyFew) {
        decoded = store.decoded();
        this.workspace = workspace;
        this.likelyFew = likelyFew;
        fragments = new FragmentWriter(workspace, attempt, store.tuning());
        draft = new EditDraft(attempt);
    }

    /** Adds rows, and gives them as stored. Where they have a {@link Plan.Scan#ROW_ID} field, a NULL in it asks for a new id. */
    public List<Slice> add(int part, Rows rows, long atMost) {
        return Lists.map(store(rows, atMost), stored -> draft.add(part, stored, false));
    }

    /** Writes rows again under their row ids. With {@link #forget}, it changes hidden columns without a visible change. */
    public void restate(Rows rows) {
        store(rows, UNKNOWN).forEach(stored -> draft.add(Layout.VISIBLE, stored, true));
    }

    private List<Fragment> store(Rows rows, long atMost) {
        Tuning tuning = fragments.tuning();
        VectorTable few = workspace
                .inline(rows.plan(), Math.min(workspace.inlineRows(), tuning.rowGroupRows()))
                .orElse(null);
        if (few == null) {
            return onDuckDb(rows, atMost == UNKNOWN ? likelyFew : tuning.mayFitInCommit(atMost), atMost);
        }
        if (few.rows() == 0) {
            return List.of();
        }
        RowBatch batch = VectorEncoder.encode(few, rows.fields());
        if (few.rows() <= tuning.inlineRows() && batch.bytes() <= draft.room()) {
            return List.of(new InlineRows(batch));
        }
        DataFile file = fragments.file(batch);
        decoded.written(fragments.attempt().table(), file, rows.fields(), few);
        return List.of(file);
    }

    private List<Fragment> onDuckDb(Rows rows, boolean tryBatch, long atMost) {
        BatchQuery query = BatchQuery.of(workspace, rows.plan(), rows.fields()).orElse(null);
        if (query == null) {
            return List.of();
        }
        RowBatch batch = tryBatch
                ? query.read(workspace, fragments.tuning().inlineRows(), draft.room())
                        .orElse(null)
                : null;
        if (batch == null) {
            return List.copyOf(fragments.files(query, atMost <= ONE_FILE));
        }
        return batch.rows() == 0 ? List.of() : List.of(new InlineRows(batch));
    }

    /**
     * Removes rows that a scan found, and counts them. The plan is run more than once, so it should read a temporary table.
     *
     * @param rows with their position; for the visible part also the row id and every visible field
     */
    public long remove(int part, Rows rows, long atMost) {
        List<Fragment> values = part == Layout.VISIBLE ? store(rows, atMost) : List.of();
        Positions.Builder found = new Positions.Builder();
        if (values.size() == 1 && values.get(0) instanceof InlineRows few) {
            few.batch().longs(Plan.Scan.POSITION).forEach(found::add);
        } else if (part != Layout.VISIBLE || !values.isEmpty()) {
            positions(Plans.select(rows.plan(), List.of(rows.column(Plan.Scan.POSITION))), found);
        }
        Positions removed = found.build();
        if (part == Layout.VISIBLE && removed.count() != Lists.sum(values, Fragment::rows)) {
            throw new SqlException(ErrorCode.ROW_ID_CHECK, "A change removes one row twice.");
        }
        if (!removed.isEmpty()) {
            draft.remove(
                    part,
                    removed,
                    Lists.map(values, stored -> stored instanceof DataFile file ? file.unordered() : stored));
        }
        return removed.count();
    }

    private void positions(Plan plan, Positions.Builder found) {
        VectorTable few = workspace.inline(plan, workspace.inlineRows()).orElse(null);
        if (few == null) {
            workspace
                    .prepareUnlessEmpty(plan, List.of("p"))
                    .ifPresent(query -> BatchTransfer.forEachLong(workspace.duckDb(), query, found::add));
        } else {
            LongVector positions = (LongVector) few.columns().get(0);
            IntStream.range(0, few.rows()).mapToLong(positions::units).forEach(found::add);
        }
    }

    /** Removes all that is left of a part, given its live slices, without reading them. */
    public void clear(int part, List<Slice> live) {
        draft.clear(part, live, false);
    }

    /** The same without telling consumers, for rows that the edit restates. */
    public void forget(List<Slice> live) {
        draft.clear(Layout.VISIBLE, live, true);
    }

    /** Makes a version, whether or not any row changes, whose columns that read the clock are computed so. */
    public void clock(Clocking clocking) {
        draft.clock(clocking);
    }

    /** The edit, ready to commit; nothing if it changes no row. */
    public Optional<Edit> finish() {
        return draft.finish();
    }

    @Override
    public void close() {
        draft.close();
    }
}

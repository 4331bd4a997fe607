package dev.firn.persistence.table;

import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.VectorEncoder;
import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.index.IndexFeed;
import dev.firn.persistence.index.Indexing;
import dev.firn.persistence.index.KeyIndexes;
import dev.firn.persistence.manifest.Clocking;
import dev.firn.persistence.manifest.CommitLog;
import dev.firn.persistence.manifest.EditRecord;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.InlineRows;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Manifest;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.manifest.TableImage;
import dev.firn.persistence.manifest.TableImages;
import dev.firn.persistence.manifest.VersionEntries;
import dev.firn.persistence.manifest.VersionLog;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.OriginalFiles;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.StoredCbor;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ObjectVector;
import dev.firn.planner.vector.VectorTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads the versions of tables, and writes the edits that their actors then commit. */
public final class TableStore implements IndexFeed {
    /** How many rows a mutation touched, and its edit if it touched any. */
    public record Mutated(Optional<Edit> edit, long inserted, long updated, long deleted) {}

    /** A restart's checkpoint must be numbered above any that the table makes before it takes effect. */
    private static final long RESTART_GAP = 1 << 20;

    private final TableFolders folders;
    private final TableImages images;
    private final TableAudit audit;
    private final DecodedFiles decoded;
    private final Tuning tuning;
    private final PositionGaps gaps = new PositionGaps(this);
    private final Optional<KeyIndexes> indexes;

    /** Without indexes. */
    public TableStore(Store store, Path root, CommitLog commits, LongSupplier clock, Tuning tuning) {
        this(store, root, commits, clock, tuning, null);
    }

    public TableStore(
            Store store, Path root, CommitLog commits, LongSupplier clock, Tuning tuning, @Nullable Indexing indexing) {
        this.tuning = tuning;
        folders = new TableFolders(store, root, clock);
        images = new TableImages(folders, commits);
        decoded = new DecodedFiles(folders);
        audit = new TableAudit(new OriginalFiles(store, root.resolve("..")), root, commits);
        indexes = Optional.ofNullable(indexing).map(given -> new KeyIndexes(given, this));
    }

    /** The caches do this themselves only while they are in use. */
    public void dropExpired() {
        images.dropExpired();
        decoded.dropExpired();
        indexes.ifPresent(KeyIndexes::dropExpired);
    }

    public Tuning tuning() {
        return tuning;
    }

    /** The table's own folder, which is deleted with it. Folders inside it are left to whoever made them. */
    public Path folder(String table) {
        return folders.folder(table);
    }

    public TableFolders folders() {
        return folders;
    }

    public DecodedFiles decoded() {
        return decoded;
    }

    public Optional<KeyIndexes> indexes() {
        return indexes;
    }

    PositionGaps gaps() {
        return gaps;
    }

    TableAudit audit() {
        return audit;
    }

    TableImages images() {
        return images;
    }

    /** The table after its last commit, whichever version is named. */
    @Override
    public TableImage image(Version version) {
        return images.of(version);
    }

    /** Whether its manifest and its tail are sound. */
    public boolean isReadable(Version version) {
        try {
            images.of(version);
            return true;
        } catch (SqlException e) {
            if (e.code() != ErrorCode.DAMAGED) {
                throw e;
            }
            return false;
        }
    }

    /** The rows that a version shows. */
    public RowSet rows(Version version) {
        return image(version).rows(version.number());
    }

    /** Says which version the scans of each table read. */
    public void attach(Workspace workspace, Map<Source.Table, Version> versions) {
        attach(workspace, versions, new ReadCounter());
    }

    public void attach(Workspace workspace, Map<Source.Table, Version> versions, ReadCounter counter) {
        versions.forEach(
                (source, version) -> workspace.attach(source, source(workspace, version, Layout.VISIBLE, counter)));
    }

    /** One part of a version, with the help of its indexes.  */
    public ScanSource source(Workspace workspace, Version version, int part, ReadCounter counter) {
        RowSet rows = part == Layout.VISIBLE ? rows(version) : image(version).live(part);
        RowSet stored = rows.with(Clocking.NONE);
        return ClockedSource.over(
                workspace,
                rows.clocking(),
                new IndexedSource(workspace, this, version, part, stored, counter, List.of()));
    }

    @Override
    public ScanSource source(Workspace workspace, RowSet rows) {
        return source(workspace, rows, new ReadCounter());
    }

    public ScanSource source(Workspace workspace, RowSet rows, ReadCounter counter) {
        return ClockedSource.over(workspace, rows.clocking(), new RowSetSource(workspace, this, rows, counter));
    }

    /** Time travel: the version that was current at an instant. Before the first commit, the table is empty. */
    public Version at(Version version, long stamp) {
        return version.asOf(Math.min(version.number(), image(version).at(stamp).orElseThrow(TableImage::expired)));
    }

    public TableChange change(long after, Version version, PendingChanges inbox) {
        return new TableChange(this, after, version, inbox);
    }

    /** The stamp of the first commit after one version, up to the given one. */
    public OptionalLong firstStampAfter(long after, Version version) {
        return after == version.number()
                ? OptionalLong.empty()
                : OptionalLong.of(image(version).entry(after + 1).stamp());
    }

    /** Starts an edit. {@code likelyFew} is whether the rows that it gets without a bound will probably fit into its commit. */
    public EditWriter edit(Workspace workspace, String table, boolean likelyFew) {
        return new EditWriter(workspace, folders.begin(table), this, likelyFew);
    }

    /** Writes rows that have a column for each field, in order. A sorted plan is stored in its order, row group by row group. */
    public Optional<Edit> insert(Workspace workspace, String table, List<Field> fields, Plan rows) {
        boolean likelyFew = !workspace.isLarge() && workspace.knownRows(rows).orElse(0) <= tuning.inlineRows();
        try (EditWriter writer = edit(workspace, table, likelyFew)) {
            writer.add(Layout.VISIBLE, new EditWriter.Rows(rows, Lists.map(fields, Field::id)), EditWriter.UNKNOWN);
            return writer.finish();
        }
    }

    /**
     * An insert that needs no executor; empty if the rows are too large for a commit.
     *
     * @param rows of the Java values that {@link SqlType.Kind} names, with one for each field
     */
    public Optional<Edit> insert(String table, List<Field> fields, List<List<@Nullable Object>> rows) {
        if (rows.size() > tuning.inlineRows()
                || Lists.sum(rows, row -> Lists.sum(row, ObjectVector::length)) > Edit.MAX_ROW_BYTES) {
            return Optional.empty();
        }
        try (EditDraft draft = new EditDraft(folders.begin(table))) {
            RowBatch batch = VectorEncoder.encode(
                    VectorTable.of(Lists.map(fields, Field::type), rows), Lists.map(fields, Field::id));
            if (batch.bytes() <= draft.room()) {
                draft.add(Layout.VISIBLE, new InlineRows(batch), false);
            }
            return draft.finish();
        }
    }

    /** Writes an UPDATE, DELETE or MERGE. Its target must be attached, and the write lease held from that read on. */
    public Mutated mutate(Workspace workspace, String table, List<Field> fields, Mutation mutation) {
        Plan.Scan target = mutation.target();
        Column rowId = target.column(Plan.Scan.ROW_ID);
        List<Column> needed = Lists.union(Lists.plus(target.columns(), mutation.deleted()), mutation.after());
        TemporaryTable touched = workspace.materialize(Plans.select(mutation.rows(), needed));
        if (touched.rows() == 0) {
            return new Mutated(Optional.empty(), 0, 0, 0);
        }
        try (EditWriter writer = edit(workspace, table, false)) {
            Plan old = Plans.select(new Plan.Filter(touched.scan(), Logic.notNull(rowId)), target.columns());
            long removed = writer.remove(Layout.VISIBLE, new EditWriter.Rows(old, target.fields()), touched.rows());
            long added = 0;
            if (!mutation.after().isEmpty()) {
                Plan kept = new Plan.Project(
                        new Plan.Filter(touched.scan(), Logic.NOT.of(mutation.deleted())),
                        Lists.map(
                                Lists.plus(mutation.after(), rowId),
                                column -> Assignment.fresh(column.name(), column)));
                added = Lists.sum(writer.add(Layout.VISIBLE, withIds(kept, fields), touched.rows()), Slice::rows);
            }
            long inserted = touched.rows() - removed;
            return new Mutated(writer.finish(), inserted, added - inserted, touched.rows() - added);
        }
    }

    /**
     * Writes all rows of a version again in another order, which no reader of changes sees. The write lease must be held.
     *
     * @param rows with a column for each field, and then the row id
     */
    public Optional<Edit> reorder(Workspace workspace, Version version, List<Field> fields, Plan rows) {
        try (EditWriter writer = edit(workspace, version.table(), false)) {
            writer.forget(rows(version).slices());
            writer.restate(withIds(rows, fields));
            return writer.finish();
        }
    }

    /** Removes every row of a version without reading any. The write lease must be held. */
    public Optional<Edit> truncate(Version version) {
        try (EditDraft draft = new EditDraft(folders.begin(version.table()))) {
            draft.clear(Layout.VISIBLE, rows(version).slices(), false);
            return draft.finish();
        }
    }

    /**
     * One edit in place of a transaction's last ones: what they remove of the earlier rows, and what they leave of their own.
     *
     * @param before the version as the transaction saw it before them
     */
    public Optional<Edit> fold(Workspace workspace, Version before, List<Edit> edits, List<Field> fields) {
        String table = before.table();
        TableImage after = image(before.over(edits));
        EditTotals totals = EditTotals.of(edits);
        long own = Edit.PROVISIONAL + edits.get(0).offset();
        Plan.Scan gone = scan(
                        workspace,
                        new RowSet(
                                        table,
                                        after.layout().history(),
                                        List.of(new Extent(0, own - 1)),
                                        Extent.from(before.number() + 1),
                                        totals.deleted())
                                .with(after.clocking(before.number())),
                        fields)
                .with(Plan.Scan.POSITION, "position");
        Plan.Scan left = scan(
                workspace,
                new RowSet(
                        table,
                        after.layout().live(Layout.VISIBLE),
                        List.of(Extent.from(own)),
                        Extent.ALL,
                        totals.inserted()),
                fields);
        Column id = left.column(Plan.Scan.ROW_ID);
        Expr earlierId = Logic.CASE.of(Logic.LESS.of(id, Expr.Literal.count(own)), id, Expr.Literal.nullOf(id.type()));
        Plan inOrder = new Plan.Project(
                left,
                Lists.map(
                        left.columns(),
                        column -> Assignment.fresh(column.name(), column.equals(id) ? earlierId : column)));
        try (EditWriter writer = edit(workspace, table, false)) {
            writer.remove(Layout.VISIBLE, new EditWriter.Rows(gone, gone.fields()), totals.deleted());
            writer.add(Layout.VISIBLE, withIds(inOrder, fields), totals.inserted());
            return writer.finish();
        }
    }

    private Plan.Scan scan(Workspace workspace, RowSet rows, List<Field> fields) {
        return Plan.Scan.of(workspace.attach(source(workspace, rows, new ReadCounter())), fields)
                .with(Plan.Scan.ROW_ID, "row id");
    }

    private static EditWriter.Rows withIds(Plan rows, List<Field> fields) {
        return new EditWriter.Rows(rows, Lists.plus(Lists.map(fields, Field::id), Plan.Scan.ROW_ID));
    }

    /**
     * An empty state to follow one that is damaged. It goes on with the table's numbers and positions, so that nothing of
     * the past is taken for something new. It has none of the history.
     */
    public Version restart(Version lost, long stamp) {
        String table = lost.table();
        long number = lost.latest() + 1;
        long sequence = lost.sequence() + 1;
        long checkpoint = lost.pin().checkpoint() + RESTART_GAP;
        EditTotals totals = lost.totals().plus(new EditTotals(0, 0, 0, 0, lost.rows(), 0, 0));
        var entry = new VersionEntries.Entry(stamp, lost.nextPosition(), totals.inserted(), totals.deleted());
        Manifest manifest = new Manifest(
                Layout.EMPTY,
                new VersionLog(List.of(), VersionEntries.of(number, List.of(entry)), List.of()),
                number,
                List.of(new Manifest.Garbage(checkpoint, sequence, audit.remains(lost, folders.list(table)))));
        try (WriteAttempt attempt = folders.begin(table)) {
            return Version.of(table, number, manifest.write(attempt, checkpoint, sequence, totals));
        }
    }

    /** The same edit with its record in a file, where it takes no room in a commit. */
    public Edit inFile(String table, Edit edit) {
        byte[] record = edit.record();
        if (record == null) {
            return edit;
        }
        WriteAttempt attempt = folders.resume(table, edit);
        String name = attempt.describe("edit", StoredCbor.decode(record, EditRecord.class));
        attempt.finish();
        EditTotals was = edit.totals();
        EditTotals totals = new EditTotals(1, 1, was.positions(), was.inserted(), was.deleted(), was.bytes(), 0);
        return new Edit(name, edit.startedAt(), edit.offset(), totals, null);
    }

    /** Deletes the files of an edit that is known not to have been committed. */
    public void discard(String table, Edit edit) {
        if (edit.totals().withFiles() > 0) {
            WriteAttempt.discard(folders, table, edit.name());
        }
    }
}

package dev.firn.persistence.table;

import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.persistence.manifest.Manifest;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.manifest.VersionHistory;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.version.CarriedRows;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the versions of tables, and writes the edits that their actors then commit. */
public final class TableStore {
    private static final long FEW_ROWS = 500_000;

    private final TableFolders folders;
    private final VersionHistory history;
    private final Tuning tuning;

    public TableStore(Store store, Path root, LongSupplier clock, Tuning tuning) {
        this.tuning = tuning;
        folders = new TableFolders(store, root, clock);
        history = new VersionHistory(folders);
    }

    public Tuning tuning() {
        return tuning;
    }

    /** The table's own folder, which is deleted with it. Folders inside it are left to whoever made them. */
    public Path folder(String table) {
        return folders.folder(table);
    }

    TableFolders folders() {
        return folders;
    }

    /** Says which version the scans of each table read. */
    public void attach(Workspace workspace, Map<Source.Table, Version> versions) {
        attach(workspace, versions, new ReadCounter());
    }

    public void attach(Workspace workspace, Map<Source.Table, Version> versions, ReadCounter counter) {
        versions.forEach((source, version) -> workspace.attach(source, relation(workspace, version, counter)));
    }

    public ScanSource relation(Workspace workspace, String table, List<LiveFile> files, ReadCounter counter) {
        return new FileRelation(folders.folder(table), files, workspace, counter);
    }

    /** The rows that a version shows. */
    public ScanSource relation(Workspace workspace, Version version, ReadCounter counter) {
        return relation(workspace, version.table(), layout(version).files(Layout.VISIBLE), counter);
    }

    public Layout layout(Version version) {
        return history.layout(version);
    }

    /** Time travel: the version that was current at an instant. Before the first commit, the table is empty. */
    public Version at(Version version, long stamp) {
        return history.at(version, stamp);
    }

    public TableChange change(long after, Version version, PendingChanges inbox) {
        return new TableChange(history, folders.folder(version.table()), after, version, inbox);
    }

    /** The stamp of the first commit after one version, up to the given one. */
    public OptionalLong firstStampAfter(long after, Version version) {
        return after == version.number()
                ? OptionalLong.empty()
                : history.commitsAfter(after, version).stream()
                        .mapToLong(Commit::stamp)
                        .findFirst();
    }

    /** Starts an edit of a table whose readers see these fields. */
    public EditWriter edit(Workspace workspace, String table, List<Field> fields) {
        return new EditWriter(workspace, folders.begin(table), fields, tuning);
    }

    /** Writes rows that have a column for each field, in order. A sorted plan is stored in its order, row group by row group. */
    public Optional<Written> insert(Workspace workspace, String table, List<Field> fields, Plan rows) {
        try (EditWriter writer = edit(workspace, table, fields)) {
            writer.add(Layout.VISIBLE, new EditWriter.Rows(rows, Lists.map(fields, Field::id)), false);
            return writer.finish();
        }
    }

    /**
     * An insert whose rows travel in the commit's event; empty if they are too large for that.
     *
     * @param rows of the Java values that {@link SqlType.Kind} names, with one for each field
     */
    public Optional<Written> carry(List<Field> fields, List<List<@Nullable Object>> rows) {
        Edit edit = folders.carry(CarriedCells.encode(fields, rows));
        return edit.visible() && edit.bytes() <= CarriedRows.MAX_BYTES
                ? Optional.of(new Written(edit, null))
                : Optional.empty();
    }

    /** How many rows a mutation touched, and its edit if it touched any. */
    public record Mutated(Optional<Written> written, long inserted, long updated, long deleted) {}

    /** Writes an UPDATE, DELETE or MERGE. Its target must be attached, and the write lease held from that read on. */
    public Mutated mutate(Workspace workspace, String table, List<Field> fields, Mutation mutation) {
        Plan.Scan target = mutation.target();
        Column rowId = target.column(Plan.Scan.ROW_ID);
        List<Column> needed = Lists.union(Lists.plus(target.columns(), mutation.deleted()), mutation.after());
        TemporaryTable touched = workspace.materialize(Plans.select(mutation.rows(), needed));
        if (touched.rows() == 0) {
            return new Mutated(Optional.empty(), 0, 0, 0);
        }
        try (EditWriter writer = edit(workspace, table, fields)) {
            Plan old = Plans.select(new Plan.Filter(touched.scan(), Logic.notNull(rowId)), target.columns());
            long removed = writer.remove(Layout.VISIBLE, new EditWriter.Rows(old, target.fields()), touched.rows());
            long added = 0;
            if (!mutation.after().isEmpty()) {
                Plan kept = new Plan.Project(
                        new Plan.Filter(touched.scan(), Logic.NOT.of(mutation.deleted())),
                        Lists.map(
                                Lists.plus(mutation.after(), rowId),
                                column -> Assignment.fresh(column.name(), column)));
                List<Integer> ids = Lists.plus(Lists.map(fields, Field::id), Plan.Scan.ROW_ID);
                added = writer.add(Layout.VISIBLE, new EditWriter.Rows(kept, ids), touched.rows() <= FEW_ROWS).stream()
                        .mapToLong(DataFile::rows)
                        .sum();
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
    public Optional<Written> reorder(Workspace workspace, Version version, List<Field> fields, Plan rows) {
        try (EditWriter writer = edit(workspace, version.table(), fields)) {
            writer.forget(Layout.VISIBLE, layout(version).files(Layout.VISIBLE));
            writer.restate(new EditWriter.Rows(rows, Lists.plus(Lists.map(fields, Field::id), Plan.Scan.ROW_ID)));
            return writer.finish();
        }
    }

    /** Removes every row of a version without reading any. The write lease must be held. */
    public Optional<Written> truncate(Workspace workspace, Version version, List<Field> fields) {
        try (EditWriter writer = edit(workspace, version.table(), fields)) {
            writer.clear(Layout.VISIBLE, layout(version).files(Layout.VISIBLE));
            return writer.finish();
        }
    }

    /** A first version for a new table, with the visible rows of another's version in the same files. */
    public Version cloneAs(String table, Version source, long stamp) {
        Layout layout = Layout.EMPTY.with(Layout.VISIBLE, layout(source).files(Layout.VISIBLE));
        long number = Version.empty(table).number() + 1;
        try (WriteAttempt attempt = folders.begin(table)) {
            attempt.share(source.table(), layout.names().collect(Collectors.toSet()));
            String manifest = attempt.describe(
                    "manifest",
                    new Manifest(layout, null, List.of(new Commit(1, number, stamp, List.of())), attempt.startedAt()));
            attempt.finish();
            Checkpoint first = new Checkpoint(manifest, 1, number, layout.bytes(Layout.VISIBLE));
            return new Version(table, number, layout.rows(Layout.VISIBLE), source.nextPosition(), first, List.of());
        }
    }

    /** Deletes the files of an edit that is known not to have been committed. */
    public void discard(String table, Edit edit) {
        if (edit.carried() == null) {
            WriteAttempt.discard(folders, table, edit.name());
        }
    }
}

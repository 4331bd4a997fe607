package dev.firn.persistence.table;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.journal.StoredCommit;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One table of ids and notes, with the part that its actor would play. */
abstract class StoredTableTest {
    static final List<Field> FIELDS = List.of(Field.of(1, "ID", SqlType.INTEGER), Field.of(2, "NOTE", SqlType.TEXT));

    /** Every edit writes files. */
    static final Tuning ALL_IN_FILES = new Tuning(122_880, 8, 16_384, Width.NARROW, 0, 1024);

    static Path root;
    static Executor executor;

    final AtomicLong clock = new AtomicLong(1);
    final TestCommitLog log = new TestCommitLog();
    final String table = CatalogObject.newId();
    final Source.Table source = new Source.Table(table, "T", null);
    final List<ChangeBatch> pushed = new ArrayList<>();
    TableStore store;
    TableMaintenance maintenance;
    Version version = Version.empty(table);
    long horizon = 1;
    long collected;

    @BeforeAll
    static void start(@TempDir Path folder) {
        root = folder.resolve("it's [a]=* store");
        executor = new Executor(ExecutorSettings.defaults(root, folder.resolve("scratch")));
    }

    @AfterAll
    static void stop() {
        executor.close();
    }

    @BeforeEach
    void open() {
        open(Tuning.DEFAULT);
    }

    /** With empty caches. */
    void open(Tuning tuning) {
        store = new TableStore(new FolderStore(), root, log, clock::incrementAndGet, tuning);
        maintenance = new TableMaintenance(store, executor);
    }

    <T> T run(Version read, Function<Workspace, T> work) {
        return executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
            store.attach(workspace, Map.of(source, read));
            return work.apply(workspace);
        });
    }

    List<List<Object>> rows(Version read, Function<Workspace, Plan> plan) {
        return run(read, w -> w.rows(plan.apply(w)));
    }

    void commit(Optional<Edit> edit) {
        commitAll(List.of(edit.orElseThrow()));
    }

    void commitAll(List<Edit> edits) {
        Commit commit = version.next(edits, clock.incrementAndGet());
        byte[] bytes = commit.encode();
        log.commits.put(commit.sequence(), new StoredCommit(table, commit.sequence(), bytes));
        version = version.after(commit.totals());
        if (commit.totals().visible()) {
            pushed.add(ChangeBatch.of(table, commit.version(), bytes));
        }
    }

    PendingChanges inbox(List<ChangeBatch> batches) {
        return (any, after, upTo) -> Lists.filter(batches, batch -> batch.version() > after && batch.version() <= upTo);
    }

    void insert(int first, int count) {
        commit(inserted(first, count));
    }

    Optional<Edit> inserted(int first, int count) {
        Column ordinal = Column.fresh("N", SqlType.COUNT);
        Plan rows = new Plan.Project(
                new Plan.Series(ordinal, count),
                List.of(
                        Assignment.fresh(
                                "ID", new InternalOperation("+", "%s + " + first).of(SqlType.INTEGER, ordinal)),
                        Assignment.fresh("NOTE", Expr.Literal.text("old"))));
        return run(version, w -> store.insert(w, table, FIELDS, rows));
    }

    /** Gives a range of ids a new note, or deletes them if there is none. */
    Optional<Edit> change(Version read, int from, int to, String note) {
        return change(read, "%1$s BETWEEN " + from + " AND " + to, note);
    }

    /** The same for the ids that meet a condition. */
    Optional<Edit> change(Version read, String condition, String note) {
        Plan.Scan scan = Plan.Scan.of(source, FIELDS).withLocators();
        Column id = scan.column(1);
        Assignment deleted = Assignment.fresh("DELETED", note == null ? Expr.TRUE : Expr.FALSE);
        Assignment text = Assignment.fresh("NOTE", new Expr.Literal(note, SqlType.TEXT));
        Mutation mutation = new Mutation(
                Plans.extend(
                        new Plan.Filter(scan, new InternalOperation("WHERE", condition).of(SqlType.BOOLEAN, id)),
                        List.of(deleted, text)),
                scan,
                deleted.column(),
                note == null ? List.of() : List.of(id, text.column()));
        return run(read, w -> store.mutate(w, table, FIELDS, mutation)).edit();
    }

    void checkpoint(Rewrite rewrite) {
        version = version.install(maintenance.checkpoint(version, rewrite, new Storage.Expiry(horizon, collected)));
    }

    void compact() {
        checkpoint(null);
        maintenance.compact(version).ifPresent(this::checkpoint);
    }

    void collect() {
        maintenance.collect(version, collected, version.pin().checkpoint());
        collected = version.pin().checkpoint();
    }

    List<Slice> live() {
        return store.rows(version).slices();
    }

    Plan.Scan withRowId() {
        return Plan.Scan.of(source, FIELDS).with(Plan.Scan.ROW_ID, "row id");
    }

    Map<Object, Object> rowIds() {
        return rows(version, w -> withRowId()).stream().collect(Collectors.toMap(row -> row.get(0), row -> row.get(2)));
    }

    List<List<Object>> rowsOf(TableChange change, ReadCounter counter) {
        return rows(version, w -> change.rows(w, withRowId(), Column.fresh("W", SqlType.COUNT), counter));
    }

    static BigDecimal number(long value) {
        return BigDecimal.valueOf(value);
    }
}

package dev.firn.loadtests.exact;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.index.IndexStatus;
import dev.firn.persistence.index.IndexedTables;
import dev.firn.persistence.index.Indexing;
import dev.firn.persistence.index.KeyIndexes;
import dev.firn.persistence.journal.StoredCommit;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.refresh.RefreshableQuery;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.table.ReadCounter;
import dev.firn.persistence.table.TableChange;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundInsert;
import dev.firn.planner.bind.BoundMutation;
import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.ListedRows;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Firn's planner and storage without the actors. The caller decides when to refresh, compact and restart, and drives
 * the clock, so it reaches in milliseconds states that a running node reaches rarely.
 */
public final class Workbench {
    /** A table, and for a dynamic one what its actor would hold. */
    private static final class Table {
        final CatalogObject object;
        final List<ChangeBatch> pushed = new ArrayList<>();
        Version version;
        String sql = "";
        RefreshMode mode = RefreshMode.AUTO;

        @Nullable
        MaintainedQuery query;

        RefreshJob.@Nullable Previous last;

        Map<String, Long> consumed = Map.of();

        @Nullable
        Rewrite rewrite;

        Table(CatalogObject object) {
            this.object = object;
            version = Version.empty(object.id());
        }

        List<Field> fields() {
            return ((Definition.Stored) object.definition()).fields();
        }
    }

    private final Executor executor;
    private final Path folder;
    private final Tuning tuning;
    private final Map<String, Table> tables = new LinkedHashMap<>();
    private final MemoryCommitLog commits = new MemoryCommitLog();
    private final @Nullable IndexSettings indexes;
    private final Path indexFolder;
    private final Deque<Runnable> indexWork = new ArrayDeque<>();
    private TableStore store;
    private Catalog catalog = Catalog.EMPTY;
    private Instant now;

    /** The folder is the executor's store. */
    public Workbench(Executor executor, Path folder, Tuning tuning, Instant start) {
        this(executor, folder, tuning, start, null);
    }

    /** With indexes, whose background work waits for {@link #tendIndexes}. Close it after use. */
    public Workbench(Executor executor, Path folder, Tuning tuning, Instant start, @Nullable IndexSettings indexes) {
        this.indexes = indexes;
        indexFolder = folder.resolveSibling("indexes-" + CatalogObject.newId());
        this.executor = executor;
        this.folder = folder;
        this.tuning = tuning;
        now = start;
        store = open();
        catalog = catalog.with(new CatalogObject(
                        "db", Catalog.ACCOUNT, "DB", 0, "", null, new Definition.Database(StoredOptions.NONE)))
                .with(new CatalogObject(
                        "schema", "db", "PUBLIC", 0, "", null, new Definition.Schema(StoredOptions.NONE)));
    }

    private TableStore open() {
        IndexedTables known = new IndexedTables() {
            @Override
            public boolean exists(String table) {
                return catalog.byId(table).isPresent();
            }

            @Override
            public Declared declared(String table) {
                return Declared.NONE;
            }

            @Override
            public void reading(String table, Consumer<Version> work) {
                work.accept(byId(table).version);
            }
        };
        Indexing indexing = indexes == null
                ? null
                : new Indexing(indexFolder, indexes, executor, known, indexWork::add, indexWork::add);
        return new TableStore(new FolderStore(), folder, commits, () -> 1, tuning, indexing);
    }

    /** Builds the indexes that are due, and has the others catch up. */
    public void tendIndexes() {
        while (!indexWork.isEmpty()) {
            indexWork.remove().run();
        }
    }

    public List<IndexStatus> indexes() {
        return store.indexes().map(KeyIndexes::status).orElse(List.of());
    }

    public void dropIndexes(String name) {
        store.indexes().ifPresent(all -> all.drop(table(name).object.id()));
    }

    /** Gives the action that takes a base table back to its present state. No checkpoint may come between. */
    public Runnable backUp(String name) {
        Table table = table(name);
        Version kept = table.version;
        return () -> table.version = kept;
    }

    /** Where the indexes' files are, if there are any. */
    public Path indexFolder() {
        return indexFolder;
    }

    /** Closes the indexes as a node does that stops. */
    public void close() {
        indexWork.clear();
        store.indexes().ifPresent(KeyIndexes::close);
    }

    /** An empty table with the columns of a query. */
    public void createTable(String name, String like) {
        create(name, binder().query(SqlParser.query(like)).fields());
    }

    public void createView(String name, String sql) {
        List<Field> fields = binder().query(SqlParser.query(sql)).fields();
        publish(
                name,
                new Definition.View(
                        new StoredQuery(sql, "DB", "PUBLIC", Settings.DEFAULT),
                        fields,
                        "CREATE VIEW " + name + " AS " + sql,
                        false));
    }

    public RefreshOutcome createDynamicTable(String name, String sql, RefreshMode mode) {
        BoundQuery bound = binder().query(SqlParser.query(sql));
        Table table = create(name, bound.fields());
        table.sql = sql;
        table.mode = mode;
        table.query = MaintainedQuery.of(bound.plan(), Settings.DEFAULT.zone());
        return refresh(name).orElseThrow();
    }

    /** Runs an INSERT, UPDATE, DELETE, MERGE or TRUNCATE. */
    public void write(String sql) {
        Statement statement = SqlParser.statement(sql);
        if (statement instanceof Dml.Insert insert) {
            BoundInsert bound = binder().insert(insert);
            Table table = table(bound.table().name());
            // Some constants go through the executor too, so that both ways are tested.
            Optional<Edit> carried = table.version.sequence() % 3 == 0
                    ? Optional.empty()
                    : ListedRows.constants(bound.rows())
                            .flatMap(rows -> store.insert(table.object.id(), table.fields(), rows));
            commit(
                    table,
                    carried.or(() -> run(
                            workspace -> store.insert(
                                    workspace, table.object.id(), table.fields(), Plans.at(bound.rows(), now)),
                            bound.rows())));
        } else if (statement instanceof Dml.Mutating mutating) {
            BoundMutation bound = binder().mutation(mutating);
            Table table = table(bound.table().name());
            commit(
                    table,
                    run(
                                    workspace -> store.mutate(
                                            workspace, table.object.id(), table.fields(), bound.mutation()),
                                    bound.mutation().rows())
                            .edit());
        } else {
            Table table = table(((Dml.Truncate) statement).table().toString());
            commit(table, store.truncate(table.version));
        }
    }

    public List<List<@Nullable Object>> rows(String sql) {
        Plan plan = Plans.at(binder().query(SqlParser.query(sql)).plan(), now);
        return run(workspace -> workspace.rows(plan), plan);
    }

    /** The number of the table's latest version. */
    public long version(String name) {
        return table(name).version.number();
    }

    public List<List<@Nullable Object>> rowsAt(String name, long version) {
        Table table = table(name);
        Plan.Scan scan = scan(table);
        return executor.run(Executor.Size.SMALL, new Cancellation(), tuning.firstWidth(), workspace -> {
            store.attach(workspace, Map.of((Source.Table) scan.source(), table.version.asOf(version)));
            return workspace.rows(scan);
        });
    }

    /** The rows that the versions after one added and removed, up to another. Each ends with its weight, 1 or -1. */
    public List<List<@Nullable Object>> changes(String name, long after, long upTo) {
        Table table = table(name);
        TableChange change = store.change(after, table.version.asOf(upTo), PendingChanges.NONE);
        Column weight = Column.fresh("weight", SqlType.COUNT);
        return change.size(scan(table).fields()) == 0
                ? List.of()
                : run(
                        workspace -> workspace.rows(change.rows(workspace, scan(table), weight, new ReadCounter())),
                        Plan.Values.ONE_ROW);
    }

    private static Plan.Scan scan(Table table) {
        return Plan.Scan.of(new Source.Table(table.object.id(), table.object.name(), null), table.fields());
    }

    public void advance(Duration time) {
        now = now.plus(time);
    }

    /** Refreshes one table from its inputs as they are; nothing if that is NO_DATA. */
    public Optional<RefreshOutcome> refresh(String name) {
        Table table = table(name);
        MaintainedQuery query = query(table);
        Map<String, Version> inputs = inputs(query);
        Map<String, Long> reached = inputs.values().stream().collect(Collectors.toMap(Version::table, Version::number));
        DynamicTableDefinition definition = new DynamicTableDefinition(
                new StoredQuery(table.sql, "DB", "PUBLIC", Settings.DEFAULT),
                table.fields(),
                null,
                "",
                table.mode,
                null,
                List.of(),
                Retention.DEFAULT,
                StoredOptions.NONE,
                table.sql);
        RefreshableQuery bound = RefreshableQuery.of(store, executor, definition, query, List.of());
        RefreshJob.Previous last = table.last;
        if (last != null
                && table.consumed.equals(reached)
                && !bound.clockMoved(last.dataTimestamp(), Micros.of(now))
                && !bound.planChanged(last.memory())) {
            table.last = new RefreshJob.Previous(Micros.of(now), last.memory());
            return Optional.empty();
        }
        PendingChanges inbox = (id, after, upTo) ->
                Lists.filter(byId(id).pushed, batch -> batch.version() > after && batch.version() <= upTo);
        Map<String, RefreshJob.Input> ranges = new HashMap<>();
        inputs.forEach(
                (id, version) -> ranges.put(id, new RefreshJob.Input(table.consumed.getOrDefault(id, 0L), version)));
        RefreshOutcome outcome = bound.refresh(
                new RefreshJob(table.version, last, Micros.of(now), ranges, inbox), new CompletableFuture<>());
        commit(table, Optional.ofNullable(outcome.edit()));
        table.last = new RefreshJob.Previous(Micros.of(now), outcome.memory());
        table.consumed = reached;
        return Optional.of(outcome);
    }

    /** Right after a refresh, while the inputs are as it saw them. */
    public Verifier.Verdict verify(String name) {
        Table table = table(name);
        return new Verifier(store, executor)
                .verify(
                        query(table),
                        table.fields(),
                        table.version,
                        inputs(query(table)),
                        Micros.of(now),
                        null,
                        new Cancellation());
    }

    /** Loses what a node holds in memory: inboxes, caches and bound plans. */
    public void restart() {
        restart(() -> {});
    }

    /** The same, with something that happens while the node is down. */
    public void restart(Runnable meanwhile) {
        close();
        meanwhile.run();
        store = open();
        for (Table table : tables.values()) {
            table.pushed.clear();
            table.query = null;
            table.rewrite = null;
        }
    }

    public void compact() {
        checkpoint();
        checkpoint();
    }

    /** Checkpoints every table, and makes a compaction that waits for the next checkpoint while commits go on. */
    public void checkpoint() {
        TableMaintenance maintenance = new TableMaintenance(store, executor);
        for (Table table : tables.values()) {
            if (table.version.tail().edits() > 0 || table.rewrite != null) {
                checkpoint(table, maintenance, table.rewrite);
                table.rewrite = maintenance.compact(table.version).orElse(null);
            }
        }
    }

    private static void checkpoint(Table table, Storage storage, @Nullable Rewrite rewrite) {
        long collected = table.version.pin().checkpoint();
        table.version =
                table.version.install(storage.checkpoint(table.version, rewrite, new Storage.Expiry(1, collected)));
        storage.collect(table.version, collected, collected + 1);
    }

    /** Makes the table's next refresh a recompute, as if its inputs' history had expired or, harder, its plan had changed. */
    public void invalidate(String name, boolean plan) {
        Table table = table(name);
        RefreshJob.Previous last = Objects.requireNonNull(table.last);
        table.consumed = Map.of();
        RefreshMemory memory = last.memory();
        table.last = new RefreshJob.Previous(
                last.dataTimestamp(), plan ? new RefreshMemory("", memory.width(), memory.costs()) : memory);
    }

    public void dropAll() {
        TableMaintenance maintenance = new TableMaintenance(store, executor);
        tables.values().forEach(table -> maintenance.drop(table.object.id()));
        close();
    }

    private MaintainedQuery query(Table table) {
        if (table.query == null) {
            table.query = MaintainedQuery.of(
                    binder().query(SqlParser.query(table.sql)).plan(), Settings.DEFAULT.zone());
        }
        return table.query;
    }

    private Map<String, Version> inputs(MaintainedQuery query) {
        return query.inputs().stream().collect(Collectors.toMap(Source.Table::id, input -> byId(input.id()).version));
    }

    private <T> T run(Function<Workspace, T> work, Plan reading) {
        return executor.run(Executor.Size.SMALL, new Cancellation(), tuning.firstWidth(), workspace -> {
            store.attach(
                    workspace,
                    Plans.tables(reading).stream()
                            .collect(Collectors.toMap(source -> source, source -> byId(source.id()).version)));
            return work.apply(workspace);
        });
    }

    private void commit(Table table, Optional<Edit> written) {
        written.ifPresent(change -> {
            Commit commit = table.version.next(List.of(change), Micros.of(now));
            byte[] bytes = commit.encode();
            commits.add(new StoredCommit(table.object.id(), commit.sequence(), bytes));
            table.version = table.version.after(commit.totals());
            if (commit.totals().visible()) {
                table.pushed.add(ChangeBatch.of(table.object.id(), commit.version(), bytes));
            }
        });
    }

    private Table create(String name, List<Field> fields) {
        Table table = new Table(publish(
                name, new Definition.Table(fields, fields.size(), List.of(), Retention.DEFAULT, StoredOptions.NONE)));
        tables.put(table.object.name(), table);
        return table;
    }

    private CatalogObject publish(String name, Definition definition) {
        CatalogObject object = new CatalogObject(
                CatalogObject.newId(), "schema", name.toUpperCase(Locale.ROOT), 0, "", null, definition);
        catalog = catalog.with(object);
        return object;
    }

    private Binder binder() {
        return new Binder(BindingContext.of(catalog, "DB", "PUBLIC", Settings.DEFAULT));
    }

    private Table table(String name) {
        return Objects.requireNonNull(tables.get(name.toUpperCase(Locale.ROOT)), name);
    }

    private Table byId(String id) {
        return table(catalog.byId(id).orElseThrow().name());
    }
}

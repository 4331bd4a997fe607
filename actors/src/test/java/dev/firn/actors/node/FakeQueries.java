package dev.firn.actors.node;

import dev.firn.actors.messaging.Problems;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.RefreshCosts;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.QueryResolver;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.persistence.work.ResolvedQuery;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Queries without rows. A query's text is the names of its inputs, and perhaps CLOCK. In place of rows, each version
 * has the version of every base table that it reflects.
 */
public final class FakeQueries implements QueryResolver {
    /** A refresh that began, with the batches that its inbox had. */
    public record Started(String table, RefreshJob task, List<ChangeBatch> batches, Map<String, Set<Long>> reflects) {}

    public final List<Started> started = new java.util.concurrent.CopyOnWriteArrayList<>();
    /** The id of the table, each time that one is bound. */
    public final List<String> bound = new java.util.concurrent.CopyOnWriteArrayList<>();

    public final Set<String> failing = ConcurrentHashMap.newKeySet();
    /** What the refreshes of the failing tables fail with. */
    public volatile ErrorCode failure = ErrorCode.DIVISION_BY_ZERO;

    /** Tables whose refreshes change no rows. */
    public final Set<String> unchanging = ConcurrentHashMap.newKeySet();

    private final Map<String, CompletableFuture<Void>> gates = new ConcurrentHashMap<>();

    /**
     * By edit and not by version number, since a stale copy of the actor writes a version of the same number that is
     * never committed.
     */
    private final Map<String, Map<String, Set<Long>>> contents = new ConcurrentHashMap<>();

    private final LongSupplier clock;
    private final FakeStorage storage;

    public FakeQueries(LongSupplier clock, FakeStorage storage) {
        this.clock = clock;
        this.storage = storage;
    }

    /** Holds the table's refreshes up, until the result is completed. */
    public CompletableFuture<Void> block(String table) {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        gates.put(table, gate);
        return gate;
    }

    public List<Started> of(String table) {
        return started.stream().filter(one -> one.table().equals(table)).toList();
    }

    public Started last(String table) {
        return of(table).get(of(table).size() - 1);
    }

    /** The versions of each base table that a dynamic table's version is made from: one each, if all is well. */
    public Map<String, Set<Long>> reflectedBy(Version version) {
        Map<String, Set<Long>> itself = Map.of(version.table(), Set.of(version.number()));
        return version.number() == 1 ? itself : contents.getOrDefault(storage.editOf(version), itself);
    }

    @Override
    public ResolvedQuery resolve(Catalog catalog, CatalogObject table) {
        bound.add(table.id());
        // As the functions do that the binder evaluates.
        CancelScope.current().check();
        String text = ((DynamicTableDefinition) table.definition()).query().sql();
        Set<String> inputs = new TreeSet<>();
        for (String name : text.split(" ", -1)) {
            if (!name.equals("CLOCK")) {
                inputs.add(catalog.find(Catalog.ACCOUNT, ObjectKind.TABLE, name)
                        .orElseThrow(() -> new SqlException(ErrorCode.NOT_FOUND, name + " does not exist."))
                        .id());
            }
        }
        return new Query(table.id(), inputs, text);
    }

    private final class Query implements ResolvedQuery {
        private final String table;
        private final Set<String> inputs;
        private final String text;

        Query(String table, Set<String> inputs, String text) {
            this.table = table;
            this.inputs = inputs;
            this.text = text;
        }

        @Override
        public Set<String> inputs() {
            return inputs;
        }

        @Override
        public String fingerprint() {
            return text + inputs;
        }

        @Override
        public boolean planChanged(RefreshMemory memory) {
            return !memory.fingerprint().equals(fingerprint());
        }

        @Override
        public boolean clockMoved(long from, long to) {
            return text.contains("CLOCK") && from != to;
        }

        @Override
        public RefreshOutcome refresh(RefreshJob task, CompletionStage<?> cancelled) {
            List<ChangeBatch> batches = new ArrayList<>();
            Map<String, Set<Long>> reflects = new TreeMap<>();
            task.inputs().forEach((id, input) -> {
                batches.addAll(task.inbox()
                        .between(id, input.consumed(), input.target().number()));
                reflectedBy(input.target())
                        .forEach((base, versions) -> reflects.computeIfAbsent(base, key -> new TreeSet<>())
                                .addAll(versions));
            });
            started.add(new Started(table, task, batches, reflects));
            CompletableFuture.anyOf(
                            gates.getOrDefault(table, CompletableFuture.completedFuture(null)),
                            cancelled.toCompletableFuture())
                    .join();
            if (cancelled.toCompletableFuture().isDone()) {
                throw new SqlException(Problems.CANCELLED);
            }
            if (failing.contains(table)) {
                throw new SqlException(failure, "Division by zero");
            }
            Edit written = row(clock.getAsLong());
            contents.put(written.name(), reflects);
            boolean rebuilt =
                    task.previous() == null || planChanged(task.previous().memory());
            return new RefreshOutcome(
                    rebuilt ? RefreshOutcome.Action.REINITIALIZE : RefreshOutcome.Action.INCREMENTAL,
                    null,
                    unchanging.contains(table) ? null : written,
                    new RefreshMemory(text + inputs, Width.NARROW, RefreshCosts.UNKNOWN),
                    new RefreshOutcome.Statistics(batches.size(), 0, 0, 0, 0, null));
        }
    }

    /** The insert of one row, in a file. */
    public static Edit row(long startedAt) {
        return row(startedAt, 2);
    }

    /** The same, with a record of so many bytes. */
    public static Edit row(long startedAt, int bytes) {
        return new Edit(
                startedAt + "-" + UUID.randomUUID(),
                startedAt,
                0,
                new EditTotals(1, 1, 1, 1, 0, 100, bytes),
                new byte[bytes]);
    }

    /** A table in the account itself, since names need no schema here. */
    public static CatalogObject table(String name) {
        return object(name, new Definition.Table(List.of(), 0, List.of(), new Retention(0, 14), StoredOptions.NONE));
    }

    public static CatalogObject dynamicTable(String name, @Nullable Number lagSeconds, String inputs) {
        return object(name, definition(lagSeconds, inputs));
    }

    public static DynamicTableDefinition definition(@Nullable Number lagSeconds, String inputs) {
        return new DynamicTableDefinition(
                new StoredQuery(inputs, "D", "S", Settings.DEFAULT),
                List.of(),
                lagSeconds == null ? null : lagSeconds.doubleValue(),
                "WH",
                RefreshMode.AUTO,
                null,
                List.of(),
                Retention.DEFAULT,
                StoredOptions.NONE,
                "");
    }

    public static CatalogObject object(String name, Definition definition) {
        return new CatalogObject(CatalogObject.newId(), Catalog.ACCOUNT, name, 0, "ADMIN", null, definition);
    }
}

package dev.firn.runtime.worker;

import dev.firn.actors.work.QueryResolver;
import dev.firn.actors.work.RefreshTask;
import dev.firn.actors.work.ResolvedQuery;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.refresh.RefreshJob;
import dev.firn.persistence.refresh.Refresher;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.Version;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.delta.FrozenRegion;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Outline;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Micros;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds dynamic tables' stored queries for their actors. */
public final class Resolver implements QueryResolver {
    private final Refresher refresher;

    public Resolver(TableStore store, Executor executor) {
        this.refresher = new Refresher(store, executor);
    }

    @Override
    public ResolvedQuery resolve(Catalog catalog, CatalogObject table) {
        DynamicTableDefinition definition = (DynamicTableDefinition) table.definition();
        Catalog owners = catalog.seenByOwnerOf(table);
        Stream.concat(Stream.of(definition.warehouse()), definition.initializationWarehouse().stream())
                .flatMap(name -> catalog.find(owners.account(), ObjectKind.WAREHOUSE, name).stream())
                .forEach(warehouse -> Names.check(owners, Privilege.USAGE, warehouse, null));
        MaintainedQuery query = DynamicTableBinder.query(owners, definition);
        return new Resolved(definition, query, DynamicTableBinder.clusteringKeys(owners, definition, query));
    }

    private final class Resolved implements ResolvedQuery {
        private final DynamicTableDefinition table;
        private final MaintainedQuery query;
        private final List<Expr> order;
        private final Set<String> inputs;
        private final String fingerprint;
        private final Optional<FrozenRegion> frozen;
        private final Supplier<Optional<Outline>> outline;

        Resolved(DynamicTableDefinition table, MaintainedQuery query, List<Expr> order) {
            this.table = table;
            this.query = query;
            this.order = order;
            this.inputs = Set.copyOf(Lists.map(query.inputs(), Source.Table::id));
            this.fingerprint = query.fingerprint(table.fields(), table.mode());
            this.frozen = DynamicTableBinder.frozen(table, query);
            this.outline = com.google.common.base.Suppliers.memoize(
                    () -> table.mode() == RefreshMode.FULL || query.obstacle().isPresent()
                            ? Optional.empty()
                            : Outline.of(query, table.query(), table.fields()));
        }

        @Override
        public Set<String> boundaries() {
            return Set.copyOf(Lists.map(Lists.filter(query.inputs(), Source.Table::insideBoundary), Source.Table::id));
        }

        private RefreshJob.@Nullable Frozen frozenAfter(@Nullable RefreshMemory memory) {
            return frozen.map(
                            region -> new RefreshJob.Frozen(table.frozenWhere().orElseThrow(), region, earlier(memory)))
                    .orElse(null);
        }

        private @Nullable FrozenRegion earlier(@Nullable RefreshMemory memory) {
            try {
                return memory == null || memory.frozenWhere() == null
                        ? null
                        : DynamicTableBinder.region(table, query, memory.frozenWhere());
            } catch (SqlException columnGone) {
                return null;
            }
        }

        @Override
        public Set<String> inputs() {
            return inputs;
        }

        @Override
        public String fingerprint() {
            return fingerprint;
        }

        @Override
        public boolean isVolatile() {
            return query.isVolatile();
        }

        @Override
        public boolean planChanged(RefreshMemory memory) {
            return !memory.fingerprint().equals(fingerprint)
                    || (memory.frozenWhere() != null && !table.frozenWhere().equals(Optional.of(memory.frozenWhere())));
        }

        @Override
        public boolean clockMoved(long from, long to) {
            return query.clockMoved(Micros.toInstant(from), Micros.toInstant(to));
        }

        @Override
        public RefreshOutcome refresh(RefreshTask task, CompletionStage<?> cancelled) {
            Map<String, Long> consumed = new HashMap<>();
            Map<String, Version> targets = new HashMap<>();
            task.inputs().forEach((id, input) -> {
                consumed.put(id, input.consumed());
                targets.put(id, input.target());
            });
            Long previous = task.previousTimestamp();
            RefreshMemory memory = task.memory();
            RefreshJob.Last last =
                    previous == null || memory == null ? null : new RefreshJob.Last(previous, consumed, memory);
            Cancellation cancellation = new Cancellation();
            var unused = cancelled.thenRun(cancellation::cancel);
            RefreshJob job = new RefreshJob(
                    query,
                    table.fields(),
                    order,
                    table.mode(),
                    task.table(),
                    last,
                    targets,
                    task.dataTimestamp(),
                    task.pending(),
                    task.followed(),
                    frozenAfter(memory),
                    outline.get().orElse(null));
            // Every reader of a failing materialized view waits for its refresh, and then drops the error.
            return table.kind() == ObjectKind.MATERIALIZED_VIEW
                    ? refresher.refresh(job, cancellation)
                    : refresher.refreshOrExplain(job, cancellation);
        }
    }
}

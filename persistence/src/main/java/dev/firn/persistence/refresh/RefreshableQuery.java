package dev.firn.persistence.refresh;

import com.google.common.base.Suppliers;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.work.QueryResolver;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.persistence.work.ResolvedQuery;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.delta.FrozenRegion;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Outline;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Micros;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A dynamic table's query, bound under one catalog and ready to be refreshed any number of times. */
public record RefreshableQuery(
        TableStore store,
        Executor executor,
        DynamicTableDefinition table,
        MaintainedQuery query,
        List<Expr> order,
        Set<String> inputs,
        String fingerprint,
        Optional<FrozenRegion> frozen,
        Supplier<Optional<Outline>> lazyOutline,
        InheritedClock inherited)
        implements ResolvedQuery {
    /** The order is of expressions over the query's columns, by which to sort what a recompute writes. */
    public static RefreshableQuery of(
            TableStore store,
            Executor executor,
            DynamicTableDefinition table,
            MaintainedQuery query,
            List<Expr> order) {
        Set<String> inputs = Set.copyOf(Lists.map(query.inputs(), Source.Table::id));
        String fingerprint = query.fingerprint(table.fields(), table.mode());
        Optional<FrozenRegion> frozen = DynamicTableBinder.frozen(table, query);
        Supplier<Optional<Outline>> outline = Suppliers.memoize(
                () -> query.isMaintained(table.mode()) && !query.clocked().any()
                        ? Outline.of(query, table.query(), table.fields())
                        : Optional.empty());
        return new RefreshableQuery(
                store, executor, table, query, order, inputs, fingerprint, frozen, outline, new InheritedClock());
    }

    /** With another plan for the same columns. */
    RefreshableQuery plannedAs(MaintainedQuery other) {
        String both = RefreshMemory.fingerprint(fingerprint, other.fingerprint(table.fields(), table.mode()));
        return new RefreshableQuery(
                store, executor, table, other, order, inputs, both, frozen, Optional::empty, inherited);
    }

    /** Binds queries with the rights of each table's owner, who must also be allowed to use its warehouses. */
    public static QueryResolver resolver(TableStore store, Executor executor) {
        return (catalog, object) -> {
            DynamicTableDefinition table = (DynamicTableDefinition) object.definition();
            Catalog owners = catalog.seenByOwnerOf(object);
            Stream.concat(Stream.of(table.warehouse()), table.initializationWarehouse().stream())
                    .flatMap(name -> catalog.find(owners.account(), ObjectKind.WAREHOUSE, name).stream())
                    .forEach(warehouse -> Names.check(owners, Privilege.USAGE, warehouse, null));
            MaintainedQuery query = DynamicTableBinder.query(owners, table);
            return of(store, executor, table, query, DynamicTableBinder.clusteringKeys(owners, table, query));
        };
    }

    @Override
    public Set<String> boundaries() {
        return Set.copyOf(Lists.map(Lists.filter(query.inputs(), Source.Table::insideBoundary), Source.Table::id));
    }

    @Override
    public boolean isVolatile() {
        return query.isVolatile();
    }

    @Override
    public boolean planChanged(RefreshMemory memory) {
        return !memory.definitionFingerprint().equals(RefreshMemory.definitionOf(fingerprint))
                || (memory.frozenWhere() != null && !table.frozenWhere().equals(Optional.of(memory.frozenWhere())));
    }

    @Override
    public boolean clockMoved(long from, long to) {
        return query.clockMoved(Micros.toInstant(from), Micros.toInstant(to));
    }

    /** A failure leaves no files behind. If a value caused it, the inputs are read again to name its column and row. */
    @Override
    public RefreshOutcome refresh(RefreshJob job, CompletionStage<?> cancelled) {
        Cancellation cancellation = new Cancellation();
        var unused = cancelled.thenRun(cancellation::cancel);
        long start = System.nanoTime();
        try {
            return inherited
                    .substitute(this, job)
                    .map(other -> new Refresher(store, executor, other.bound(), other.job(), cancellation))
                    .orElseGet(() -> new Refresher(store, executor, this, job, cancellation))
                    .run();
        } catch (SqlException e) {
            // Readers of a failing materialized view wait for its refresh and then drop the error, so spare them the
            // search.
            if (table.kind() == ObjectKind.MATERIALIZED_VIEW
                    || !(e.code().causedByData() || e.code() == ErrorCode.LIMIT_EXCEEDED)) {
                throw e;
            }
            throw FailureSearch.explain(
                    e, Duration.ofNanos(System.nanoTime() - start), executor, store, this, job, cancellation);
        }
    }

    /** Why the passing of time between two data timestamps calls for a recompute, if it does. */
    Optional<String> clockRecomputeReason(long from, long to) {
        return frozen.filter(region ->
                        Exprs.reads(region.condition(), query.clocked().columns()))
                .map(region -> "FROZEN WHERE uses a column that reads the clock, so any row may have frozen.")
                .or(() -> query.clockRecomputeReason(Micros.toInstant(from), Micros.toInstant(to)));
    }

    Optional<Outline> outline() {
        return lazyOutline.get();
    }

    /** Whether the table keeps hidden state, and so can apply changes. */
    boolean isMaintained() {
        return query.isMaintained(table.mode());
    }
}

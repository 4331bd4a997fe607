package dev.firn.runtime.write;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.client.Snapshot;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.bind.query.FrozenCondition;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.delta.FrozenRegion;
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
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.query.QueryRun;
import dev.firn.runtime.session.OperationContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** DML on a dynamic table. It may read, leave and add only rows that are frozen at the table's data timestamp. */
public final class FrozenWrites {
    private final Engine engine;
    private final QueryExecutor queries;
    private final OperationContext context;
    private final CatalogObject table;
    private final DynamicTableDefinition definition;
    private final String condition;

    private FrozenWrites(
            Engine engine,
            QueryExecutor queries,
            OperationContext context,
            CatalogObject table,
            DynamicTableDefinition definition) {
        this.engine = engine;
        this.queries = queries;
        this.context = context;
        this.table = table;
        this.definition = definition;
        condition = definition.frozenWhere().orElseThrow();
    }

    /** Nothing unless the name is that of a dynamic table with a frozen region. */
    public static Optional<FrozenWrites> to(Engine engine, QueryExecutor queries, OperationContext context, Name name) {
        return context.names()
                .find(ObjectKind.TABLE, name)
                .flatMap(table -> table.definition() instanceof DynamicTableDefinition dynamic
                                && dynamic.frozenWhere().isPresent()
                        ? Optional.of(new FrozenWrites(engine, queries, context, table, dynamic))
                        : Optional.empty());
    }

    public long insert(Plan rows) {
        return write(rows, (run, at) -> {
                    Plan added = run.workspace().materialize(run.ready(rows)).scan();
                    refuseAny(run, added, live(added.columns(), at));
                    Optional<Edit> written =
                            engine.store().insert(run.workspace(), table.id(), definition.fields(), added);
                    return new TableStore.Mutated(
                            written, written.map(edit -> edit.inserted()).orElse(0L), 0, 0);
                })
                .inserted();
    }

    public TableStore.Mutated mutate(Mutation bound) {
        return write(bound.rows(), (run, at) -> {
            Mutation ready = run.ready(bound);
            Plan.Scan target = ready.target();
            List<Column> needed = Lists.union(Lists.plus(target.columns(), ready.deleted()), ready.after());
            Plan touched = run.workspace()
                    .materialize(Plans.select(ready.rows(), needed))
                    .scan();
            List<Column> before = Lists.map(definition.fields(), field -> target.column(field.id()));
            refuseAny(run, touched, Logic.AND.of(Logic.notNull(target.column(Plan.Scan.ROW_ID)), live(before, at)));
            if (!ready.after().isEmpty()) {
                refuseAny(run, touched, Logic.AND.of(Logic.NOT.of(ready.deleted()), live(ready.after(), at)));
            }
            return engine.store()
                    .mutate(
                            run.workspace(),
                            table.id(),
                            definition.fields(),
                            withOperands(run, new Mutation(touched, target, ready.deleted(), ready.after())));
        });
    }

    /** A row that has frozen since the last refresh still follows the clock, and must do so in the earlier versions. */
    private Mutation withOperands(QueryRun run, Mutation mutation) {
        Plan.Scan target = mutation.target();
        Plan.Scan whole = engine.store()
                .rows(run.version((Source.Table) target.source()))
                .clocking()
                .withOperands(target);
        if (whole.equals(target)) {
            return mutation;
        }
        List<Column> key = List.of(target.column(Plan.Scan.POSITION));
        List<Column> operands = Lists.minus(whole.columns(), target.columns());
        Plan rows = KeyJoins.join(
                Plan.Join.Kind.LEFT,
                mutation.rows(),
                whole.only(Lists.concat(key, operands)),
                key,
                Lists.map(operands, Assignment::keep));
        return new Mutation(rows, whole, mutation.deleted(), mutation.after());
    }

    private TableStore.Mutated write(Plan reads, BiFunction<QueryRun, Instant, TableStore.Mutated> work) {
        if (context.session().transaction().isPresent()
                || Plans.scans(reads).stream().anyMatch(scan -> scan.source() instanceof Source.Unconsumed)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "A change of frozen rows commits on its own, so it cannot be part of a transaction or consume a stream.");
        }
        try (Snapshot read = engine.node().dynamicTables().read(table.id())) {
            TableStore.Mutated mutated =
                    queries.run(context, List.of(reads), run -> work.apply(run, Micros.toInstant(read.timestamp())));
            mutated.edit().ifPresent(change -> {
                context.progress().metrics().wrote(List.of(change));
                context.submission().claim().beforeCommit();
                context.progress()
                        .committedAt(engine.node()
                                .dynamicTables()
                                .amend(requireNonNull(read.versions().get(table.id())), change, condition));
            });
            return mutated;
        }
    }

    private Expr live(List<Column> row, Instant at) {
        return Logic.NOT.of(
                new FrozenRegion(FrozenCondition.bind(definition.query(), condition, definition.fields(), row)).at(at));
    }

    private void refuseAny(QueryRun run, Plan rows, Expr wrong) {
        if (!run.workspace()
                .rows(new Plan.Sort(new Plan.Filter(rows, wrong), List.of(), 0, 1L))
                .isEmpty()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "Only the frozen rows of " + context.names().qualified(table)
                            + " can be changed, and they must stay frozen. Nothing was written. It is FROZEN WHERE ("
                            + condition + ").");
        }
    }
}

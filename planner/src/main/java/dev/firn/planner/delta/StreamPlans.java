package dev.firn.planner.delta;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.change.Steps;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.rule.OuterJoinRule;
import dev.firn.planner.rule.SemiJoinRule;
import dev.firn.planner.type.SqlType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a stream shows of a table or a view: the change that the refresh rules derive, with the METADATA$ columns. */
public final class StreamPlans {
    private final MaintainedQuery query;
    private final Rule root;

    private StreamPlans(MaintainedQuery query) {
        this.query = query;
        root = query.root();
    }

    /** Refuses a query whose change cannot be had from its tables' changes alone: a stream stores no rows. */
    public static StreamPlans of(Source.Changed changed) {
        Plan plan = changed.query();
        if (Plans.operators(plan).stream().anyMatch(Plan.Recursive.class::isInstance)) {
            throw refusal(changed, "has a recursive CTE");
        }
        if (Plans.tables(plan).isEmpty()
                || !Plans.scans(plan).stream()
                        .allMatch(scan -> scan.source() instanceof Source.Table table && table.asOf() == null)) {
            throw refusal(changed, "reads something other than the present rows of tables");
        }
        MaintainedQuery query = MaintainedQuery.of(plan, ZoneOffset.UTC);
        if (query.readsClock() || query.obstacle().isPresent()) {
            throw refusal(changed, "uses the clock or a volatile function");
        }
        if (uses(query.root(), rule -> rule.state().isPresent())) {
            throw refusal(
                    changed, "has an aggregate, DISTINCT, a window, a LIMIT or a set operation other than UNION ALL");
        }
        if (changed.appendOnly()
                && uses(query.root(), rule -> rule instanceof OuterJoinRule || rule instanceof SemiJoinRule)) {
            throw refusal(changed, "has an outer join or a subquery, where an insert can remove rows");
        }
        return new StreamPlans(query);
    }

    private static boolean uses(Rule rule, Predicate<Rule> wanted) {
        return wanted.test(rule) || rule.inputs().stream().anyMatch(input -> uses(input, wanted));
    }

    private static SqlException refusal(Source.Changed changed, String reason) {
        return new SqlException(
                ErrorCode.UNSUPPORTED,
                "The changes of " + changed.name() + " cannot be tracked: it " + reason
                        + ". Make it a dynamic table, and read the changes of that.");
    }

    /** The net change from the earlier version to the later one. */
    public Plan between(Steps steps) {
        return withMetadata(refresh(steps).change(root));
    }

    /** Every row of the later version, as an insert. */
    public Plan everything(Steps steps) {
        return withMetadata(Optional.of(Change.of(root.rows(refresh(steps), RefreshEnd.AFTER, Restriction.NONE), 1)));
    }

    /** Every row of the earlier version as an insert, and then the change. */
    public Plan startAndChange(Steps steps) {
        IncrementalRefresh refresh = refresh(steps);
        Change start = Change.of(root.rows(refresh, RefreshEnd.BEFORE, Restriction.NONE), 1);
        return withMetadata(Change.union(
                root.columns(),
                Stream.concat(Stream.of(start), refresh.change(root).stream()).toList()));
    }

    private static IncrementalRefresh refresh(Steps steps) {
        return new IncrementalRefresh(steps, Instant.EPOCH, Instant.EPOCH);
    }

    private Plan withMetadata(Optional<Change> found) {
        List<Column> needed = Lists.union(query.columns(), root.key());
        Change change = found.orElseGet(() -> Change.of(new Plan.Values(needed, List.of()), 1))
                .net(needed, List.of());
        Plan rows = change.rows();
        Expr updated = Expr.FALSE;
        if (!change.insertOnly()) {
            // After netting, a key is there twice only if its row left and came back changed.
            Assignment images = Assignment.fresh(
                    "images",
                    new Expr.Windowed(
                            BasicAggregation.COUNT.of(SqlType.COUNT), List.copyOf(root.key()), List.of(), null));
            rows = new Plan.Window(rows, List.of(images));
            updated = Logic.GREATER.of(images.column(), Expr.Literal.count(1));
        }
        Expr action = Logic.CASE.of(change.came(), Expr.Literal.text("INSERT"), Expr.Literal.text("DELETE"));
        return Plans.compute(rows, "shown", Lists.<Expr>concat(query.columns(), List.of(action, updated, rowId())));
    }

    /** A digest of the row's key, which is made of stored row ids and so lasts through updates. */
    private Expr rowId() {
        List<Expr> parts =
                Lists.concat(List.of(Expr.Literal.text(query.inputs().get(0).id())), root.key());
        String joined = IntStream.rangeClosed(1, parts.size())
                .mapToObj(i -> "COALESCE(CAST(%" + i + "$s AS VARCHAR), '')")
                .collect(Collectors.joining(" || ':' || "));
        return new InternalOperation("row id", "sha1(" + joined + ")").of(SqlType.TEXT, parts.toArray(Expr[]::new));
    }
}

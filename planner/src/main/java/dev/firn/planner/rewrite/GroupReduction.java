package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.PlanCopy;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Limits a decorrelated aggregate to the groups that a selective filter of the outer query lets it be asked for.
 * Otherwise its hidden state would have every group. The wanted keys are a DISTINCT, which has state of its own, so
 * the aggregate's input is read again only for a key that comes or goes.
 *
 * @param written the grouping columns of the query as it was bound. Decorrelation has added any others
 */
record GroupReduction(Set<Column> written) {
    private static final Set<String> PATTERNS = Set.of("LIKE", "ILIKE");

    /** The plan is the bound one after decorrelation, with its filters low. */
    static Plan apply(Plan plan, Plan bound) {
        Set<Column> written = Set.copyOf(
                Lists.flatMap(Lists.ofType(Plans.operators(bound), Plan.Aggregate.class), Plan.Aggregate::keys));
        return Plans.rewrite(
                plan,
                operator -> operator instanceof Plan.Join join ? new GroupReduction(written).join(join) : operator);
    }

    private Plan join(Plan.Join join) {
        if (join.kind() == Plan.Join.Kind.FULL) {
            return join;
        }
        return equated(join)
                .filter(pair -> join.right().columns().contains(pair.get(0)))
                .flatMap(pair -> reduced(join.right(), pair.get(0), join.left(), pair.get(1)).stream())
                .findFirst()
                .<Plan>map(right -> new Plan.Join(join.kind(), join.left(), right, join.condition()))
                .orElse(join);
    }

    /** The plan without the groups whose key no outer row has. */
    private Optional<Plan> reduced(Plan plan, Column key, Plan outer, Column outerKey) {
        if (plan instanceof Plan.Aggregate aggregate && aggregate.keys().contains(key) && !written.contains(key)) {
            return wanted(outer, outerKey, List.of(), Plans.tables(aggregate))
                    .map(keys -> Plans.mapInputs(
                            aggregate,
                            input -> new Plan.Join(
                                    Plan.Join.Kind.INNER,
                                    input,
                                    keys,
                                    Logic.EQUAL.of(key, keys.columns().get(0)))));
        }
        Expr below = plan instanceof Plan.Project project
                ? Plans.definitions(project).get(key)
                : plan instanceof Plan.Filter ? key : null;
        return below instanceof Column column
                ? reduced(plan.inputs().get(0), column, outer, outerKey)
                        .map(input -> Plans.mapInputs(plan, old -> input))
                : Optional.empty();
    }

    /**
     * Distinct values of one filtered table, among which are all that the column has in rows that meet the terms.
     *
     * @param grouped what the aggregate reads, which would only be read twice
     */
    private static Optional<Plan> wanted(Plan plan, Column column, List<Expr> above, List<Source.Table> grouped) {
        List<Expr> terms = Lists.filter(above, term -> Exprs.readsOnly(term, plan.columns()) && isSelective(term));
        if (!plan.columns().contains(column)) {
            return Optional.empty();
        }
        if (plan instanceof Plan.Scan scan) {
            return terms.isEmpty() || !(scan.source() instanceof Source.Table table) || grouped.contains(table)
                    ? Optional.empty()
                    : Optional.of(new PlanCopy(new Plan.Aggregate(
                                    Plans.filter(scan, Logic.all(terms)), List.of(column), List.of()))
                            .plan());
        }
        if (plan instanceof Plan.Filter filter) {
            return wanted(filter.input(), column, Lists.union(terms, Logic.conjuncts(filter.condition())), grouped);
        }
        if (plan instanceof Plan.Project project && Plans.definitions(project).get(column) instanceof Column copied) {
            List<Expr> renamed = Lists.map(terms, term -> Exprs.substitute(term, Plans.definitions(project)));
            return wanted(project.input(), copied, renamed, grouped);
        }
        return plan instanceof Plan.Join join ? wantedOfJoin(join, column, terms, grouped) : Optional.empty();
    }

    private static Optional<Plan> wantedOfJoin(
            Plan.Join join, Column column, List<Expr> above, List<Source.Table> grouped) {
        if (join.kind() != Plan.Join.Kind.INNER && join.kind() != Plan.Join.Kind.SEMI) {
            return join.kind() == Plan.Join.Kind.FULL ? Optional.empty() : wanted(join.left(), column, above, grouped);
        }
        List<Expr> terms = Lists.union(above, Logic.conjuncts(join.condition()));
        return Stream.concat(
                        Stream.of(column),
                        equated(join).filter(pair -> pair.get(0).equals(column)).map(pair -> pair.get(1)))
                .flatMap(equal -> join.inputs().stream().flatMap(side -> wanted(side, equal, terms, grouped).stream()))
                .findFirst();
    }

    /** The pairs of columns of one type that the condition equates, each in both orders. */
    private static Stream<List<Column>> equated(Plan.Join join) {
        return Logic.conjuncts(join.condition()).stream()
                .flatMap(Comparison::bothWays)
                .flatMap(comparison -> comparison.operator() == Logic.EQUAL
                                && comparison.left() instanceof Column one
                                && comparison.right() instanceof Column other
                                && one.type().equals(other.type())
                        ? Stream.of(List.of(one, other))
                        : Stream.empty());
    }

    /** Whether it picks out some values of a column. A plan must not depend on statistics, so a range does not count. */
    private static boolean isSelective(Expr term) {
        if (!(term instanceof Expr.Call call) || Exprs.readsClock(term)) {
            return false;
        }
        List<Expr> varying = Lists.filter(call.args(), argument -> !Exprs.isConstant(argument));
        return (call.operation() == Logic.EQUAL
                        || call.operation() == Logic.IN
                        || PATTERNS.contains(call.operation().name()))
                && varying.size() == 1
                && varying.get(0) instanceof Column column
                && !column.type().is(SqlType.Kind.BOOLEAN);
    }
}

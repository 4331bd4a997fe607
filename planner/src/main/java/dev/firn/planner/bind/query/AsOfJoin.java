package dev.firn.planner.bind.query;

import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Types;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.PlanCopy;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;

/**
 * ASOF JOIN, written with a window and an equality join, so that it costs a sort and refreshes as those do. The left
 * rows and the right side's times are sorted together within each key. A running extreme of the right times gives each
 * left row the time of its match, by which it then joins one right row.
 */
record AsOfJoin(Environment environment, Plan left, Plan right) {

    /** The rows, under the columns of both sides. */
    Plan plan(Expr nearest, Expr on) {
        Comparison time = term(nearest)
                .filter(term -> term.operator() != Logic.EQUAL && term.operator() != Logic.NOT_EQUAL)
                .orElseThrow(() -> BindErrors.invalid(
                        "MATCH_CONDITION must compare a value of each side with <, <=, > or >=.", null));
        List<Comparison> keys = Lists.map(
                Logic.conjuncts(on),
                condition -> term(condition)
                        .filter(term -> term.operator() == Logic.EQUAL)
                        .orElseThrow(() -> BindErrors.invalid(
                                "The ON of an ASOF JOIN takes only equalities between its two sides, joined by AND.",
                                null)));
        List<Comparison> terms = Lists.plus(keys, time);
        Column matched = Column.fresh("matched", time.right().type());
        List<Assignment> rightValues = Lists.map(terms, term -> Assignment.fresh("key", term.right()));
        List<Expr> equalities = Lists.zip(
                Lists.plus(Lists.map(keys, Comparison::left), matched),
                rightValues,
                (value, other) -> Logic.EQUAL.of(value, other.column()));
        return new Plan.Join(
                Plan.Join.Kind.LEFT, withMatchedTime(terms, matched), deduplicated(rightValues), Logic.all(equalities));
    }

    /** The condition as a comparison of a left value with a right one, both cast to their common type. */
    private Optional<Comparison> term(Expr condition) {
        return Comparison.of(condition).flatMap(written -> {
            List<Expr> operands = Exprs.children(condition);
            SqlType type = Types.common(Lists.map(operands, Expr::type));
            return Comparison.bothWays(written.operator()
                            .of(Lists.map(operands, value -> Casts.implicit(environment.settings(), value, type))))
                    .filter(term -> readsOnly(term.left(), left) && readsOnly(term.right(), right))
                    .findFirst();
        });
    }

    private static boolean readsOnly(Expr value, Plan side) {
        return Exprs.readsOnly(value, side.columns()) && !Exprs.isVolatile(value);
    }

    /** The left rows, each with the nearest right time that the last term allows. */
    private Plan withMatchedTime(List<Comparison> terms, Column matched) {
        PlanCopy rows = environment.limits().copy(left);
        PlanCopy times = environment.limits().copy(right);
        List<Expr> ofLeft = Lists.concat(
                Lists.map(terms, term -> rows.of(term.left())), rows.plan().columns());
        List<Expr> ofRight = Lists.concat(
                Lists.map(terms, term -> times.of(term.right())),
                Lists.map(left.columns(), column -> Expr.Literal.nullOf(column.type())));
        Plan both = Plans.unionAll(
                List.of(marked(rows.plan(), ofLeft, Expr.TRUE), marked(times.plan(), ofRight, Expr.FALSE)));
        List<Column> columns = both.columns();
        Column time = columns.get(terms.size() - 1);
        Column isLeft = columns.get(columns.size() - 1);

        Logic comparison = terms.get(terms.size() - 1).operator();
        boolean looksBack = comparison == Logic.GREATER || comparison == Logic.GREATER_OR_EQUAL;
        boolean strict = comparison == Logic.GREATER || comparison == Logic.LESS;
        // A row sees what sorts before it: nothing if its time is NULL, and equal times unless the comparison is
        // strict.
        List<SortKey> order = List.of(new SortKey(time, !looksBack, true), new SortKey(isLeft, strict, false));
        Expr.Aggregate extreme = (looksBack ? BasicAggregation.MAX : BasicAggregation.MIN)
                .of(time.type(), Logic.CASE.of(isLeft, Expr.Literal.nullOf(time.type()), time));
        Assignment running = Assignment.fresh(
                "matched", new Expr.Windowed(extreme, List.copyOf(columns.subList(0, terms.size() - 1)), order, null));
        return new Plan.Project(
                new Plan.Filter(new Plan.Window(both, List.of(running)), isLeft),
                Lists.plus(
                        Lists.zip(left.columns(), columns.subList(terms.size(), columns.size()), Assignment::new),
                        new Assignment(matched, running.column())));
    }

    private static Plan marked(Plan side, List<Expr> values, Expr isLeft) {
        return Plans.compute(side, "key", Lists.plus(values, isLeft));
    }

    /** One right row for each key and time. */
    private Plan deduplicated(List<Assignment> values) {
        Assignment place =
                Assignment.fresh("place", Expr.Windowed.rowNumber(Lists.map(values, Assignment::column), List.of()));
        return new Plan.Filter(
                new Plan.Window(Plans.extend(right, values), List.of(place)),
                Logic.EQUAL.of(place.column(), Expr.Literal.count(1)));
    }
}

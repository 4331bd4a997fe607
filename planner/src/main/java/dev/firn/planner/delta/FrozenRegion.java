package dev.firn.planner.delta;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Name;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The rows of a dynamic table that refreshes leave alone: those for which a condition over its columns is true. The
 * rest of the table equals the rest of its query's result, for as long as the region never shrinks.
 */
public record FrozenRegion(Expr condition) {
    /** Refuses a condition that a row could stop meeting, or whose columns depend on other rows. */
    public void check(Plan query) {
        if (Exprs.isVolatile(condition) || Exprs.hasSubquery(condition)) {
            throw invalid("cannot hold a subquery or a volatile function.");
        }
        if (!onlyGrows(condition, true)) {
            throw invalid("can only let rows freeze as time passes. Write it as column < an expression of the clock.");
        }
        Set<Column> aggregated = aggregated(query);
        for (Column column : Exprs.columns(condition)) {
            if (aggregated.contains(column)) {
                throw invalid("cannot use " + Name.spell(column.name())
                        + ", which an aggregate or a window function computes.");
            }
        }
    }

    private static SqlException invalid(String why) {
        return new SqlException(ErrorCode.INVALID_OPTION, "FROZEN WHERE " + why);
    }

    private static boolean onlyGrows(Expr condition, boolean positive) {
        if (!Exprs.readsClock(condition)) {
            return true;
        }
        if (Logic.NOT.match(condition).isPresent()) {
            return onlyGrows(Exprs.children(condition).get(0), !positive);
        }
        if (Logic.AND.match(condition).or(() -> Logic.OR.match(condition)).isPresent()) {
            return Exprs.children(condition).stream().allMatch(term -> onlyGrows(term, positive));
        }
        return Bound.of(condition)
                .filter(bound -> bound.upper() == positive && !Exprs.readsClock(bound.value()))
                .isPresent();
    }

    private static Set<Column> aggregated(Plan query) {
        Set<Column> aggregated = new HashSet<>();
        for (Plan operator : Plans.operators(query)) {
            if (operator instanceof Plan.Aggregate aggregate) {
                aggregated.addAll(Lists.map(aggregate.calls(), Assignment::column));
            } else if (operator instanceof Plan.Window window) {
                aggregated.addAll(Lists.map(window.calls(), Assignment::column));
            } else if (operator instanceof Plan.Project project) {
                aggregated.addAll(Lists.map(
                        Lists.filter(project.assignments(), each -> Exprs.reads(each.value(), aggregated)),
                        Assignment::column));
            }
        }
        return aggregated;
    }

    /** The condition at an instant. It is never NULL. */
    public Expr at(Instant now) {
        return Logic.COALESCE.of(Exprs.at(condition, now), Expr.FALSE);
    }

    /**
     * A constant condition that is true only if this region contains the earlier one. It may be false though it does.
     */
    public Expr covers(FrozenRegion earlier) {
        return implies(earlier.condition, condition);
    }

    private static Expr implies(Expr narrow, Expr wide) {
        if (narrow.equals(wide)) {
            return Expr.TRUE;
        }
        return Logic.AND
                .match(wide)
                .map(terms -> Logic.all(Lists.map(terms, term -> implies(narrow, term))))
                .or(() -> Logic.OR.match(narrow).map(terms -> Logic.all(Lists.map(terms, term -> implies(term, wide)))))
                .or(() -> Logic.OR.match(wide).map(terms -> Logic.any(Lists.map(terms, term -> implies(narrow, term)))))
                .or(() ->
                        Logic.AND.match(narrow).map(terms -> Logic.any(Lists.map(terms, term -> implies(term, wide)))))
                .or(() -> Bound.of(narrow).flatMap(first -> Bound.of(wide).map(first::within)))
                .orElse(Expr.FALSE);
    }

    /** A comparison of a row's value with a constant upper or lower limit. */
    private record Bound(Expr value, boolean upper, boolean strict, Expr limit) {
        static Optional<Bound> of(Expr condition) {
            return Comparison.bothWays(condition)
                    .filter(it -> it.operator().mirrored() != it.operator() && Exprs.isConstant(it.right()))
                    .findFirst()
                    .map(it -> new Bound(
                            it.left(),
                            it.operator() == Logic.LESS || it.operator() == Logic.LESS_OR_EQUAL,
                            it.operator() == Logic.LESS || it.operator() == Logic.GREATER,
                            it.right()));
        }

        Expr within(Bound other) {
            if (!value.equals(other.value) || upper != other.upper) {
                return Expr.FALSE;
            }
            Logic below = other.strict && !strict ? Logic.LESS : Logic.LESS_OR_EQUAL;
            return (upper ? below : below.mirrored()).of(limit, other.limit);
        }
    }
}

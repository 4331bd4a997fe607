package dev.firn.planner.rewrite;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.JavaForm;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Joins subqueries to the rows that they are evaluated for, turning each into an expression over the joined columns. */
final class SubqueryJoins {
    private static final InternalOperation TWO_ROWS = new InternalOperation(
            "more than one row",
            Sql.raise(ErrorCode.SUBQUERY_ROWS, Sql.text("Single-row subquery returns more than one row.")),
            JavaForm.FAILING);

    private final Plan input;
    private Plan joined;

    SubqueryJoins(Plan input) {
        this.input = input;
        joined = input;
    }

    /** The input, with whatever columns the replaced subqueries need. */
    Plan joined() {
        return joined;
    }

    Expr replace(Expr expr) {
        return Exprs.rewrite(expr, node -> node instanceof Expr.Subquery subquery ? value(subquery) : node);
    }

    /** Applies one term of a filter, and gives what is left of it. An [NOT] EXISTS or IN on an equality needs no state. */
    Expr filter(Expr term) {
        Optional<Expr> negated = Logic.NOT.match(term).map(args -> args.get(0));
        if (negated.orElse(term) instanceof Expr.Subquery subquery && subquery.kind() != Expr.Subquery.Kind.SCALAR) {
            Expr test = replace(subquery.test());
            Optional<Correlated> matches = Correlated.lift(Plans.filter(subquery.query(), test), outer());
            if (matches.isPresent() && matches.get().hasEquality(outer())) {
                Plan.Join.Kind kind = negated.isPresent() ? Plan.Join.Kind.ANTI : Plan.Join.Kind.SEMI;
                joined = new Plan.Join(
                        kind,
                        joined,
                        matches.get().plan(),
                        Logic.all(matches.get().conditions()));
                return negated.isPresent() && subquery.kind() == Expr.Subquery.Kind.ANY
                        ? Logic.NOT.of(unknown(subquery.query(), test))
                        : Expr.TRUE;
            }
        }
        return replace(term);
    }

    private Expr value(Expr.Subquery subquery) {
        Plan query = subquery.query();
        return switch (subquery.kind()) {
            case SCALAR -> scalar(query, query.columns().get(0));
            case EXISTS -> exists(query);
            case ANY ->
                Logic.CASE.of(
                        exists(new Plan.Filter(query, subquery.test())),
                        Expr.TRUE,
                        unknown(query, subquery.test()),
                        Expr.Literal.nullOf(SqlType.BOOLEAN),
                        Expr.FALSE);
        };
    }

    /** Whether the test is NULL for some row. For a plain comparison that asks only whether each side has a NULL. */
    private Expr unknown(Plan query, Expr test) {
        return Comparison.of(test)
                .filter(comparison -> !Exprs.reads(comparison.left(), query.columns()))
                .map(comparison -> Logic.OR.of(
                        Logic.AND.of(Logic.IS_NULL.of(comparison.left()), exists(query)),
                        exists(new Plan.Filter(query, Logic.IS_NULL.of(comparison.right())))))
                .orElseGet(() -> exists(new Plan.Filter(query, Logic.IS_NULL.of(test))));
    }

    private Expr exists(Plan query) {
        Plan.Aggregate distinct = new Plan.Aggregate(query, List.of(), List.of());
        Assignment found = Assignment.fresh("found", Expr.TRUE);
        if (!Plans.isCorrelated(query, outer())) {
            Assignment rows = Assignment.count("rows");
            // Compared below the join, so that only a change of the answer reaches the outer rows.
            Plan answer = new Plan.Project(
                    new Plan.Aggregate(query, List.of(), List.of(rows)),
                    List.of(new Assignment(found.column(), Logic.GREATER.of(rows.column(), Expr.Literal.count(0)))));
            joined = new Plan.Join(Plan.Join.Kind.INNER, joined, answer, Expr.TRUE);
            return found.column();
        }
        Correlated groups = groups(distinct);
        joined = new Plan.Join(
                Plan.Join.Kind.LEFT,
                joined,
                Plans.extend(groups.plan(), List.of(found)),
                Logic.all(groups.conditions()));
        return Logic.notNull(found.column());
    }

    private Expr scalar(Plan query, Expr value) {
        if (query instanceof Plan.Project project && isOneRow(project.input())) {
            return scalar(project.input(), Exprs.substitute(value, Plans.definitions(project)));
        }
        if (query.equals(Plan.Values.ONE_ROW)) {
            return value;
        }
        if (isOneRow(query)) {
            return over((Plan.Aggregate) query, value);
        }
        Assignment only = Assignment.fresh("value", BasicAggregation.MIN.of(value.type(), value));
        Assignment rows = Assignment.count("rows");
        return over(
                new Plan.Aggregate(query, List.of(), List.of(only, rows)),
                Logic.CASE.of(
                        Logic.GREATER.of(rows.column(), Expr.Literal.count(1)),
                        TWO_ROWS.of(value.type()),
                        only.column()));
    }

    private static boolean isOneRow(Plan query) {
        return query instanceof Plan.Project project
                ? isOneRow(project.input())
                : query.equals(Plan.Values.ONE_ROW)
                        || (query instanceof Plan.Aggregate aggregate
                                && aggregate.keys().isEmpty());
    }

    /** Joins an aggregate without keys. Its results get new columns, since one subquery may be joined twice. */
    private Expr over(Plan.Aggregate aggregate, Expr value) {
        List<Assignment> calls = Lists.map(
                aggregate.calls(), call -> new Assignment(call.column().copy(), call.value()));
        Plan.Aggregate renamed = new Plan.Aggregate(aggregate.input(), List.of(), calls);
        if (!Plans.isCorrelated(renamed, outer())) {
            joined = new Plan.Join(Plan.Join.Kind.INNER, joined, renamed, Expr.TRUE);
        } else {
            Correlated groups = groups(renamed);
            joined = EmptyGroups.join(joined, (Plan.Aggregate) groups.plan(), Logic.all(groups.conditions()));
        }
        return Exprs.substitute(value, Lists.pair(aggregate.columns(), renamed.columns()));
    }

    /** An aggregate without keys, grouped by what it is correlated on. */
    private Correlated groups(Plan.Aggregate aggregate) {
        List<Column> outerArguments = Lists.filter(Exprs.columns(Plans.expressions(aggregate)), outer()::contains);
        if (!outerArguments.isEmpty()) {
            List<Column> copies = Lists.map(outerArguments, Column::copy);
            Plan extended = Plans.extend(aggregate.input(), Lists.zip(copies, outerArguments, Assignment::new));
            return groups((Plan.Aggregate) Plans.map(
                    aggregate, old -> extended, call -> Exprs.substitute(call, Lists.pair(outerArguments, copies))));
        }
        return Correlated.lift(aggregate.input(), outer())
                .flatMap(lifted -> lifted.grouped(aggregate, outer()))
                .or(() -> Domain.bind(aggregate.input(), sourceOf(aggregate.input()))
                        .grouped(aggregate, outer()))
                .orElseThrow();
    }

    /** Prefers the original input, so that one subquery's plan does not contain those joined before it. */
    private Plan sourceOf(Plan query) {
        return input.columns().containsAll(Lists.filter(Plans.outerColumns(query), outer()::contains)) ? input : joined;
    }

    private Set<Column> outer() {
        return new HashSet<>(joined.columns());
    }
}

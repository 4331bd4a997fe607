package dev.firn.planner.plan;

import dev.firn.planner.type.SqlType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Building, walking and rewriting plans. */
public final class Plans {
    private Plans() {}

    public static Plan filter(Plan input, Expr condition) {
        return condition.equals(Expr.TRUE) ? input : new Plan.Filter(input, condition);
    }

    /** Exactly these columns of the input, in this order. */
    public static Plan select(Plan input, List<Column> columns) {
        return input.columns().equals(columns) ? input : new Plan.Project(input, Lists.map(columns, Assignment::keep));
    }

    /** The input's columns, then these. */
    public static Plan extend(Plan input, List<Assignment> added) {
        return added.isEmpty()
                ? input
                : new Plan.Project(input, Lists.concat(Lists.map(input.columns(), Assignment::keep), added));
    }

    /** The input's columns, then these as NULLs. */
    public static Plan padded(Plan input, List<Column> columns) {
        return extend(input, Lists.map(columns, column -> new Assignment(column, Expr.Literal.nullOf(column.type()))));
    }

    /** The input with its columns, by place, under other identities. */
    public static Plan rename(Plan input, List<Column> columns) {
        return new Plan.Project(input, Lists.zip(columns, input.columns(), Assignment::new));
    }

    /**
     * The same rows behind a security barrier: a limit, past which no filter is pushed. An error in the reader's own
     * expressions could otherwise reveal rows that the plan leaves out. A plan that leaves none out needs no barrier.
     */
    public static Plan sealed(Plan plan) {
        boolean keepsAll = operators(plan).stream()
                .allMatch(operator -> operator instanceof Plan.Scan || operator instanceof Plan.Project);
        return keepsAll ? plan : new Plan.Sort(plan, List.of(), 0, 1L << 60);
    }

    /** What each output of a projection is computed from. */
    public static Map<Column, Expr> definitions(Plan.Project project) {
        return Lists.pair(project.columns(), Lists.map(project.assignments(), Assignment::value));
    }

    /** The expressions of this operator alone. */
    public static List<Expr> expressions(Plan plan) {
        List<Expr> expressions = new ArrayList<>();
        map(plan, input -> input, expr -> {
            expressions.add(expr);
            return expr;
        });
        return expressions;
    }

    public static Plan mapInputs(Plan plan, UnaryOperator<Plan> inputs) {
        return map(plan, inputs, expr -> expr);
    }

    /** This operator over other inputs and expressions. */
    public static Plan map(Plan plan, UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
        if (plan instanceof Plan.Unary unary) {
            return mapUnary(unary, inputs.apply(unary.input()), exprs);
        }
        if (plan instanceof Plan.Values values) {
            return new Plan.Values(values.columns(), Lists.map(values.rows(), row -> Lists.map(row, exprs)));
        }
        if (plan instanceof Plan.Join join) {
            return new Plan.Join(
                    join.kind(), inputs.apply(join.left()), inputs.apply(join.right()), exprs.apply(join.condition()));
        }
        if (plan instanceof Plan.UnionAll union) {
            return new Plan.UnionAll(Lists.map(union.inputs(), inputs), union.columns());
        }
        if (plan instanceof Plan.Recursive loop) {
            return new Plan.Recursive(
                    loop.id(), inputs.apply(loop.anchor()), inputs.apply(loop.step()), loop.columns());
        }
        return plan;
    }

    private static Plan mapUnary(Plan.Unary plan, Plan input, UnaryOperator<Expr> exprs) {
        if (plan instanceof Plan.Filter filter) {
            return new Plan.Filter(input, exprs.apply(filter.condition()));
        }
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(input, mapValues(project.assignments(), exprs));
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return new Plan.Aggregate(input, aggregate.keys(), mapValues(aggregate.calls(), exprs));
        }
        if (plan instanceof Plan.Window window) {
            return new Plan.Window(input, mapValues(window.calls(), exprs));
        }
        if (plan instanceof Plan.Sort sort) {
            return new Plan.Sort(input, Exprs.mapOrder(sort.order(), exprs), sort.offset(), sort.limit());
        }
        Plan.Unnest unnest = (Plan.Unnest) plan;
        return new Plan.Unnest(
                input, exprs.apply(unnest.elements()), unnest.outer(), unnest.ordinal(), unnest.members());
    }

    private static List<Assignment> mapValues(List<Assignment> assignments, UnaryOperator<Expr> exprs) {
        return Lists.map(assignments, a -> new Assignment(a.column(), exprs.apply(a.value())));
    }

    /** Applies the rule to every operator, inputs and subqueries first. */
    public static Plan rewrite(Plan plan, UnaryOperator<Plan> rule) {
        return rewrite(plan, rule, expr -> expr);
    }

    /** Applies the rule to every node of every expression, in subqueries too. */
    public static Plan rewriteExpressions(Plan plan, UnaryOperator<Expr> rule) {
        return rewrite(plan, operator -> operator, rule);
    }

    private static Plan rewrite(Plan plan, UnaryOperator<Plan> operators, UnaryOperator<Expr> exprs) {
        UnaryOperator<Expr> entering = node -> exprs.apply(
                node instanceof Expr.Subquery sub
                        ? new Expr.Subquery(sub.kind(), rewrite(sub.query(), operators, exprs), sub.test())
                        : node);
        return operators.apply(
                map(plan, input -> rewrite(input, operators, exprs), expr -> Exprs.rewrite(expr, entering)));
    }

    /** Every operator, those of subqueries included, inputs first. */
    public static List<Plan> operators(Plan plan) {
        List<Plan> operators = new ArrayList<>();
        rewrite(plan, operator -> {
            operators.add(operator);
            return operator;
        });
        return operators;
    }

    /** The aggregate calls of all operators, over groups or windows. */
    public static List<Expr.Aggregate> aggregates(Plan plan) {
        return Lists.ofType(
                Lists.map(allExpressions(plan), expr -> expr instanceof Expr.Windowed window ? window.call() : expr),
                Expr.Aggregate.class);
    }

    public static List<Plan.Scan> scans(Plan plan) {
        return Lists.ofType(operators(plan), Plan.Scan.class);
    }

    /** The stored tables that the plan reads, each once. */
    public static List<Source.Table> tables(Plan plan) {
        return Lists.distinct(Lists.ofType(Lists.map(scans(plan), Plan.Scan::source), Source.Table.class));
    }

    /** The plan with the clock stopped at an instant. */
    public static Plan at(Plan plan, Instant now) {
        Expr instant = new Expr.Literal(now, SqlType.TIMESTAMP_LTZ);
        return rewriteExpressions(plan, node -> node instanceof Expr.Now ? instant : node);
    }

    /** The columns that the plan names and does not produce: what it is correlated on. */
    public static Set<Column> outerColumns(Plan plan) {
        Set<Column> outer = new LinkedHashSet<>(Exprs.columns(expressions(plan)));
        plan.inputs().forEach(input -> outer.addAll(outerColumns(input)));
        plan.inputs().forEach(input -> input.columns().forEach(outer::remove));
        return outer;
    }

    /** Whether the plan reads any of these columns of the queries around it. */
    public static boolean isCorrelated(Plan plan, Collection<Column> outer) {
        return !Collections.disjoint(outerColumns(plan), outer);
    }

    /** The rows of inputs whose columns match by place, under the first one's names. */
    public static Plan unionAll(List<Plan> inputs) {
        return inputs.size() == 1
                ? inputs.get(0)
                : new Plan.UnionAll(List.copyOf(inputs), Lists.map(inputs.get(0).columns(), Column::copy));
    }

    /** A new column for each value, all under one name. */
    public static Plan compute(Plan input, String name, List<? extends Expr> values) {
        return new Plan.Project(input, Lists.map(values, value -> Assignment.fresh(name, value)));
    }

    /** The expressions of every operator, those of subqueries included. */
    public static List<Expr> allExpressions(Plan plan) {
        return Lists.flatMap(operators(plan), Plans::expressions);
    }
}

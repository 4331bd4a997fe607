package dev.firn.planner.bind.query;

import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Intervals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Paths;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Operator;
import dev.firn.planner.type.Settings;
import java.util.ArrayList;
import java.util.List;

/** Binds operators, and the comparisons of rows and of subqueries. */
final class OperatorBinder {
    private final ExpressionBinder expressions;
    private final Settings settings;

    OperatorBinder(ExpressionBinder expressions) {
        this.expressions = expressions;
        settings = expressions.settings();
    }

    Expr bind(Expression expression) {
        if (expression instanceof Expression.Operation operation) {
            return operation(operation.operator(), operation.operands());
        }
        if (expression instanceof Expression.Quantified quantified) {
            return quantified(quantified);
        }
        if (expression instanceof Expression.LikeMany like) {
            return like(like);
        }
        throw BindErrors.invalid(misplaced(expression), null);
    }

    private Expr like(Expression.LikeMany like) {
        Expr value = expressions.bind(like.value());
        Expr escape = like.escape() == null ? null : expressions.bind(like.escape());
        boolean ignoreCase = like.like() == Operator.ILIKE;
        if (like.patterns().size() != 1 || !(like.patterns().get(0) instanceof Expression.Subquery patterns)) {
            return Operators.like(settings, value, expressions.all(like.patterns()), escape, ignoreCase, like.all());
        }
        Plan query = expressions.subquery(patterns.query());
        if (query.columns().size() != 1) {
            throw BindErrors.invalid("A subquery of patterns must select one column.", patterns.position());
        }
        Expr test = Operators.like(settings, value, List.copyOf(query.columns()), escape, ignoreCase, false);
        return like.all()
                ? Logic.NOT.of(new Expr.Subquery(Expr.Subquery.Kind.ANY, query, Logic.NOT.of(test)))
                : new Expr.Subquery(Expr.Subquery.Kind.ANY, query, test);
    }

    private static String misplaced(Expression expression) {
        if (expression instanceof Expression.Interval) {
            return "An INTERVAL can only be added to a date or time, or subtracted from one. For a computed one, use DATEADD.";
        }
        if (expression instanceof Expression.Default) {
            return "DEFAULT stands only for a whole value in INSERT ... VALUES, UPDATE or MERGE.";
        }
        if (expression instanceof Expression.Row) {
            return "Several values in parentheses can only be compared with =, <> or IN.";
        }
        return (expression instanceof Expression.Lambda ? "A lambda" : "A star") + " cannot stand here.";
    }

    private Expr operation(Operator operator, List<Expression> operands) {
        Expression first = operands.get(0);
        List<Expression> rest = operands.subList(1, operands.size());
        return switch (operator) {
            case AND -> Logic.AND.of(conditions(operands));
            case OR -> Logic.OR.of(conditions(operands));
            case NOT -> Logic.NOT.of(conditions(operands));
            case IS_NULL -> Logic.IS_NULL.of(expressions.bind(first));
            case CONCAT -> concat(expressions.all(operands));
            case NEGATE -> Operators.negate(settings, expressions.bind(first));
            case PLUS -> Coercions.numeric(settings, expressions.bind(first));
            case ADD ->
                first instanceof Expression.Interval ? sum(rest.get(0), first, false) : sum(first, rest.get(0), false);
            case SUBTRACT -> sum(first, rest.get(0), true);
            case MULTIPLY -> arithmetic("*", first, rest.get(0));
            case DIVIDE -> arithmetic("/", first, rest.get(0));
            case MODULO -> arithmetic("%", first, rest.get(0));
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, SAME ->
                compare(Logic.valueOf(operator.name()), row(first), row(rest.get(0)));
            case BETWEEN ->
                Operators.between(
                        settings,
                        expressions.bind(first),
                        expressions.bind(rest.get(0)),
                        expressions.bind(rest.get(1)));
            case IN -> in(row(first), rest);
            case LIKE, ILIKE ->
                Operators.like(
                        settings,
                        expressions.bind(first),
                        List.of(expressions.bind(rest.get(0))),
                        rest.size() > 1 ? expressions.bind(rest.get(1)) : null,
                        operator == Operator.ILIKE,
                        false);
            case RLIKE -> Operators.rlike(settings, expressions.bind(first), expressions.bind(rest.get(0)));
            case PATH -> Paths.follow(settings, expressions.bind(first), expressions.all(rest));
        };
    }

    private List<Expr> conditions(List<Expression> operands) {
        List<Expr> conditions = new ArrayList<>();
        for (Expression operand : operands) {
            conditions.add(expressions.condition(operand));
        }
        return conditions;
    }

    /** Balanced, so that a long chain is not a deep one. */
    private Expr concat(List<Expr> parts) {
        int half = (parts.size() + 1) / 2;
        return parts.size() == 1
                ? parts.get(0)
                : Operators.concat(settings, concat(parts.subList(0, half)), concat(parts.subList(half, parts.size())));
    }

    private Expr sum(Expression left, Expression right, boolean subtract) {
        return right instanceof Expression.Interval interval
                ? Intervals.add(settings, expressions.bind(left), interval.text(), subtract)
                : arithmetic(subtract ? "-" : "+", left, right);
    }

    private Expr arithmetic(String symbol, Expression left, Expression right) {
        return Operators.arithmetic(settings, symbol, expressions.bind(left), expressions.bind(right));
    }

    private List<Expr> row(Expression expression) {
        return expressions.all(expression instanceof Expression.Row row ? row.values() : List.of(expression));
    }

    private Expr in(List<Expr> value, List<Expression> candidates) {
        return value.size() == 1
                ? Operators.in(settings, value.get(0), expressions.all(candidates))
                : Logic.any(Lists.map(candidates, candidate -> compare(Logic.EQUAL, value, row(candidate))));
    }

    private Expr compare(Logic comparison, List<Expr> left, List<? extends Expr> right) {
        if (left.size() != right.size()) {
            throw BindErrors.invalid("This compares " + left.size() + " values with " + right.size() + ".", null);
        }
        List<Expr> pairs = Lists.zip(left, right, (a, b) -> Operators.compare(settings, comparison, a, b));
        if (pairs.size() == 1) {
            return pairs.get(0);
        }
        return switch (comparison) {
            case EQUAL, SAME -> Logic.all(pairs);
            case NOT_EQUAL -> Logic.any(pairs);
            default ->
                throw BindErrors.invalid("Several values in parentheses can only be compared with =, <> or IN.", null);
        };
    }

    /** ALL holds unless the opposite comparison holds of some row. */
    private Expr quantified(Expression.Quantified quantified) {
        List<Expr> value = row(quantified.value());
        Plan query = expressions.subquery(quantified.query());
        Logic comparison = Logic.valueOf(quantified.comparison().name());
        Expr test = compare(quantified.all() ? opposite(comparison) : comparison, value, query.columns());
        Expr any = new Expr.Subquery(Expr.Subquery.Kind.ANY, query, test);
        return quantified.all() ? Logic.NOT.of(any) : any;
    }

    private static Logic opposite(Logic comparison) {
        return switch (comparison) {
            case EQUAL -> Logic.NOT_EQUAL;
            case NOT_EQUAL -> Logic.EQUAL;
            case LESS -> Logic.GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> Logic.GREATER;
            case GREATER -> Logic.LESS_OR_EQUAL;
            default -> Logic.LESS;
        };
    }
}

package dev.firn.planner.bind;

import dev.firn.planner.error.Position;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Operator;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Binds PIVOT, UNPIVOT and SAMPLE. */
final class Reshaping {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    private final Environment environment;

    Reshaping(Environment environment) {
        this.environment = environment;
    }

    /** Groups by the columns that the clause does not name, with one conditional aggregate for each value. */
    BoundRelation pivot(Relation.Pivot pivot, BoundRelation input) {
        Position position = pivot.position();
        ExpressionBinder expressions = ExpressionBinder.over(input.scope(), environment);
        List<Expr> named = new ArrayList<>(List.of(expressions.bind(new Expression.Reference(pivot.column()))));
        pivot.aggregate().arguments().stream()
                .filter(argument -> !(argument.value() instanceof Expression.Star))
                .forEach(argument -> named.add(expressions.bind(argument.value())));
        Set<Expr> consumed = new HashSet<>(Lists.concat(named, Exprs.columns(named)));

        List<Query.Item> items = new ArrayList<>();
        List<Scope.Entry> columns = input.scope().columns(List.of());
        for (int i = 0; i < columns.size(); i++) {
            if (!consumed.contains(columns.get(i).value())) {
                Expression column = new Expression.Positional(List.of(), i + 1, position);
                items.add(new Query.Item(column, Name.of(columns.get(i).name(), position), ""));
            }
        }
        Query.Grouping grouping = new Query.GroupingSets(List.of(Lists.map(items, Query.Item::value)));
        for (Query.Item value : pivot.values()) {
            String name = (value.alias() != null ? value.alias().last() : value.text())
                    + (pivot.aggregateAlias() != null
                            ? "_" + pivot.aggregateAlias().last()
                            : "");
            items.add(new Query.Item(cell(pivot, value.value()), Name.of(name, position), ""));
        }
        Query.Select select = new Query.Select(false, items, null, null, grouping, null, null, position);
        return BoundRelation.of(List.of(), new SelectBinder(environment, select, input).bind(List.of(), 0, null));
    }

    private static Expression cell(Relation.Pivot pivot, Expression value) {
        Expression.Call call = pivot.aggregate();
        Position position = value.position();
        if (call.arguments().isEmpty()
                || Functions.find(call.name().last())
                        .filter(f -> f.kind() == Builtin.Kind.AGGREGATE)
                        .isEmpty()) {
            throw Failures.invalid("PIVOT needs an aggregate of a column, such as SUM(amount).", call.position());
        }
        Expression chosen = new Expression.Operation(
                value instanceof Expression.Null ? Operator.SAME : Operator.EQUAL,
                List.of(new Expression.Reference(pivot.column()), value),
                position);
        List<Expression.Argument> arguments = Lists.map(call.arguments(), argument -> {
            Expression given = argument.value() instanceof Expression.Star
                    ? new Expression.Truth(true, position)
                    : argument.value();
            return given instanceof Expression.Text
                    ? argument
                    : new Expression.Argument(null, new Expression.Case(null, List.of(chosen, given), null, position));
        });
        Expression aggregate = new Expression.Call(call.name(), arguments, call.distinct(), List.of(), false, null);
        return pivot.fallback() == null
                ? aggregate
                : Expression.Call.of("COALESCE", List.of(aggregate, pivot.fallback()), position);
    }

    /** Pairs each row with each listed column's name, and picks that column's value. */
    BoundRelation unpivot(Relation.Unpivot unpivot, BoundRelation input) {
        ExpressionBinder expressions = ExpressionBinder.over(input.scope(), environment);
        Column place = Column.fresh("place", SqlType.COUNT);
        Column label = Column.fresh(unpivot.label().last(), SqlType.TEXT);
        List<List<Expr>> labels = new ArrayList<>();
        List<Expr> values = new ArrayList<>();
        for (Query.Item item : unpivot.columns()) {
            if (!(item.value() instanceof Expression.Reference column)) {
                throw Failures.invalid(
                        "UNPIVOT takes the names of columns.", item.value().position());
            }
            String name =
                    Objects.requireNonNullElse(item.alias(), column.name()).last();
            labels.add(List.of(Expr.Literal.count(labels.size()), Expr.Literal.text(name)));
            values.add(expressions.bind(column));
        }
        Assignment value = Assignment.fresh(
                unpivot.value().last(),
                Operators.caseOf(environment.settings(), place, Lists.map(labels, row -> row.get(0)), values, null));
        List<Assignment> outputs = new ArrayList<>();
        input.scope().columns(List.of()).stream()
                .filter(entry -> !values.contains(entry.value()))
                .forEach(entry -> outputs.add(Assignment.fresh(entry.name(), entry.value())));
        outputs.addAll(List.of(Assignment.keep(label), value));
        Plan pairs = new Plan.Join(
                Plan.Join.Kind.INNER, input.plan(), new Plan.Values(List.of(place, label), labels), Expr.TRUE);
        Expr kept = unpivot.includeNulls() ? Expr.TRUE : Logic.notNull(value.column());
        return BoundRelation.of(List.of(), Plans.filter(new Plan.Project(pairs, outputs), kept));
    }

    BoundRelation sample(Relation.Sample sample, BoundRelation input) {
        environment.calls().putIfAbsent("RANDOM", sample.position());
        Expr random = environment.call("RANDOM");
        if (sample.rows()) {
            long rows =
                    sample.amount().min(BigDecimal.valueOf(Integer.MAX_VALUE)).longValue();
            Assignment draw = Assignment.fresh("draw", random);
            Plan drawn = Plans.extend(input.plan(), List.of(draw));
            return new BoundRelation(
                    new Plan.Sort(drawn, List.of(SortKey.ascending(draw.column())), 0, rows), input.scope());
        }
        if (sample.amount().compareTo(HUNDRED) > 0) {
            throw Failures.invalid(
                    "SAMPLE takes a percentage from 0 to 100, or a number with ROWS.", sample.position());
        }
        // RANDOM is uniform over the 64-bit integers.
        BigDecimal cut = sample.amount()
                .divide(HUNDRED)
                .subtract(new BigDecimal("0.5"))
                .multiply(new BigDecimal(BigInteger.ONE.shiftLeft(Long.SIZE)))
                .setScale(0, RoundingMode.FLOOR);
        Expr kept = Operators.compare(environment.settings(), Logic.LESS, random, Literals.number(cut.toPlainString()));
        return new BoundRelation(new Plan.Filter(input.plan(), kept), input.scope());
    }
}

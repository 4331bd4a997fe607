package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.error.Position;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Operator;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds one PIVOT. */
final class PivotBinder {
    private final Relation.Pivot pivot;
    private final BoundRelation input;

    /** Gains a parameter for each value that is read from the data. */
    private Environment environment;

    PivotBinder(Environment environment, Relation.Pivot pivot, BoundRelation input) {
        this.environment = environment;
        this.pivot = pivot;
        this.input = input;
    }

    /** Groups by the columns that the clause does not name, with one conditional aggregate for each value. */
    BoundRelation bind() {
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
        for (Query.Item value : values()) {
            String name = (value.alias() != null ? value.alias().last() : value.text())
                    + (pivot.aggregateAlias() != null
                            ? "_" + pivot.aggregateAlias().last()
                            : "");
            items.add(new Query.Item(cell(value.value()), Name.of(name, position), ""));
        }
        Query.Select select = new Query.Select(false, items, null, null, grouping, null, null, position);
        return BoundRelation.of(List.of(), new SelectBinder(environment, select, input).bind(List.of(), 0, null));
    }

    private Expression cell(Expression value) {
        Expression.Call call = pivot.aggregate();
        Position position = value.position();
        if (call.arguments().isEmpty()
                || Functions.find(call.name().last())
                        .filter(f -> f.kind() == Builtin.Kind.AGGREGATE)
                        .isEmpty()) {
            throw BindErrors.invalid("PIVOT needs an aggregate of a column, such as SUM(amount).", call.position());
        }
        Expression chosen = new Expression.Operation(
                Operator.SAME, List.of(new Expression.Reference(pivot.column()), value), position);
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

    private List<Query.Item> values() {
        if (pivot.values() instanceof Relation.ListedValues listed) {
            return listed.items();
        }
        Plan query = valuesQuery();
        if (query.columns().size() != 1 || !Plans.outerColumns(query).isEmpty()) {
            throw BindErrors.invalid("The query of a PIVOT must select one column, and not be correlated.", null);
        }
        SqlType type = query.columns().get(0).type();
        List<List<@Nullable Object>> rows = environment
                .context()
                .rows(query)
                .orElseThrow(() -> BindErrors.unsupported(
                        "The columns of a view, dynamic table or function cannot depend on the data. List the values of"
                                + " this PIVOT.",
                        pivot.position()));
        List<Query.Item> items = new ArrayList<>();
        for (Expr.Literal value : Lists.map(new LinkedHashSet<>(rows), row -> new Expr.Literal(row.get(0), type))) {
            if (items.size() >= ExpansionLimit.MAX_COLUMNS) {
                throw ExpansionLimit.tooManyColumns();
            }
            // Longer than any name that a user can write, so that it hides none.
            String parameter = " ".repeat(256) + items.size();
            environment = environment.withParameter(parameter, value);
            items.add(new Query.Item(
                    new Expression.Reference(Name.of(parameter, pivot.position())), null, spelling(value)));
        }
        if (items.isEmpty()) {
            throw BindErrors.invalid("This PIVOT finds no value to make a column of.", null);
        }
        return items;
    }

    /** The distinct values in ascending order, unless the statement gives an order of its own. */
    private Plan valuesQuery() {
        Position position = pivot.position();
        Expression value = new Expression.Reference(pivot.column());
        List<Query.Ordering> order = List.of(new Query.Ordering(new Expression.Numeral("1", position), false, false));
        BoundRelation source = input;
        if (pivot.values() instanceof Relation.QueriedValues queried) {
            source = BoundRelation.of(List.of(), QueryBinder.bind(queried.query(), environment));
            value = Query.Item.star(position).value();
            order = queried.query() instanceof Query.Ordered ordered
                            && !ordered.order().isEmpty()
                    ? List.of()
                    : order;
        } else if (pivot.values() instanceof Relation.AnyValues any
                && !any.order().isEmpty()) {
            order = any.order();
        }
        if (order.isEmpty()) {
            return source.plan();
        }
        Query.Select select = new Query.Select(
                true, List.of(new Query.Item(value, null, "")), null, null, null, null, null, position);
        return new SelectBinder(environment, select, source).bind(order, 0, ExpansionLimit.MAX_COLUMNS + 1L);
    }

    private String spelling(Expr.Literal literal) {
        if (literal.value() == null) {
            return "NULL";
        }
        String text = Values.render(literal.value(), literal.type(), environment.settings());
        return literal.type().is(SqlType.Kind.NUMBER) || literal.type().is(SqlType.Kind.BOOLEAN)
                ? text
                : "'" + text + "'";
    }
}

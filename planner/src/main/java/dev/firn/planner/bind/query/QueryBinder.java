package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Types;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Query;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds queries. Each gives a plan whose columns carry the names that its readers use. */
public final class QueryBinder {
    private QueryBinder() {}

    public static Plan bind(Query query, Environment environment) {
        ExpansionLimit limits = environment.limits();
        return BindErrors.at(query.position(), () -> limits.nested(() -> limits.check(dispatch(query, environment))));
    }

    private static Plan dispatch(Query query, Environment environment) {
        if (query instanceof Query.Select select) {
            return select(select, environment).bind(List.of(), 0, null);
        }
        if (query instanceof Query.Values values) {
            return values(values, environment);
        }
        if (query instanceof Query.SetOperation operation) {
            List<Plan> inputs = Lists.map(operation.inputs(), input -> bind(input, environment));
            return SetOperations.combine(operation, inputs, environment);
        }
        if (query instanceof Query.With with) {
            return bind(with.body(), CommonTables.declare(with.tables(), environment));
        }
        return ordered((Query.Ordered) query, environment);
    }

    private static SelectBinder select(Query.Select select, Environment environment) {
        BoundRelation from = select.from() == null
                ? BoundRelation.ONE_ROW
                : new RelationBinder(environment, select.items()).bind(select.from());
        return new SelectBinder(environment, select, from);
    }

    private static Plan ordered(Query.Ordered query, Environment environment) {
        Long limit = count(query.limit(), "LIMIT", environment);
        long offset = Objects.requireNonNullElse(count(query.offset(), "OFFSET", environment), 0L);
        SelectBinder select = query.input() instanceof Query.Select input
                ? select(input, environment)
                : new SelectBinder(
                        environment,
                        Query.Select.of(List.of(Query.Item.star(query.position())), null, query.position()),
                        BoundRelation.of(List.of(), bind(query.input(), environment)));
        return select.bind(query.order(), offset, limit);
    }

    /** A constant number of rows. NULL and the empty string say none. */
    static @Nullable Long count(@Nullable Expression expression, String clause, Environment environment) {
        if (expression == null) {
            return null;
        }
        if (environment.bind(expression) instanceof Expr.Literal literal) {
            if (literal.value() == null || "".equals(literal.value())) {
                return null;
            }
            if (literal.value() instanceof BigDecimal number
                    && number.signum() >= 0
                    && number.stripTrailingZeros().scale() <= 0) {
                return number.min(BigDecimal.valueOf(Long.MAX_VALUE / 4)).longValue();
            }
        }
        throw BindErrors.invalid(clause + " must be a constant whole number, 0 or more.", expression.position());
    }

    private static Plan values(Query.Values values, Environment environment) {
        ExpressionBinder cells = ExpressionBinder.over(Scope.EMPTY, environment);
        int width = values.rows().get(0).size();
        List<List<Expr>> rows = Lists.map(values.rows(), row -> Lists.map(checkWidth(row, width), cells::bind));
        List<Column> columns = Lists.generate(
                width,
                i -> Column.fresh(
                        "COLUMN" + (i + 1),
                        Types.common(
                                Lists.distinct(Lists.map(rows, row -> row.get(i).type())))));
        return new Plan.Values(
                columns,
                Lists.map(
                        rows,
                        row -> Lists.zip(
                                row,
                                columns,
                                (cell, column) -> Casts.implicit(environment.settings(), cell, column.type()))));
    }

    private static List<Expression> checkWidth(List<Expression> row, int width) {
        if (row.size() != width) {
            throw BindErrors.invalid(
                    "This row has " + row.size() + " values, and the first has " + width + ".",
                    row.get(0).position());
        }
        return row;
    }

    /** The plan with its first columns under other names. */
    static Plan renamed(Plan plan, List<String> names) {
        List<Column> columns = new ArrayList<>();
        for (Column column : plan.columns()) {
            columns.add(Column.fresh(
                    columns.size() < names.size() ? names.get(columns.size()) : column.name(), column.type()));
        }
        return Lists.map(columns, Column::name).equals(Lists.map(plan.columns(), Column::name))
                ? plan
                : Plans.rename(plan, List.copyOf(columns));
    }
}

package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import java.util.List;

/** Binds a dynamic table's FROZEN WHERE, which sees the table's columns and no object. */
public final class FrozenCondition {
    private FrozenCondition() {}

    /** Over columns that stand for the fields by place. */
    public static Expr bind(StoredQuery query, String condition, List<Field> fields, List<Column> columns) {
        Scope scope = new Scope(Lists.zip(
                fields, columns, (field, column) -> new Scope.Entry(List.of(), field.name(), column, Scope.Reach.ANY)));
        BindingContext context = BindingContext.of(Catalog.EMPTY, query.database(), query.schema(), query.settings());
        return ExpressionBinder.over(scope, Environment.of(context)).condition(SqlParser.expression(condition));
    }
}

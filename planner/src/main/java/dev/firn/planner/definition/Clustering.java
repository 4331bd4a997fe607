package dev.firn.planner.definition;

import dev.firn.planner.bind.Binder;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.syntax.Excerpt;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Map;

/** CLUSTER BY: the order in which rows are written. */
public final class Clustering {
    private Clustering() {}

    /** The keys over columns that stand for the table's fields, by place. */
    public static List<Expr> keys(Binder binder, List<String> clusterBy, List<Field> fields, List<Column> columns) {
        List<Column> named =
                Lists.zip(columns, fields, (column, field) -> new Column(column.id(), field.name(), column.type()));
        Map<Column, Column> original = Lists.pair(named, columns);
        return Lists.map(
                clusterBy, key -> Exprs.substitute(binder.expression(SqlParser.expression(key), named), original));
    }

    /** The table's order, over columns that stand for its fields. It is empty without a CLUSTER BY. */
    public static List<SortKey> order(Binder writer, CatalogObject object, List<Column> columns) {
        Definition.Stored table = (Definition.Stored) object.definition();
        return table.clusterBy().isEmpty()
                ? List.of()
                : Lists.map(
                        keys(writer.inside(object), table.clusterBy(), table.fields(), columns), SortKey::ascending);
    }

    /** Checks that the keys depend only on the row's own columns, and returns their SQL. */
    public static List<String> checked(Binder binder, List<Excerpt<Expression>> keys, List<Field> fields) {
        List<Column> columns = Lists.map(fields, field -> Column.fresh(field.name(), field.type()));
        for (Excerpt<Expression> key : keys) {
            Expr bound = binder.kept(key.tree(), columns);
            if (Exprs.isVolatile(bound) || Exprs.readsClock(bound) || Exprs.hasSubquery(bound)) {
                throw new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        "A clustering key must depend on the row's own columns alone.",
                        key.tree().position());
            }
        }
        return Lists.map(keys, Excerpt::sql);
    }
}

package dev.firn.runtime.statement.table;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Excerpt;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.QueryColumns;
import java.util.List;
import java.util.function.Consumer;

/** From the columns that a statement declares to a table's fields. */
final class DeclaredColumns {
    static final int MAX_COLUMNS = 2000;

    private DeclaredColumns() {}

    /** An AUTOINCREMENT column's sequence goes to {@code parts}, to be published with the table. */
    static Field field(
            QueryExecutor queries,
            OperationContext context,
            String table,
            int id,
            ColumnDefinition column,
            SqlType type,
            Consumer<CatalogObject> parts) {
        String sequence = null;
        if (column.identity() != null) {
            if (!type.is(SqlType.Kind.NUMBER) && !type.is(SqlType.Kind.FLOAT)) {
                throw new SqlException(
                        ErrorCode.TYPE_MISMATCH,
                        "AUTOINCREMENT needs a numeric column, and " + column.name() + " is " + type + ".",
                        column.name().position());
            }
            sequence = numbering(context, table, id, QueryColumns.sequence(column.identity(), column.name()), parts);
        }
        String defaultSql =
                column.defaultValue() == null ? null : checkedDefault(queries, context, column.defaultValue(), type);
        return new Field(id, column.name().last(), type, column.nullable(), defaultSql, sequence, column.comment());
    }

    static String numbering(
            OperationContext context,
            String table,
            int field,
            Definition.Sequence sequence,
            Consumer<CatalogObject> parts) {
        CatalogObject part = AccountDefaults.object(table, "COLUMN_" + field, context.startedAt(), sequence);
        parts.accept(part);
        return part.id();
    }

    static String checkedDefault(
            QueryExecutor queries, OperationContext context, Excerpt<Expression> value, SqlType type) {
        queries.binder(context).defaultValue(value.tree(), type);
        return value.sql();
    }

    static SqlType declaredType(ColumnDefinition column) {
        if (column.type() == null) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "Column " + column.name() + " needs a type.",
                    column.name().position());
        }
        return column.type();
    }

    /** Refuses a name that the table has already, and a column too many. */
    static void checkRoom(List<Field> fields, Name name) {
        if (fields.size() >= MAX_COLUMNS) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED, "A table has at most " + MAX_COLUMNS + " columns.", name.position());
        }
        if (has(fields, name)) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    "Duplicate column name " + name + ": it already exists.",
                    name.position());
        }
    }

    static boolean has(List<Field> fields, Name name) {
        return fields.stream().anyMatch(field -> field.name().equals(name.last()));
    }
}

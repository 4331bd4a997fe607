package dev.firn.runtime.statement.metadata;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Keys;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.table.TableSizes.Size;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** The answers to SHOW OBJECTS, SHOW COLUMNS and SHOW ... KEYS. */
final class TableListings {
    private TableListings() {}

    static Rows objects(Node node, OperationContext context, List<CatalogObject> objects) {
        return ShowValues.<Listed<Optional<Size>>>located(context, Listed::object)
                .text("kind", row -> switch (row.object().kind()) {
                    case TABLE, DYNAMIC_TABLE -> ObjectKind.TABLE;
                    case MATERIALIZED_VIEW -> ObjectKind.MATERIALIZED_VIEW;
                    default -> ObjectKind.VIEW;
                })
                .text("comment", row -> ShowValues.comment(row.object()))
                .text("cluster_by", Listed::clusterBy)
                .integer("rows", row -> row.detail().map(Size::rows).orElse(0L))
                .integer("bytes", row -> row.detail().map(Size::bytes).orElse(0L))
                .text("owner", row -> row.object().owner())
                .text("retention_time", Listed::retentionDays)
                .text("is_dynamic", row -> ShowValues.yn(row.object().kind() == ObjectKind.DYNAMIC_TABLE))
                .text("is_iceberg", row -> "N")
                .rows(Listed.withSizes(node, context, objects));
    }

    static Rows columns(OperationContext context, List<CatalogObject> tables, Predicate<String> wanted) {
        return new Columns<Listed<Field>>()
                .text("table_name", row -> row.object().name())
                .text("schema_name", Listed::schema)
                .text("column_name", row -> row.detail().name())
                .text("data_type", row -> typeJson(row.detail()))
                .text("null?", row -> row.detail().nullable() ? "true" : "NOT_NULL")
                .text("default", row -> Objects.requireNonNullElse(row.detail().defaultSql(), ""))
                .text("kind", row -> "COLUMN")
                .text("expression", row -> "")
                .text("comment", row -> Objects.requireNonNullElse(row.detail().comment(), ""))
                .text("database_name", Listed::database)
                .text(
                        "autoincrement",
                        row -> ShowValues.identity(context, row.detail())
                                .map(ShowValues::numbering)
                                .orElse(""))
                .rows(Listed.each(
                        context,
                        tables,
                        table -> Lists.filter(ShowValues.fields(table), field -> wanted.test(field.name()))));
    }

    private static String typeJson(Field field) {
        SqlType type = field.type();
        String described = switch (type.kind()) {
            case NUMBER -> "\"FIXED\",\"precision\":" + type.precision() + ",\"scale\":" + type.scale();
            case FLOAT -> "\"REAL\"";
            case TEXT, BINARY -> "\"" + type.kind() + "\",\"length\":" + type.precision();
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                "\"" + type.kind() + "\",\"precision\":0,\"scale\":" + type.precision();
            default -> "\"" + type.kind() + "\"";
        };
        return "{\"type\":" + described + ",\"nullable\":" + field.nullable() + "}";
    }

    /** None are kept. Tools that browse a catalog ask for them all the same. */
    static Rows foreignKeys() {
        return new Columns<Void>()
                .time("created_on", row -> null)
                .unused("pk_database_name", "pk_schema_name", "pk_table_name", "pk_column_name")
                .unused("fk_database_name", "fk_schema_name", "fk_table_name", "fk_column_name")
                .integer("key_sequence", row -> null)
                .unused("update_rule", "delete_rule", "fk_name", "pk_name", "deferrability")
                .rows(List.of());
    }

    static Rows keys(OperationContext context, List<CatalogObject> tables, Key.Kind kind) {
        record Part(List<Field> key, Field field) {}
        return new Columns<Listed<Part>>()
                .time("created_on", row -> row.object().createdOn())
                .text("database_name", Listed::database)
                .text("schema_name", Listed::schema)
                .text("table_name", row -> row.object().name())
                .text("column_name", row -> row.detail().field.name())
                .integer("key_sequence", row -> row.detail().key.indexOf(row.detail().field) + 1)
                .text("constraint_name", row -> Keys.name(row.object(), kind, row.detail().key))
                .rows(Listed.each(
                        context,
                        tables,
                        table -> Keys.all(table, kind).stream()
                                .flatMap(key -> key.stream().map(field -> new Part(key, field)))
                                .toList()));
    }
}

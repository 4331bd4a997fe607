package dev.firn.runtime.statement.metadata;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Keys;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.table.TableSizes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** The answers to SHOW OBJECTS, SHOW COLUMNS and SHOW ... KEYS. */
final class TableListings {
    private TableListings() {}

    static Rows objects(Context context, List<CatalogObject> objects) {
        Rows.Builder rows = Rows.builder("""
                created_on:time name database_name schema_name kind comment cluster_by rows:number bytes:number owner
                retention_time is_dynamic is_iceberg""");
        Map<String, TableSizes.Size> sizes = TableSizes.of(context, objects);
        for (CatalogObject object : objects) {
            TableSizes.Size size = sizes.getOrDefault(object.id(), new TableSizes.Size(0, 0, 0));
            Definition.Stored table = object.definition() instanceof Definition.Stored stored ? stored : null;
            rows.add(
                    object.createdOn(),
                    object.name(),
                    ShowValues.database(context, object),
                    ShowValues.schema(context, object),
                    table == null ? "VIEW" : object.kind() == ObjectKind.MATERIALIZED_VIEW ? object.kind() : "TABLE",
                    ShowValues.comment(object),
                    table == null ? "" : ShowValues.clusterBy(table),
                    size.rows(),
                    size.bytes(),
                    object.owner(),
                    table == null ? null : table.retention().days(),
                    ShowValues.yn(object.kind() == ObjectKind.DYNAMIC_TABLE),
                    "N");
        }
        return rows.build();
    }

    static Rows columns(Context context, List<CatalogObject> tables, Predicate<String> wanted) {
        Rows.Builder rows = Rows.builder(
                "table_name schema_name column_name data_type null? default kind expression comment database_name autoincrement");
        for (CatalogObject table : tables) {
            for (Field field : Lists.filter(ShowValues.fields(table), field -> wanted.test(field.name()))) {
                rows.add(
                        table.name(),
                        ShowValues.schema(context, table),
                        field.name(),
                        typeJson(field),
                        field.nullable() ? "true" : "NOT_NULL",
                        Objects.requireNonNullElse(field.defaultSql(), ""),
                        "COLUMN",
                        "",
                        Objects.requireNonNullElse(field.comment(), ""),
                        ShowValues.database(context, table),
                        ShowValues.identity(context, field)
                                .map(ShowValues::numbering)
                                .orElse(""));
            }
        }
        return rows.build();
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
        return Rows.builder("""
                created_on:time pk_database_name pk_schema_name pk_table_name pk_column_name fk_database_name
                fk_schema_name fk_table_name fk_column_name key_sequence:number update_rule delete_rule fk_name pk_name
                deferrability""").build();
    }

    static Rows keys(Context context, List<CatalogObject> tables, Key.Kind kind) {
        Rows.Builder rows = Rows.builder(
                "created_on:time database_name schema_name table_name column_name key_sequence:number constraint_name");
        for (CatalogObject table : tables) {
            for (List<Field> key : Keys.all(table, kind)) {
                key.forEach(field -> rows.add(
                        table.createdOn(),
                        ShowValues.database(context, table),
                        ShowValues.schema(context, table),
                        table.name(),
                        field.name(),
                        key.indexOf(field) + 1,
                        Keys.name(table, kind, key)));
            }
        }
        return rows.build();
    }
}

package dev.firn.planner.catalog;

import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A monitoring function or metadata view. The binder reads its columns here and scans a {@code Source.Virtual} with
 * the constant's name; the runtime supplies the rows. Field ids count from 1, in the order of the columns.
 */
public enum VirtualTable {
    DYNAMIC_TABLE_REFRESH_HISTORY("""
            DATA_TIMESTAMP_START:time DATA_TIMESTAMP_END:time RESULT_LIMIT:number NAME NAME_PREFIX ERROR_ONLY:boolean
            DATE_RANGE_START:time DATE_RANGE_END:time""", """
            NAME SCHEMA_NAME DATABASE_NAME STATE STATE_CODE STATE_MESSAGE QUERY_ID DATA_TIMESTAMP:time
            REFRESH_START_TIME:time REFRESH_END_TIME:time COMPLETION_TARGET:time QUALIFIED_NAME STATISTICS:object
            REFRESH_ACTION REINIT_REASON REFRESH_TRIGGER TARGET_LAG_SEC:number TABLE_NAME REFRESH_MODE REFRESH_REASON
            SCHEDULING_STATE ROWS_INSERTED:number ROWS_DELETED:number BATCHES_FROM_INBOX:number
            BATCHES_FROM_VERSIONS:number FILES_READ:number ROWS_READ:number"""),
    DYNAMIC_TABLES("NAME RESULT_LIMIT:number", """
            NAME SCHEMA_NAME DATABASE_NAME QUALIFIED_NAME TARGET_LAG_SEC:number TARGET_LAG_TYPE SCHEDULING_STATE:object
            LATEST_DATA_TIMESTAMP:time LAST_COMPLETED_REFRESH_STATE LAST_COMPLETED_REFRESH_STATE_CODE
            LAST_COMPLETED_REFRESH_STATE_MESSAGE EXECUTING_REFRESH_QUERY_ID TABLE_NAME TABLE_SCHEMA TARGET_LAG
            DATA_TIMESTAMP:time REFRESH_MODE STATE LAST_REFRESH:time"""),
    DATABASES("", "DATABASE_NAME DATABASE_OWNER IS_TRANSIENT COMMENT CREATED:time RETENTION_TIME:number TYPE"),
    SCHEMATA("", """
            CATALOG_NAME SCHEMA_NAME SCHEMA_OWNER IS_TRANSIENT IS_MANAGED_ACCESS RETENTION_TIME:number CREATED:time
            COMMENT"""),
    TABLES("", """
            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_OWNER TABLE_TYPE IS_TRANSIENT CLUSTERING_KEY ROW_COUNT:number
            BYTES:number RETENTION_TIME:number IS_INSERTABLE_INTO CREATED:time COMMENT IS_TEMPORARY IS_ICEBERG
            IS_DYNAMIC"""),
    VIEWS("", """
            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_OWNER VIEW_DEFINITION CHECK_OPTION IS_UPDATABLE INSERTABLE_INTO
            IS_SECURE CREATED:time COMMENT"""),
    COLUMNS("", """
            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME ORDINAL_POSITION:number COLUMN_DEFAULT IS_NULLABLE
            DATA_TYPE CHARACTER_MAXIMUM_LENGTH:number CHARACTER_OCTET_LENGTH:number NUMERIC_PRECISION:number
            NUMERIC_PRECISION_RADIX:number NUMERIC_SCALE:number DATETIME_PRECISION:number IS_IDENTITY
            IDENTITY_START:number IDENTITY_INCREMENT:number COMMENT""");

    /** A text argument that the binder adds for a view of INFORMATION_SCHEMA: the name of the view's database. */
    public static final String DATABASE_ARGUMENT = "DATABASE";

    private final String parameters;
    private final String columns;

    VirtualTable(String parameters, String columns) {
        this.parameters = parameters;
        this.columns = columns;
    }

    /** The table function {@code INFORMATION_SCHEMA.name(...)}. */
    public static Optional<VirtualTable> function(String name) {
        return named(name).filter(table -> !table.parameters.isEmpty());
    }

    /** The view {@code INFORMATION_SCHEMA.name}. */
    public static Optional<VirtualTable> view(String name) {
        return named(name).filter(table -> table != DYNAMIC_TABLE_REFRESH_HISTORY);
    }

    private static Optional<VirtualTable> named(String name) {
        return Stream.of(values()).filter(table -> table.name().equals(name)).findFirst();
    }

    /** A function's parameters, all optional, in the order that arguments without names fill them. */
    public List<Field> parameters() {
        return fields(parameters);
    }

    public List<Field> columns() {
        return fields(columns);
    }

    /** Reads blank-separated names, each text unless it ends in :number, :boolean, :time or :object. */
    public static List<Field> fields(String declaration) {
        List<Field> fields = new ArrayList<>();
        Matcher word = Pattern.compile("([^\\s:]+)(?::(\\w+))?").matcher(declaration);
        while (word.find()) {
            fields.add(Field.of(fields.size() + 1, word.group(1), type(String.valueOf(word.group(2)))));
        }
        return List.copyOf(fields);
    }

    private static SqlType type(String word) {
        return switch (word) {
            case "number" -> SqlType.INTEGER;
            case "boolean" -> SqlType.BOOLEAN;
            case "time" -> SqlType.TIMESTAMP_LTZ;
            case "object" -> SqlType.OBJECT;
            default -> SqlType.TEXT;
        };
    }
}

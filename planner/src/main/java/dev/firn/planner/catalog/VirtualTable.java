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
            REFRESH_START_TIME:time REFRESH_END_TIME:time COMPLETION_TARGET:time QUALIFIED_NAME
            LAST_COMPLETED_DEPENDENCY:object STATISTICS:object REFRESH_ACTION REINIT_REASON REFRESH_TRIGGER
            TARGET_LAG_SEC:number GRAPH_HISTORY_VALID_FROM:ntz INPUTS_WITH_CHANGED_DATA:array TABLE_NAME REFRESH_MODE
            REFRESH_REASON
            SCHEDULING_STATE ROWS_INSERTED:number ROWS_DELETED:number BATCHES_FROM_INBOX:number
            BATCHES_FROM_VERSIONS:number FILES_READ:number ROWS_READ:number BYTES_WRITTEN:number WAREHOUSE_NAME
            LAG_BEFORE_SEC:seconds LAG_AFTER_SEC:seconds ID SCHEMA_ID DATABASE_ID"""),
    DYNAMIC_TABLES("NAME REFRESH_DATA_TIMESTAMP_START:time RESULT_LIMIT:number INCLUDE_CONNECTED:boolean", """
            NAME SCHEMA_NAME DATABASE_NAME QUALIFIED_NAME TARGET_LAG_SEC:number TARGET_LAG_TYPE SCHEDULING_STATE:object
            MEAN_LAG_SEC:seconds MAXIMUM_LAG_SEC:seconds TIME_ABOVE_TARGET_LAG_SEC:seconds
            TIME_WITHIN_TARGET_LAG_RATIO:decimal LATEST_DATA_TIMESTAMP:time LAST_COMPLETED_REFRESH_STATE
            LAST_COMPLETED_REFRESH_STATE_CODE LAST_COMPLETED_REFRESH_STATE_MESSAGE EXECUTING_REFRESH_QUERY_ID
            RECOMMENDATIONS:object TABLE_NAME TABLE_SCHEMA TABLE_CATALOG TARGET_LAG DATA_TIMESTAMP:time REFRESH_MODE STATE
            LAST_REFRESH:time SCHEDULED_TIME:time LAG_SEC:seconds WAREHOUSE ROW_COUNT:number BYTES:number ID"""),
    DYNAMIC_TABLE_GRAPH_HISTORY("AS_OF:time HISTORY_START:time HISTORY_END:time", """
            NAME SCHEMA_NAME DATABASE_NAME QUALIFIED_NAME INPUTS:array TARGET_LAG_TYPE TARGET_LAG_SEC:number QUERY_TEXT
            VALID_FROM:time VALID_TO:time SCHEDULING_STATE:object ALTER_TRIGGER:array MEAN_LAG_SEC:seconds
            MAXIMUM_LAG_SEC:seconds WAREHOUSE ID"""),
    DYNAMIC_TABLE_METERING_HISTORY("DATE_RANGE_START:time DATE_RANGE_END:time NAME", """
            START_TIME:time END_TIME:time QUALIFIED_NAME WAREHOUSE_NAME REFRESHES:number BUSY_SEC:seconds
            CREDITS_ATTRIBUTED_COMPUTE:decimal CREDITS_IDLE:decimal CREDITS_USED:decimal ID WAREHOUSE_ID"""),
    WAREHOUSE_METERING_HISTORY("DATE_RANGE_START:time DATE_RANGE_END:time WAREHOUSE_NAME", """
            START_TIME:time END_TIME:time WAREHOUSE_ID WAREHOUSE_NAME CREDITS_USED:decimal CREDITS_USED_COMPUTE:decimal
            CREDITS_USED_CLOUD_SERVICES:decimal CREDITS_ATTRIBUTED_COMPUTE_QUERIES:decimal"""),
    QUERY_HISTORY(Queries.RANGE, Queries.COLUMNS),
    QUERY_HISTORY_BY_SESSION("SESSION_ID:number " + Queries.RANGE, Queries.COLUMNS),
    QUERY_HISTORY_BY_USER("USER_NAME " + Queries.RANGE, Queries.COLUMNS),
    QUERY_HISTORY_BY_WAREHOUSE("WAREHOUSE_NAME " + Queries.RANGE, Queries.COLUMNS),
    COPY_HISTORY("TABLE_NAME START_TIME:time END_TIME:time", """
            FILE_NAME STAGE_LOCATION LAST_LOAD_TIME:time ROW_COUNT:number ROW_PARSED:number FILE_SIZE:number
            FIRST_ERROR_MESSAGE FIRST_ERROR_LINE_NUMBER:number FIRST_ERROR_CHARACTER_POS:number FIRST_ERROR_COLUMN_NAME
            ERROR_COUNT:number ERROR_LIMIT:number STATUS TABLE_CATALOG_NAME TABLE_SCHEMA_NAME TABLE_NAME
            PIPE_CATALOG_NAME PIPE_SCHEMA_NAME PIPE_NAME PIPE_RECEIVED_TIME:time QUERY_ID"""),
    INFER_SCHEMA(
            "LOCATION FILE_FORMAT FILES:array IGNORE_CASE:boolean MAX_FILE_COUNT:number MAX_RECORDS_PER_FILE:number",
            "COLUMN_NAME TYPE NULLABLE:boolean EXPRESSION FILENAMES ORDER_ID:number"),
    TASK_HISTORY("""
            SCHEDULED_TIME_RANGE_START:time SCHEDULED_TIME_RANGE_END:time RESULT_LIMIT:number TASK_NAME DATABASE_NAME
            SCHEMA_NAME ERROR_ONLY:boolean ROOT_TASK_ID""", """
            QUERY_ID NAME DATABASE_NAME SCHEMA_NAME QUERY_TEXT CONDITION_TEXT STATE ERROR_CODE ERROR_MESSAGE
            SCHEDULED_TIME:time QUERY_START_TIME:time NEXT_SCHEDULED_TIME:time COMPLETED_TIME:time ROOT_TASK_ID
            GRAPH_VERSION:number RUN_ID:number RETURN_VALUE SCHEDULED_FROM ATTEMPT_NUMBER:number GRAPH_RUN_GROUP_ID"""),
    TASK_DEPENDENTS("TASK_NAME RECURSIVE:boolean", """
            CREATED_ON:time NAME DATABASE_NAME SCHEMA_NAME OWNER COMMENT WAREHOUSE SCHEDULE PREDECESSORS:array STATE
            DEFINITION CONDITION"""),
    ALERT_HISTORY("SCHEDULED_TIME_RANGE_START:time SCHEDULED_TIME_RANGE_END:time RESULT_LIMIT:number ALERT_NAME", """
            NAME DATABASE_NAME SCHEMA_NAME CONDITION CONDITION_QUERY_ID ACTION ACTION_QUERY_ID STATE SQL_ERROR_CODE
            SQL_ERROR_MESSAGE SCHEDULED_TIME:time COMPLETED_TIME:time SCHEDULED_FROM"""),
    DATABASES("", "DATABASE_NAME DATABASE_OWNER IS_TRANSIENT COMMENT CREATED:time RETENTION_TIME:number TYPE"),
    SCHEMATA("", """
            CATALOG_NAME SCHEMA_NAME SCHEMA_OWNER IS_TRANSIENT IS_MANAGED_ACCESS RETENTION_TIME:number CREATED:time
            COMMENT"""),
    TABLES("", """
            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_OWNER TABLE_TYPE IS_TRANSIENT CLUSTERING_KEY ROW_COUNT:number
            BYTES:number RETENTION_TIME:number IS_INSERTABLE_INTO CREATED:time LAST_ALTERED:time COMMENT IS_TEMPORARY
            IS_ICEBERG IS_DYNAMIC"""),
    VIEWS("", """
            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_OWNER VIEW_DEFINITION CHECK_OPTION IS_UPDATABLE INSERTABLE_INTO
            IS_SECURE CREATED:time COMMENT TABLE_TYPE TEXT REFRESHED_ON:time LAST_ALTERED:time"""),
    COLUMNS("", """
            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME ORDINAL_POSITION:number COLUMN_DEFAULT IS_NULLABLE
            DATA_TYPE CHARACTER_MAXIMUM_LENGTH:number CHARACTER_OCTET_LENGTH:number NUMERIC_PRECISION:number
            NUMERIC_PRECISION_RADIX:number NUMERIC_SCALE:number DATETIME_PRECISION:number IS_IDENTITY
            IDENTITY_START:number IDENTITY_INCREMENT:number COMMENT"""),
    TABLE_CONSTRAINTS("", """
            CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME TABLE_CATALOG TABLE_SCHEMA TABLE_NAME CONSTRAINT_TYPE
            ENFORCED CREATED:time"""),
    SEQUENCES("", """
            SEQUENCE_CATALOG SEQUENCE_SCHEMA SEQUENCE_NAME SEQUENCE_OWNER CREATED:time COMMENT DATA_TYPE START_VALUE
            NEXT_VALUE INCREMENT"""),
    FUNCTIONS("", """
            FUNCTION_CATALOG FUNCTION_SCHEMA FUNCTION_NAME FUNCTION_OWNER CREATED:time COMMENT ARGUMENT_SIGNATURE
            DATA_TYPE FUNCTION_LANGUAGE FUNCTION_DEFINITION"""),
    PROCEDURES("", """
            PROCEDURE_CATALOG PROCEDURE_SCHEMA PROCEDURE_NAME PROCEDURE_OWNER CREATED:time COMMENT ARGUMENT_SIGNATURE
            DATA_TYPE PROCEDURE_LANGUAGE PROCEDURE_DEFINITION"""),
    STAGES("", "STAGE_CATALOG STAGE_SCHEMA STAGE_NAME STAGE_OWNER CREATED:time COMMENT STAGE_URL STAGE_TYPE"),
    FILE_FORMATS("", """
            FILE_FORMAT_CATALOG FILE_FORMAT_SCHEMA FILE_FORMAT_NAME FILE_FORMAT_OWNER CREATED:time COMMENT
            FILE_FORMAT_TYPE""");

    /** A text argument that the binder adds for a view of INFORMATION_SCHEMA: the name of the view's database. */
    public static final String DATABASE_ARGUMENT = "DATABASE";

    /** The role that reads it, where that is not the session's. */
    public static final String ROLE_ARGUMENT = "READER";

    /** An argument that the binder adds for a view of ACCOUNT_USAGE, to which a function's defaults do not apply. */
    public static final String ACCOUNT_USAGE_ARGUMENT = "ACCOUNT_USAGE";

    private static final class Queries {
        static final String RANGE = "END_TIME_RANGE_START:time END_TIME_RANGE_END:time RESULT_LIMIT:number";
        static final String COLUMNS = """
                QUERY_ID QUERY_TEXT DATABASE_NAME SCHEMA_NAME QUERY_TYPE SESSION_ID:number USER_NAME ROLE_NAME
                WAREHOUSE_ID WAREHOUSE_NAME WAREHOUSE_SIZE WAREHOUSE_TYPE CLUSTER_NUMBER:number QUERY_TAG
                EXECUTION_STATUS ERROR_CODE ERROR_MESSAGE START_TIME:time END_TIME:time TOTAL_ELAPSED_TIME:number
                BYTES_SCANNED:number BYTES_WRITTEN:number ROWS_PRODUCED:number ROWS_INSERTED:number ROWS_UPDATED:number
                ROWS_DELETED:number PARTITIONS_SCANNED:number PARTITIONS_TOTAL:number
                BYTES_SPILLED_TO_LOCAL_STORAGE:number COMPILATION_TIME:number EXECUTION_TIME:number
                QUEUED_PROVISIONING_TIME:number QUEUED_OVERLOAD_TIME:number TRANSACTION_BLOCKED_TIME:number
                CREDITS_USED_CLOUD_SERVICES:decimal TRANSACTION_ID""";
    }

    private static final Pattern DECLARED = Pattern.compile("([^\\s:]+)(?::(\\w+))?");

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
        return named(name).filter(table -> table.parameters.isEmpty() || table == DYNAMIC_TABLES);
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

    /** Reads blank-separated names, each text unless it ends in a colon and a word that {@link #type} knows. */
    public static List<Field> fields(String declaration) {
        List<Field> fields = new ArrayList<>();
        Matcher word = DECLARED.matcher(declaration);
        while (word.find()) {
            fields.add(Field.of(fields.size() + 1, word.group(1), type(String.valueOf(word.group(2)))));
        }
        return List.copyOf(fields);
    }

    private static SqlType type(String word) {
        return switch (word) {
            case "number" -> SqlType.INTEGER;
            case "seconds" -> SqlType.number(SqlType.MAX_DIGITS, 3);
            case "decimal" -> SqlType.number(SqlType.MAX_DIGITS, 9);
            case "ntz" -> SqlType.TIMESTAMP_NTZ;
            case "array" -> SqlType.ARRAY;
            case "boolean" -> SqlType.BOOLEAN;
            case "time" -> SqlType.TIMESTAMP_LTZ;
            case "object" -> SqlType.OBJECT;
            default -> SqlType.TEXT;
        };
    }
}

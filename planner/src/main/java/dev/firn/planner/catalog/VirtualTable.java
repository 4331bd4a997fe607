package dev.firn.planner.catalog;

import com.google.common.base.Suppliers;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A monitoring function, with its parameters, or a metadata view. The binder scans it as a {@code Source.Virtual} with
 * the constant's name, and the runtime supplies the columns and the rows.
 */
public enum VirtualTable {
    DYNAMIC_TABLE_REFRESH_HISTORY(
            time("DATA_TIMESTAMP_START"),
            time("DATA_TIMESTAMP_END"),
            integer("RESULT_LIMIT"),
            text("NAME"),
            text("NAME_PREFIX"),
            flag("ERROR_ONLY"),
            time("DATE_RANGE_START"),
            time("DATE_RANGE_END")),
    DYNAMIC_TABLES(
            text("NAME"), time("REFRESH_DATA_TIMESTAMP_START"), integer("RESULT_LIMIT"), flag("INCLUDE_CONNECTED")),
    DYNAMIC_TABLE_GRAPH_HISTORY(time("AS_OF"), time("HISTORY_START"), time("HISTORY_END")),
    DYNAMIC_TABLE_METERING_HISTORY(time("DATE_RANGE_START"), time("DATE_RANGE_END"), text("NAME")),
    WAREHOUSE_METERING_HISTORY(time("DATE_RANGE_START"), time("DATE_RANGE_END"), text("WAREHOUSE_NAME")),
    QUERY_HISTORY(time("END_TIME_RANGE_START"), time("END_TIME_RANGE_END"), integer("RESULT_LIMIT")),
    QUERY_HISTORY_BY_SESSION(
            integer("SESSION_ID"), time("END_TIME_RANGE_START"), time("END_TIME_RANGE_END"), integer("RESULT_LIMIT")),
    QUERY_HISTORY_BY_USER(
            text("USER_NAME"), time("END_TIME_RANGE_START"), time("END_TIME_RANGE_END"), integer("RESULT_LIMIT")),
    QUERY_HISTORY_BY_WAREHOUSE(
            text("WAREHOUSE_NAME"), time("END_TIME_RANGE_START"), time("END_TIME_RANGE_END"), integer("RESULT_LIMIT")),
    KEY_INDEXES(text("TABLE_NAME")),
    COPY_HISTORY(text("TABLE_NAME"), time("START_TIME"), time("END_TIME")),
    INFER_SCHEMA(
            text("LOCATION"),
            text("FILE_FORMAT"),
            new Parameter("FILES", SqlType.ARRAY),
            flag("IGNORE_CASE"),
            integer("MAX_FILE_COUNT"),
            integer("MAX_RECORDS_PER_FILE")),
    TASK_HISTORY(
            time("SCHEDULED_TIME_RANGE_START"),
            time("SCHEDULED_TIME_RANGE_END"),
            integer("RESULT_LIMIT"),
            text("TASK_NAME"),
            text("DATABASE_NAME"),
            text("SCHEMA_NAME"),
            flag("ERROR_ONLY"),
            text("ROOT_TASK_ID")),
    TASK_DEPENDENTS(text("TASK_NAME"), flag("RECURSIVE")),
    ALERT_HISTORY(
            time("SCHEDULED_TIME_RANGE_START"),
            time("SCHEDULED_TIME_RANGE_END"),
            integer("RESULT_LIMIT"),
            text("ALERT_NAME")),
    DATABASES,
    SCHEMATA,
    TABLES,
    VIEWS,
    COLUMNS,
    TABLE_CONSTRAINTS,
    SEQUENCES,
    FUNCTIONS,
    PROCEDURES,
    STAGES,
    FILE_FORMATS;

    /** A text argument that the binder adds for a view of INFORMATION_SCHEMA: the name of the view's database. */
    public static final String DATABASE_ARGUMENT = "DATABASE";

    /** The role that reads it, where that is not the session's. */
    public static final String ROLE_ARGUMENT = "READER";

    /** An argument that the binder adds for a view of ACCOUNT_USAGE, to which a function's defaults do not apply. */
    public static final String ACCOUNT_USAGE_ARGUMENT = "ACCOUNT_USAGE";

    /**
     * The columns of each table, which the runtime declares together with their values. It is found as a service, because
     * a stored view may read these tables, and is bound where there is no session to ask.
     */
    public interface ColumnSource {
        List<Field> columns(VirtualTable table);
    }

    private record Parameter(String name, SqlType type) {}

    private static final Supplier<ColumnSource> COLUMN_SOURCE =
            Suppliers.memoize(() -> ServiceLoader.load(ColumnSource.class, VirtualTable.class.getClassLoader())
                    .findFirst()
                    .orElseThrow());

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable, and so are its fields.
    private final List<Field> parameters;

    VirtualTable(Parameter... given) {
        parameters = Lists.generate(given.length, i -> Field.of(i + 1, given[i].name(), given[i].type()));
    }

    private static Parameter text(String name) {
        return new Parameter(name, SqlType.TEXT);
    }

    private static Parameter time(String name) {
        return new Parameter(name, SqlType.TIMESTAMP_LTZ);
    }

    private static Parameter integer(String name) {
        return new Parameter(name, SqlType.INTEGER);
    }

    private static Parameter flag(String name) {
        return new Parameter(name, SqlType.BOOLEAN);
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
        return parameters;
    }

    public List<Field> columns() {
        return COLUMN_SOURCE.get().columns(this);
    }
}

package dev.firn.planner.error;

/** The kinds of failure, with Snowflake's number where it has one. Firn's own numbers start at 900000. */
public enum ErrorCode {
    SYNTAX("001003", "42000"),
    EMPTY_STATEMENT("000900", "42000"),
    STATEMENT_COUNT("000008", "0A000"),
    INVALID_IDENTIFIER("000904", "42000"),
    AMBIGUOUS_NAME("002028", "42601"),
    UNKNOWN_FUNCTION("002140", "42601"),
    INVALID_ARGUMENTS("001044", "42P13"),
    TYPE_MISMATCH("002023", "22000"),
    INVALID_GROUPING("000979", "42601"),
    /** Well-formed SQL that breaks a rule with no code of its own. */
    INVALID_STATEMENT("001007", "22023"),
    INVALID_OPTION("001008", "22023"),
    /** Bind parameters that do not match their values, or stand where none can. */
    BINDING("002049", "42601"),
    UNSUPPORTED("000002", "0A000"),
    NOT_FOUND("002003", "42S02"),
    /** SHOW was asked to look in a database or schema that does not exist. dbt goes by the number. */
    NOTHING_TO_LIST("002043", "02000"),
    ALREADY_EXISTS("002002", "42710"),
    WRONG_OBJECT_TYPE("002203", "42601"),
    DUPLICATE_NAME("002008", "42601"),
    NO_CURRENT_OBJECT("090105", "22000"),
    NO_WAREHOUSE("000606", "57P03"),
    INSUFFICIENT_PRIVILEGES("003001", "42501"),
    LOGIN_FAILED("390100", "08004"),

    DIVISION_BY_ZERO("100051", "22012"),
    INVALID_NUMBER("100038", "22018"),
    NUMBER_OUT_OF_RANGE("100046", "22003"),
    INVALID_DATE_TIME("100035", "22007"),
    INVALID_JSON("100069", "22P02"),
    /** A value that a conversion or function cannot take, with no code of its own. */
    INVALID_VALUE("100071", "22000"),
    TEXT_TOO_LONG("100078", "22000"),
    NULL_NOT_ALLOWED("100072", "22000"),
    SUBQUERY_ROWS("090150", "22000"),
    DUPLICATE_MATCH("100090", "42P18"),
    BAD_FILE("100080", "22000"),

    /** A block's own exception, which no handler took. */
    RAISED("900020", "P0001"),
    RUN_SKIPPED("040003", "55000"),
    TASK_NOT_SUSPENDED("091421", "22000"),
    WEBHOOK_FORBIDDEN("900021", "42501"),
    WEBHOOK_FAILED("900022", "58000"),
    TRANSACTION_SCOPE("090232", "25000"),

    NOT_INCREMENTAL("002711", "0A000"),
    NOT_INITIALIZED("002741", "55000"),
    REFRESH_IN_TRANSACTION("002743", "0A000"),
    UPSTREAM_FAILED("002753", "55000"),
    WAREHOUSE_MISSING("002725", "55000"),
    HISTORY_EXPIRED("002841", "55000"),
    STALE_STREAM("091111", "55000"),
    ROW_ID_CHECK("002781", "XX000"),
    CANCELLED("000604", "57014"),
    TIMEOUT("000630", "57014"),
    LOCK_TIMEOUT("000625", "57014"),

    LOGIN_LOCKED("390102", "08004"),
    SESSION_GONE("390111", "08003"),
    TOKEN_EXPIRED("390112", "08001"),
    /** A request that breaks the client protocol. */
    BAD_REQUEST("900025", "08P01"),
    FORBIDDEN_FOLDER("900024", "42501"),
    CYCLE("900001", "42P19"),
    LIMIT_EXCEEDED("900002", "54000"),
    OUT_OF_RESOURCES("900003", "53000"),
    STORAGE("900004", "58030"),
    /** Stored bytes are missing, or are not those that were written. */
    DAMAGED("900030", "XX001"),
    DATA_FOLDER_IN_USE("900005", "55006"),
    /** Lost a race or a lease, and changed nothing: running the statement again is safe. */
    CONFLICT("900006", "40001"),
    /** A commit was refused because an earlier one had its retry key. The statement takes that for success. */
    ALREADY_APPLIED("900023", "40003"),
    UNAVAILABLE("900007", "08006"),
    /** Work that was refused or ended because its connection or appender closed. */
    CLOSED("900008", "08003"),
    INTERNAL("000603", "XX000");

    private final String number;
    private final String sqlState;

    ErrorCode(String number, String sqlState) {
        this.number = number;
        this.sqlState = sqlState;
    }

    public String number() {
        return number;
    }

    public String sqlState() {
        return sqlState;
    }

    /** Whether the values in some row caused the failure, as opposed to the query or the machine. */
    public boolean causedByData() {
        return sqlState.startsWith("22");
    }
}

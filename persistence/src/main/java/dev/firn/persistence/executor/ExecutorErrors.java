package dev.firn.persistence.executor;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Width;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns DuckDB's errors into Firn's. The driver gives no error codes, so they are told apart by their text, and
 * ExecutorErrorsTest provokes each text that is matched here. The text names generated SQL, so only the log shows it.
 */
final class ExecutorErrors {
    private static final Logger LOG = LoggerFactory.getLogger(ExecutorErrors.class);
    private static final Pattern RAISED =
            Pattern.compile(Pattern.quote(Sql.RAISED) + "([A-Z_]+)\\|(.*?)(\n\nLINE \\d+:.*)?$", Pattern.DOTALL);
    private static final Pattern KIND = Pattern.compile(
            "(Out of Memory|Out of Range|Conversion|INTERRUPT|IO|Permission|Not implemented|Binder|Parser|INTERNAL|FATAL) Error");
    private static final Pattern TOO_DEEP = Pattern.compile("Error: Max expression depth limit");
    private static final Pattern OVERFLOW = Pattern.compile("(?i)overflow|out of range for|DECIMAL|INT64|INT128");
    /** DuckDB calls a damaged file invalid input, as it does a bad value. */
    private static final Pattern DAMAGED_TABLE_FILE =
            Pattern.compile("Invalid Input Error: .*/\\d+-[0-9a-f]{16}-[\\d-]+\\.parquet");

    private static final int LOGGED_SQL = 20_000;

    private ExecutorErrors() {}

    /** The work failed with 64-bit numbers, perhaps only because one overflowed. */
    static final class TooNarrow extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooNarrow(SQLException cause) {
            super(cause);
        }
    }

    /** Small work that is about to scan more than one thread should. */
    static final class TooSmall extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** A streamed query failed before its first rows. The driver loses the reason, so the query must run again. */
    static final class ReasonLost extends RuntimeException {
        private static final long serialVersionUID = 1L;

        ReasonLost(SQLException cause) {
            super(cause);
        }
    }

    /** @param plan the one that the SQL was most likely printed from */
    static RuntimeException translate(SQLException error, String sql, Width width, Plan plan) {
        String text = String.valueOf(error.getMessage());
        if (text.equals("Invalid Input Error: Invalid result set")) {
            return new ReasonLost(error);
        }
        int nanos = text.indexOf(Nanos.NEEDED);
        if (nanos >= 0
                && !text.substring(0, nanos).contains("'")
                && !RAISED.matcher(text.substring(0, nanos)).find()) {
            return new Nanos.Needed();
        }
        Matcher raised = RAISED.matcher(text);
        // An error of another kind quotes the SQL, in which the marker stands inside a literal.
        if (raised.find() && !text.substring(0, raised.start()).contains("'")) {
            return SqlException.causedBy(error, ErrorCode.valueOf(raised.group(1)), raised.group(2));
        }
        if (text.contains("More than one row returned by a subquery")) {
            return SqlException.causedBy(
                    error, ErrorCode.SUBQUERY_ROWS, "Single-row subquery returns more than one row.");
        }
        Matcher kind = KIND.matcher(DAMAGED_TABLE_FILE.matcher(text).find() ? "IO Error" : text);
        return switch (kind.find() ? kind.group(1) : text.contains("Invalid Input Error") ? "Conversion" : "") {
            case "INTERRUPT" -> SqlException.causedBy(error, ErrorCode.CANCELLED, "The statement was cancelled.");
            case "Out of Memory" -> outOfMemory(error, sql);
            case "IO", "Permission" ->
                logged(
                        error,
                        sql,
                        ErrorCode.STORAGE,
                        "A data file could not be read or written. Check the data folder and its free space; the log names the file.");
            case "Out of Range", "Conversion" ->
                width.hasWideNumbers() ? badValue(error, text, plan) : new TooNarrow(error);
            case "Not implemented" ->
                logged(
                        error,
                        sql,
                        ErrorCode.UNSUPPORTED,
                        "This combination of constructs is not supported. Try writing the correlated subquery or lateral join as a plain join.");
            case "Parser", "Binder" -> TOO_DEEP.matcher(text).find() ? tooDeep(error) : internal(error, sql);
            default -> internal(error, sql);
        };
    }

    /** Whether an expression failed on some row in the executor. */
    static boolean isOfValue(SqlException failure) {
        return failure.getCause() instanceof SQLException
                && (failure.code().causedByData()
                        || failure.code() == ErrorCode.LIMIT_EXCEEDED
                        || failure.code() == ErrorCode.SUBQUERY_ROWS);
    }

    /** Whether the error already says all it can, so that a careful run would not improve its message. */
    static boolean wasRaised(SqlException failure) {
        return !failure.code().causedByData()
                || String.valueOf(failure.getCause())
                        .contains(Sql.RAISED + failure.code().name());
    }

    /** After these, DuckDB refuses all further work on the instance. */
    static boolean isFatal(@Nullable Throwable error) {
        return error instanceof SQLException
                && String.valueOf(error.getMessage()).matches("(?s).*(INTERNAL|FATAL) Error.*");
    }

    /** A careful run has named every scalar function's error, so what is left is an aggregate's. */
    private static SqlException badValue(SQLException error, String text, Plan plan) {
        LOG.debug("A value failed in the executor", error);
        List<Expr.Aggregate> suspects = Lists.filter(
                Plans.aggregates(plan),
                call -> call.function() == BasicAggregation.SUM || !(call.function() instanceof BasicAggregation));
        String place = suspects.isEmpty()
                ? ""
                : Template.place(
                        suspects.stream()
                                .map(call -> call.function().name())
                                .distinct()
                                .collect(Collectors.joining(" or ")),
                        Lists.map(Exprs.columns(suspects), Column::name));
        return OVERFLOW.matcher(text.lines().findFirst().orElse("")).find()
                ? SqlException.causedBy(
                        error,
                        ErrorCode.NUMBER_OUT_OF_RANGE,
                        "Numeric value is out of range" + place
                                + ": a NUMBER holds at most 38 digits. Cast to FLOAT or to a smaller scale.")
                : SqlException.causedBy(
                        error,
                        ErrorCode.INVALID_VALUE,
                        "A function was given a value outside the range that it accepts" + place
                                + ". Check its arguments.");
    }

    /** Logged at debug level only, since small work is tried again as large. */
    private static SqlException outOfMemory(SQLException error, String sql) {
        LOG.debug("The executor ran out of memory on: {}", sql, error);
        return SqlException.causedBy(
                error,
                ErrorCode.OUT_OF_RESOURCES,
                "The statement ran out of memory or of room to spill. Raise firn.executor.memory-mb, or free some disk.");
    }

    private static SqlException tooDeep(SQLException error) {
        return SqlException.causedBy(
                error,
                ErrorCode.LIMIT_EXCEEDED,
                "The statement is nested too deeply to run. Split it, keeping a part in a table.");
    }

    private static SqlException internal(SQLException error, String sql) {
        return logged(
                error,
                sql,
                ErrorCode.INTERNAL,
                "The statement met a fault in Firn and changed nothing. The log has the details; please report them.");
    }

    private static SqlException logged(SQLException error, String sql, ErrorCode code, String message) {
        LOG.error("The executor failed on: {}", sql.substring(0, Math.min(sql.length(), LOGGED_SQL)), error);
        return SqlException.causedBy(error, code, message);
    }
}

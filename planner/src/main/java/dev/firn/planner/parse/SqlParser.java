package dev.firn.planner.parse;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Statement;
import java.util.Optional;

/** Parses Snowflake's SQL. Every failure is a {@link SqlException} with a place. Safe for use by many threads. */
public final class SqlParser {
    /** The most characters in a statement. */
    public static final int MAX_LENGTH = 16 * 1024 * 1024;

    private SqlParser() {}

    /** The text of the session's variables by upper-case name, for IDENTIFIER() and for options. */
    public interface Variables {
        Variables NONE = name -> Optional.empty();

        Optional<String> text(String name);
    }

    /** One statement, with or without its semicolon. */
    public static Statement statement(SqlText text, Variables variables) {
        throw new SqlException(ErrorCode.UNSUPPORTED, "There is no grammar.");
    }

    public static Statement statement(String sql) {
        return statement(SqlText.of(sql), Variables.NONE);
    }

    public static Query query(String sql) {
        throw new SqlException(ErrorCode.UNSUPPORTED, "There is no grammar.");
    }

    public static Expression expression(String sql) {
        throw new SqlException(ErrorCode.UNSUPPORTED, "There is no grammar.");
    }

    /** A name that was given as a string, as to GET_DDL. */
    public static Name name(String text) {
        throw new SqlException(ErrorCode.UNSUPPORTED, "There is no grammar.");
    }
}

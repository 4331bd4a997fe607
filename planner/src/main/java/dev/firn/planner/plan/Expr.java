package dev.firn.planner.plan;

import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A typed expression. Two expressions are equal when they compute the same thing from the same columns. */
public sealed interface Expr
        permits Column, Expr.Literal, Expr.Call, Expr.Now, Expr.Subquery, Expr.Aggregate, Expr.Windowed {
    Literal TRUE = new Literal(true, SqlType.BOOLEAN);
    Literal FALSE = new Literal(false, SqlType.BOOLEAN);

    SqlType type();

    /** A constant, of the Java class that {@link SqlType.Kind} names. */
    record Literal(@Nullable Object value, SqlType type) implements Expr {
        public static Literal nullOf(SqlType type) {
            return new Literal(null, type);
        }

        public static Literal count(long value) {
            return new Literal(BigDecimal.valueOf(value), SqlType.COUNT);
        }

        public static Literal text(String value) {
            return new Literal(value, SqlType.TEXT);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Literal that && type.equals(that.type) && Objects.deepEquals(value, that.value);
        }

        @Override
        public int hashCode() {
            return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
        }
    }

    record Call(Operation operation, List<Expr> args, SqlType type) implements Expr {}

    /** The clock: a statement's start or a refresh's data timestamp. {@link Plans#at} fixes it before printing. */
    enum Now implements Expr {
        /** CURRENT_TIMESTAMP. Every other clock function is an expression over it. */
        INSTANT;

        @Override
        public SqlType type() {
            return SqlType.TIMESTAMP_LTZ;
        }
    }

    /**
     * A query inside an expression. It is correlated where it names columns of the queries around it.
     *
     * @param test for ANY, the condition between outer values and the query's columns: {@code x IN (q)} has
     *     {@code x = q.c}, and {@code x < ALL (q)} is the negation of ANY with {@code x >= q.c}. Otherwise TRUE
     */
    record Subquery(Kind kind, Plan query, Expr test) implements Expr {
        public enum Kind {
            /** The one column of the one row: NULL without a row, an error with two. */
            SCALAR,
            EXISTS,
            /** TRUE if the test is true of some row, else NULL if it is NULL of some row, else FALSE. */
            ANY
        }

        @Override
        public SqlType type() {
            return kind == Kind.SCALAR ? query.columns().get(0).type() : SqlType.BOOLEAN;
        }
    }

    /** Stands only as a whole call of a {@link Plan.Aggregate}, or inside a {@link Windowed}. */
    record Aggregate(Aggregation function, List<Expr> args, boolean distinct, List<SortKey> order, SqlType type)
            implements Expr {}

    /** Stands only as a whole call of a {@link Plan.Window}. Without a frame, the SQL standard's default applies. */
    record Windowed(
            Aggregate call,
            List<Expr> partition,
            List<SortKey> order,
            @Nullable Frame frame) implements Expr {
        public static Windowed rowNumber(List<? extends Expr> partition, List<SortKey> order) {
            return new Windowed(BasicAggregation.ROW_NUMBER.of(SqlType.COUNT), List.copyOf(partition), order, null);
        }

        @Override
        public SqlType type() {
            return call.type();
        }
    }
}

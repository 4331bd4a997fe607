package dev.firn.planner.function;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators. AND, OR, NOT and IS NULL are {@link Logic} calls over {@link #condition}s. */
public final class Operators {

    private Operators() {}

    /** The symbol is one of {@code + - * / %}. */
    public static Expr arithmetic(Settings settings, String symbol, Expr left, Expr right) {
        throw new UnsupportedOperationException();
    }

    public static Expr negate(Settings settings, Expr value) {
        throw new UnsupportedOperationException();
    }

    /** Unary plus. */
    public static Expr plus(Settings settings, Expr value) {
        throw new UnsupportedOperationException();
    }

    /** Adds or subtracts an interval such as {@code 1 day, 2 hours}. For {@code INTERVAL '1' DAY} pass {@code 1 DAY}. */
    public static Expr addInterval(Settings settings, Expr value, String interval, boolean subtract) {
        throw new UnsupportedOperationException();
    }

    /** A bound of a RANGE frame, given as an interval. */
    public static Frame.Bound intervalBound(Frame.Side side, String interval) {
        throw new UnsupportedOperationException();
    }

    public static Expr concat(Settings settings, Expr left, Expr right) {
        throw new UnsupportedOperationException();
    }

    /** The value as a BOOLEAN. */
    public static Expr condition(Settings settings, Expr value) {
        throw new UnsupportedOperationException();
    }

    /** The comparison is one of EQUAL to GREATER_OR_EQUAL, or SAME. */
    public static Expr compare(Settings settings, Logic comparison, Expr left, Expr right) {
        throw new UnsupportedOperationException();
    }

    public static Expr between(Settings settings, Expr value, Expr low, Expr high) {
        throw new UnsupportedOperationException();
    }

    public static Expr in(Settings settings, Expr value, List<Expr> candidates) {
        throw new UnsupportedOperationException();
    }

    /** LIKE or ILIKE against any or all of the patterns; plain LIKE has one. */
    public static Expr like(
            Settings settings,
            Expr value,
            List<Expr> patterns,
            @Nullable Expr escape,
            boolean ignoreCase,
            boolean all) {
        throw new UnsupportedOperationException();
    }

    /** RLIKE and REGEXP. */
    public static Expr rlike(Settings settings, Expr value, Expr pattern) {
        throw new UnsupportedOperationException();
    }

    /** CASE. With a subject, each of {@code whens} is compared with it; without, each is a condition. */
    public static Expr caseOf(
            Settings settings, @Nullable Expr subject, List<Expr> whens, List<Expr> thens, @Nullable Expr otherwise) {
        throw new UnsupportedOperationException();
    }

    /** {@code value:a.b[0]['c']}: each step is a key as text or an index, constant or not. */
    public static Expr path(Settings settings, Expr value, List<Expr> steps) {
        throw new UnsupportedOperationException();
    }

    /** What to sort, partition or group by in place of the value. It is the value itself except for TIMESTAMP_TZ and the semi-structured types. Where it differs, group by it and read the value with {@link #representative}. */
    public static Expr comparable(Expr value) {
        throw new UnsupportedOperationException();
    }

    /** An aggregate that picks one of a group of values whose {@link #comparable} forms are equal. */
    public static Expr.Aggregate representative(Expr value) {
        throw new UnsupportedOperationException();
    }
}

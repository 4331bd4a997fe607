package dev.firn.planner.function;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.List;

/** The implicit conversions that operators and functions apply to their operands. */
public final class Coercions {
    /** The least scale of a VARIANT that is compared with a NUMBER, which leaves room for a 64-bit id. */
    private static final int VARIANT_SCALE = 18;

    private Coercions() {}

    /** The value as a NUMBER or FLOAT, for arithmetic. */
    public static Expr numeric(Settings settings, Expr value) {
        return switch (value.type().kind()) {
            case NUMBER, FLOAT -> value;
            case NULL -> Expr.Literal.nullOf(SqlType.number(1, 0));
            default -> Casts.implicit(settings, value, SqlType.FLOAT);
        };
    }

    /** The value as a whole number of 64 bits: a count, a position or a length. */
    public static Expr integer(Settings settings, Expr value) {
        SqlType type = value.type();
        boolean whole = type.is(Kind.NUMBER)
                && type.scale() == 0
                && !(value instanceof Expr.Literal)
                && !type.equals(SqlType.COUNT);
        return whole
                ? Template.call(
                        "CAST",
                        width -> width.fitsLong(type) ? "$0" : "CAST($0 AS BIGINT)",
                        (args, count, rows) -> UnitForms.units(args.get(0)).as(count),
                        SqlType.COUNT,
                        List.of(value))
                : Casts.implicit(settings, value, SqlType.COUNT);
    }

    /** The value as text, whatever its length. */
    public static Expr text(Settings settings, Expr value) {
        return value.type().is(Kind.TEXT) ? value : Casts.implicit(settings, value, SqlType.TEXT);
    }

    /** The value as a date, time or timestamp. */
    public static Expr temporal(Settings settings, Expr value) {
        return Types.isTemporal(value.type()) ? value : Casts.implicit(settings, value, SqlType.TIMESTAMP_NTZ);
    }

    /** Text that meets a NUMBER: a constant keeps all its digits. */
    static Expr textAsNumber(Settings settings, Expr text) {
        try {
            return Literals.textOf(text)
                    .<Expr>map(Literals::number)
                    .orElseGet(() -> Casts.implicit(settings, text, Types.TEXT_AS_NUMBER));
        } catch (SqlException e) {
            return Casts.implicit(settings, text, Types.TEXT_AS_NUMBER);
        }
    }

    /** Values converted to their common type. A value that differs from it only in length or precision is not cast. */
    public record Unified(List<Expr> values, SqlType type) {}

    public static Unified unify(Settings settings, List<Expr> given) {
        boolean number = given.stream().anyMatch(value -> value.type().is(Kind.NUMBER));
        List<Expr> values = Lists.map(
                given, value -> number && Literals.textOf(value).isPresent() ? textAsNumber(settings, value) : value);
        SqlType type = Types.common(Lists.map(values, Expr::type));
        // The executor widens an uncast NUMBER to the type of the other values, so one of them must have the common
        // type.
        boolean anchored = !type.is(Kind.NUMBER)
                || values.stream().anyMatch(value -> value.type().equals(type) || !isBare(value, type));
        return new Unified(
                Lists.map(
                        values,
                        value -> anchored && isBare(value, type) ? value : Casts.implicit(settings, value, type)),
                type);
    }

    private static boolean isBare(Expr value, SqlType type) {
        return !(value instanceof Expr.Literal)
                && value.type().kind() == type.kind()
                && value.type().scale() == type.scale();
    }

    /** The values in forms that the executor compares as Snowflake does. Constants give way to the other values. */
    public static List<Expr> comparables(Settings settings, List<Expr> given) {
        boolean scalar = given.stream().anyMatch(value -> Casts.isNumeric(value.type()));
        List<Expr> values = Lists.map(
                given, value -> scalar && value.type().is(Kind.VARIANT) ? unwrap(settings, value, given) : value);
        Unified unified = unify(settings, values);
        SqlType type = values.get(0).type();
        // A constant of the column's own type keeps the comparison in the column's width.
        boolean fit = type.is(Kind.NUMBER)
                && unified.type().is(Kind.NUMBER)
                && type.scale() == unified.type().scale();
        List<Expr> result = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            Expr value = values.get(i);
            boolean bare = isBare(value, unified.type());
            boolean small = fit
                    && Literals.numberOf(value).isPresent()
                    && Types.wholeDigits(value.type()) <= Types.wholeDigits(type);
            result.add(Operators.comparable(
                    bare
                            ? value
                            : small
                                    ? Casts.implicit(settings, value, type)
                                    : unified.values().get(i)));
        }
        return result;
    }

    private static Expr unwrap(Settings settings, Expr variant, List<Expr> others) {
        SqlType other = Types.common(
                others.stream().map(Expr::type).filter(Casts::isNumeric).toList());
        return Casts.implicit(
                settings,
                variant,
                other.is(Kind.NUMBER)
                        ? SqlType.number(SqlType.MAX_DIGITS, Math.max(VARIANT_SCALE, other.scale()))
                        : other);
    }
}

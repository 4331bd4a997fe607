package dev.firn.planner.function.emit;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.JavaForm;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Template} that is written for DuckDB's own TIME and TIMESTAMP. In a width with nanoseconds it sees each time cut
 * to microseconds, and a time that it gives has the last three digits put back where it should keep them.
 */
public final class TimeTemplate {
    private TimeTemplate() {}

    /** For SQL whose result does not depend on the last three digits of any time, such as YEAR or DATE_TRUNC. */
    public static Expr cutting(String name, String sql, @Nullable JavaForm form, SqlType type, Expr... args) {
        return cutting(name, sql, form, type, List.of(args));
    }

    public static Expr cutting(String name, String sql, @Nullable JavaForm form, SqlType type, List<Expr> args) {
        List<SqlType> types = Lists.map(args, Expr::type);
        return Template.call(name, width -> cutting(sql, type, types, width), form, type, args);
    }

    /** For SQL that moves the first argument by whole microseconds, as a change of zone does. */
    public static Expr moving(String name, String sql, JavaForm form, SqlType type, Expr... args) {
        List<SqlType> types = Lists.map(List.of(args), Expr::type);
        return Template.call(name, width -> moving(sql, type, types, width), form, type, List.of(args));
    }

    /** The same two as text, to be part of a larger template over the same arguments. */
    public static String cutting(String sql, SqlType type, List<SqlType> args, Width width) {
        return withNanos(sql, "0", type, args, width);
    }

    public static String moving(String sql, SqlType type, List<SqlType> args, Width width) {
        boolean keeps = width.hasNanos() && args.get(0).holdsTimeOfDay();
        return withNanos(sql, keeps ? Nanos.nanos("$0", args.get(0), width) : "0", type, args, width);
    }

    /** Adds the last three digits of the result, whose template sees times as the width holds them. */
    public static String withNanos(String sql, String nanos, SqlType type, List<SqlType> args, Width width) {
        String micros = width.hasNanos() ? overMicros(sql, type, args, width) : sql;
        return type.holdsTimeOfDay() ? Nanos.join(micros, nanos, type, width) : micros;
    }

    private static String overMicros(String sql, SqlType type, List<SqlType> args, Width width) {
        return Template.MARK.matcher(sql).replaceAll(found -> {
            String mark = Objects.requireNonNullElse(found.group(1), "");
            SqlType arg = !mark.isEmpty() && Character.isDigit(mark.charAt(0))
                    ? args.get(Integer.parseInt(mark))
                    : SqlType.NULL;
            return Matcher.quoteReplacement(
                    mark.equals("T")
                            ? width.withoutNanos().physical(type)
                            : arg.holdsTimeOfDay() ? Nanos.micros(found.group(), arg, width) : found.group());
        });
    }
}

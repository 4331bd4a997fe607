package dev.firn.planner.function;

import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.function.emit.ZoneShift;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.Tag;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.type.Width;
import java.math.BigInteger;
import java.util.List;

/**
 * The casts that DuckDB does itself, as {@link Template}s. Each answers only where it surely agrees with
 * {@link Conversions}, and leaves the other values, and so every error, to the kernel.
 */
record NativeCasts(Settings settings, SqlType from, SqlType to, Width width, String kernel, boolean lenient) {
    private static final int LONG_DIGITS = 18;
    private static final String PLAIN_NUMBER = "-?\\d+(\\.\\d+)?";
    static final String PLAIN_FLOAT = PLAIN_NUMBER + "([eE][+-]?\\d\\d?)?";
    private static final String ISO_DATE = "[1-9]\\d{3}-\\d\\d-\\d\\d";
    private static final String ISO_TIME = "([01]\\d|2[0-3]):\\d\\d:\\d\\d";

    /** The seventh to ninth fraction digits in text, which DuckDB's own cast cuts off. */
    private static final String NANOS_IN_TEXT =
            "CAST(rpad(regexp_extract($0, '\\.\\d{6}(\\d+)', 1), 3, '0') AS BIGINT)";

    String sql() {
        if (from.kind() == to.kind()
                && !to.is(Kind.NUMBER)
                && to.precision()
                        >= Math.min(from.precision(), to.holdsTimeOfDay() ? heldDigits() : Integer.MAX_VALUE)) {
            return "$0";
        }
        return switch (to.kind()) {
            case NUMBER -> toNumber();
            case FLOAT -> toFloat();
            case TEXT -> toText();
            case BOOLEAN -> toBoolean();
            case VARIANT -> toVariant();
            case ARRAY, OBJECT ->
                from.is(Kind.VARIANT)
                        ? when("starts_with($0, '" + (to.is(Kind.ARRAY) ? '[' : '{') + "')", "$0")
                        : kernel;
            case NULL, BINARY -> kernel;
            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> toTemporal();
        };
    }

    /** The fraction digits that a time can have in this width. */
    private int heldDigits() {
        return width.hasNanos() ? 9 : Nanos.MICRO_DIGITS;
    }

    private String when(String condition, String result) {
        return "(CASE WHEN " + condition + " THEN " + result + " ELSE " + kernel + " END)";
    }

    /** Like {@link #when}, but a NULL result also falls back to the kernel. */
    private String tryWhen(String condition, String result) {
        return "COALESCE(CASE WHEN " + condition + " THEN " + result + " END, " + kernel + ")";
    }

    private static String matches(String pattern) {
        return "regexp_full_match($0, '" + pattern + "')";
    }

    private String toNumber() {
        return switch (from.kind()) {
            case NUMBER -> rescale();
            case BOOLEAN -> Types.wholeDigits(to) > 0 ? "CAST($0 AS $T)" : kernel;
            case FLOAT ->
                to.scale() > Numbers.FLOAT_DIGITS
                        ? kernel
                        : tryWhen("abs($0) < 1e" + (Numbers.FLOAT_DIGITS - to.scale()), tryDecimal());
            // TRY_CAST often meets text that is no number, so that is kept from the slower kernel.
            default ->
                "COALESCE(CASE WHEN " + matches(PLAIN_NUMBER) + " THEN " + tryDecimal() + " END, "
                        + (lenient && from.is(Kind.TEXT)
                                ? "CASE WHEN " + matches("[\\x00- \\d.eE+-]+") + " THEN " + kernel + " END"
                                : kernel)
                        + ")";
        };
    }

    private String rescale() {
        int carry = to.scale() < from.scale() ? 1 : 0;
        if (Types.wholeDigits(from) + carry <= Types.wholeDigits(to)) {
            return width.physical(from).equals(width.physical(to)) ? "$0" : "CAST($0 AS $T)";
        }
        return "COALESCE(" + tryDecimal() + ", " + kernel + ")";
    }

    private String tryDecimal() {
        int digits = width.fitsLong(to) ? Math.min(to.precision(), LONG_DIGITS) : to.precision();
        String decimal = "DECIMAL(" + digits + "," + to.scale() + ")";
        String attempt = "TRY_CAST($0 AS " + decimal + ")";
        return decimal.equals(width.physical(to)) ? attempt : "CAST(" + attempt + " AS $T)";
    }

    private String toFloat() {
        if (from.is(Kind.NUMBER)
                && from.precision() > Numbers.FLOAT_DIGITS
                && !width.physical(from).equals("BIGINT")) {
            // Beyond 15 digits DuckDB's own cast rounds twice, and differently in each width.
            return from.scale() > Numbers.FLOAT_DIGITS
                    ? "CAST(CAST($0 AS VARCHAR) AS DOUBLE)"
                    : "(CASE WHEN abs($0) < " + BigInteger.TEN.pow(Numbers.FLOAT_DIGITS - from.scale())
                            + " THEN CAST($0 AS DOUBLE) ELSE CAST(CAST($0 AS VARCHAR) AS DOUBLE) END)";
        }
        return from.is(Kind.NUMBER) || from.is(Kind.BOOLEAN)
                ? "CAST($0 AS DOUBLE)"
                : when(matches(PLAIN_FLOAT), "CAST($0 AS DOUBLE)");
    }

    private String toBoolean() {
        return from.is(Kind.NUMBER) || from.is(Kind.FLOAT)
                ? "($0 <> 0)"
                : when("$0 IN ('true', 'false')", "$0 = 'true'");
    }

    private String toText() {
        String text = switch (from.kind()) {
            case TEXT -> "$0";
            case OBJECT, ARRAY -> when("NOT " + VariantSql.TAGGED, "$0");
            case NUMBER -> from.scale() < LONG_DIGITS ? "CAST($0 AS VARCHAR)" : kernel;
            case BOOLEAN, DATE -> "CAST($0 AS VARCHAR)";
            case BINARY -> "hex($0)";
            case TIMESTAMP_NTZ ->
                TimeTemplate.cutting("strftime($0, '%Y-%m-%d %H:%M:%S.%g')", to, List.of(from), width);
            case VARIANT ->
                "(CASE WHEN starts_with($0, '\"') THEN json_extract_string($0, '$') WHEN contains($0, 'e') OR contains($0, 'I') OR "
                        + VariantSql.TAGGED + " THEN " + kernel + " ELSE NULLIF($0, 'null') END)";
            default -> kernel;
        };
        return to.precision() >= SqlType.MAX_TEXT_LENGTH || text.equals(kernel)
                ? text
                : when("length(" + text + ") <= " + to.precision(), text);
    }

    private String toVariant() {
        return switch (from.kind()) {
            case OBJECT, ARRAY -> "$0";
            case BOOLEAN -> "CAST($0 AS VARCHAR)";
            case TEXT -> "CAST(to_json($0) AS VARCHAR)";
            case DATE -> VariantSql.tagged(Tag.DATE, "($0 - DATE '1970-01-01')");
            case BINARY -> VariantSql.tagged(Tag.BINARY, "hex($0)");
            case NUMBER ->
                from.scale() == 0
                        ? "CAST($0 AS VARCHAR)"
                        : from.scale() < LONG_DIGITS ? "rtrim(rtrim(CAST($0 AS VARCHAR), '0'), '.')" : kernel;
            default -> kernel;
        };
    }

    private String toTemporal() {
        boolean cuts = !to.is(Kind.DATE) && !from.is(Kind.DATE) && to.precision() < Nanos.MICRO_DIGITS;
        boolean cutsNanos = to.precision() == Nanos.MICRO_DIGITS;
        if (cuts || from.is(Kind.NUMBER) || (to.holdsTimeOfDay() && !cutsNanos && to.precision() < heldDigits())) {
            return kernel;
        }
        if (from.is(Kind.TEXT) || from.is(Kind.VARIANT)) {
            return to.is(Kind.TIMESTAMP_TZ) ? kernel : parsed(cutsNanos || to.is(Kind.DATE));
        }
        String sql = from.kind() == to.kind() ? "$0" : converted();
        return cutsNanos
                ? TimeTemplate.cutting(sql, to, List.of(from), width)
                : TimeTemplate.moving(sql, to, List.of(from), width);
    }

    /** Without nanoseconds in the width, text that has some is left to the kernel, which asks for them. */
    private String parsed(boolean cutsNanos) {
        String quote = from.is(Kind.TEXT) ? "" : "\"";
        String time = ISO_TIME + (cutsNanos || width.hasNanos() ? "(\\.\\d{1,9})?" : "(\\.\\d{1,6}0{0,3})?");
        String pattern =
                to.is(Kind.TIME) ? time : ISO_DATE + "([ T]" + time + (to.is(Kind.TIMESTAMP_LTZ) ? ")?" : "Z?)?");
        String parsed = "TRY_CAST(" + (from.is(Kind.TEXT) ? "$0" : "$0[2:-2]") + " AS $T)";
        String micros = to.is(Kind.TIMESTAMP_LTZ) ? ZoneShift.TO_INSTANT.sql(settings.zone(), parsed) : parsed;
        String nanos = width.hasNanos() && !cutsNanos ? NANOS_IN_TEXT : "0";
        return tryWhen(
                matches(quote + pattern + quote), TimeTemplate.withNanos(micros, nanos, to, List.of(from), width));
    }

    /** From one kind of date or time to another, over DuckDB's own times. */
    private String converted() {
        String wall = switch (from.kind()) {
            case TIMESTAMP_LTZ -> ZoneShift.TO_WALL.sql(settings.zone(), "$0");
            case TIMESTAMP_TZ -> "(struct_extract($0, 'utc') + to_minutes(struct_extract($0, 'minutes')))";
            case DATE -> "CAST($0 AS TIMESTAMP)";
            default -> "$0";
        };
        return switch (to.kind()) {
            case DATE, TIME -> "CAST(" + wall + " AS $T)";
            case TIMESTAMP_NTZ -> wall;
            case TIMESTAMP_LTZ ->
                from.is(Kind.TIMESTAMP_TZ)
                        ? "struct_extract($0, 'utc')"
                        : ZoneShift.TO_INSTANT.sql(settings.zone(), wall);
            default ->
                Timestamps.inZone(
                        settings.zone(),
                        from.is(Kind.TIMESTAMP_LTZ) ? "$0" : ZoneShift.TO_INSTANT.sql(settings.zone(), wall));
        };
    }
}

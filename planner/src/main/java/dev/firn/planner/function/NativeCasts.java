package dev.firn.planner.function;

import dev.firn.planner.function.emit.ZoneShift;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.type.Width;
import java.math.BigInteger;

/**
 * The casts that DuckDB does itself, as {@link Template}s. Each answers only where it surely agrees with
 * {@link Conversions}, and leaves the other values, and so every error, to the kernel.
 */
record NativeCasts(Settings settings, SqlType from, SqlType to, Width width, String kernel, boolean lenient) {
    private static final int LONG_DIGITS = 18;
    private static final String PLAIN_NUMBER = "-?\\d+(\\.\\d+)?";
    private static final String ISO_DATE = "[1-9]\\d{3}-\\d\\d-\\d\\d";
    private static final String ISO_TIME = "([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,6})?";

    String sql() {
        if (from.kind() == to.kind()
                && !to.is(Kind.NUMBER)
                && to.precision() >= Math.min(from.precision(), Types.isTemporal(to) ? 6 : Integer.MAX_VALUE)) {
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

    private String when(String condition, String result) {
        return "(CASE WHEN " + condition + " THEN " + result + " ELSE " + kernel + " END)";
    }

    /** The result may be NULL for want of an answer, and the kernel then decides. */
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
            // Dirty text is common under TRY, and is kept from the kernel.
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
                : when(matches(PLAIN_NUMBER + "([eE][+-]?\\d\\d?)?"), "CAST($0 AS DOUBLE)");
    }

    private String toBoolean() {
        return from.is(Kind.NUMBER) || from.is(Kind.FLOAT)
                ? "($0 <> 0)"
                : when("$0 IN ('true', 'false')", "$0 = 'true'");
    }

    private String toText() {
        String text = switch (from.kind()) {
            case TEXT, OBJECT, ARRAY -> "$0";
            case NUMBER -> from.scale() < LONG_DIGITS ? "CAST($0 AS VARCHAR)" : kernel;
            case BOOLEAN, DATE -> "CAST($0 AS VARCHAR)";
            case BINARY -> "hex($0)";
            case TIMESTAMP_NTZ -> "strftime($0, '%Y-%m-%d %H:%M:%S.%g')";
            case VARIANT ->
                "(CASE WHEN starts_with($0, '\"') THEN json_extract_string($0, '$') WHEN contains($0, 'e') OR contains($0, 'I') THEN "
                        + kernel + " ELSE NULLIF($0, 'null') END)";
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
            case TEXT, DATE -> "CAST(to_json($0) AS VARCHAR)";
            case NUMBER ->
                from.scale() == 0
                        ? "CAST($0 AS VARCHAR)"
                        : from.scale() > Numbers.FLOAT_DIGITS
                                ? kernel
                                : when(
                                        "abs($0) < " + BigInteger.TEN.pow(Numbers.FLOAT_DIGITS - from.scale()),
                                        "rtrim(rtrim(CAST($0 AS VARCHAR), '0'), '.')");
            default -> kernel;
        };
    }

    private String toTemporal() {
        boolean cuts = !to.is(Kind.DATE) && !from.is(Kind.DATE) && to.precision() < 6;
        if (cuts || from.is(Kind.NUMBER)) {
            return kernel;
        }
        if (from.is(Kind.TEXT) || from.is(Kind.VARIANT)) {
            String quote = from.is(Kind.TEXT) ? "" : "\"";
            String text = from.is(Kind.TEXT) ? "$0" : "$0[2:-2]";
            String pattern = to.is(Kind.TIME)
                    ? ISO_TIME
                    : ISO_DATE + "([ T]" + ISO_TIME + (to.is(Kind.TIMESTAMP_LTZ) ? ")?" : "Z?)?");
            String parsed = "TRY_CAST(" + text + " AS $T)";
            return to.is(Kind.TIMESTAMP_TZ)
                    ? kernel
                    : tryWhen(
                            matches(quote + pattern + quote),
                            to.is(Kind.TIMESTAMP_LTZ) ? ZoneShift.TO_INSTANT.sql(settings.zone(), parsed) : parsed);
        }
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

package dev.firn.planner.function.value;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values, of the Java classes that {@link SqlType.Kind} names, to and from text. */
public final class Values {
    private static final int LONGEST_FORMAT = 1000;

    private static final int LONGEST_QUOTE = 200;

    private Values() {}

    /** A value as a program gets it, which differs from the one held only for the semi-structured types. */
    public static Object shown(Object value, SqlType type, Settings settings) {
        return type.holdsJson() ? Json.shown((String) value, settings) : value;
    }

    /** A cell of a result. */
    public static String render(Object value, SqlType type, Settings settings) {
        return switch (type.kind()) {
            case NUMBER ->
                ((BigDecimal) value)
                        .setScale(type.scale(), RoundingMode.HALF_UP)
                        .toPlainString();
            case FLOAT -> Numbers.exactText((Double) value);
            case BINARY -> Binaries.encode((byte[]) value, "HEX");
            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                DateTimeValue.of(value, settings).text(type.kind(), 3);
            case VARIANT, OBJECT, ARRAY -> Json.shown((String) value, settings);
            default -> value.toString();
        };
    }

    /** As {@link #render}, which shows milliseconds at most, but with every digit of a time. */
    public static String exactText(Object value, SqlType type, Settings settings) {
        return type.holdsTimeOfDay()
                ? DateTimeValue.of(value, settings).exactText(type.kind())
                : render(value, type, settings);
    }

    /** Reads text as a cast does, or by a format model; null or AUTO detects the format. JSON types parse the text as JSON. */
    public static Object parse(String text, SqlType type, @Nullable String format, Settings settings) {
        String model = model(format);
        return switch (type.kind()) {
            case NULL -> text;
            case TEXT -> fit(text, type);
            case NUMBER -> Numbers.fit(model == null ? Numbers.parse(text) : NumberModel.parse(text, model), type);
            case FLOAT ->
                model == null
                        ? Numbers.parseFloat(text)
                        : NumberModel.parse(text, model).doubleValue();
            case BOOLEAN -> parseBoolean(text);
            case BINARY -> Binaries.fit(Binaries.decode(text, model == null ? "HEX" : model), type);
            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                TimeText.parse(text, type, model).as(type, settings);
            case VARIANT, OBJECT, ARRAY -> parseJson(text, type);
        };
    }

    /** Writes a value by a format model; null or AUTO is {@link #render}. */
    public static String format(Object value, SqlType type, @Nullable String format, Settings settings) {
        String model = model(format);
        if (model == null) {
            return render(value, type, settings);
        }
        return switch (type.kind()) {
            case NUMBER -> NumberModel.format((BigDecimal) value, model);
            case FLOAT ->
                Double.isFinite((Double) value)
                        ? NumberModel.format(Numbers.decimal((Double) value), model)
                        : render(value, type, settings);
            case BINARY -> Binaries.encode((byte[]) value, model);
            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                TimeModel.of(model)
                        .format(
                                DateTimeValue.of(value, settings),
                                type.is(SqlType.Kind.TIMESTAMP_LTZ) ? settings.zone() : null);
            default -> render(value, type, settings);
        };
    }

    /** Whether text has no half of a surrogate pair. UTF-8 has no form for one, and would hold a question mark. */
    public static boolean isWellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at++))) {
                return false;
            }
        }
        return true;
    }

    /** A value as a message quotes it. */
    public static String quote(String text) {
        return "'" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "'";
    }

    public static SqlException invalid(String message) {
        return new SqlException(ErrorCode.INVALID_VALUE, message);
    }

    static String fit(String text, SqlType type) {
        if (text.length() > type.precision() && text.codePointCount(0, text.length()) > type.precision()) {
            throw new SqlException(
                    ErrorCode.TEXT_TOO_LONG,
                    "String " + quote(text) + " is too long and would be truncated to " + type);
        }
        return text;
    }

    private static @Nullable String model(@Nullable String format) {
        return format == null || format.equalsIgnoreCase("AUTO") ? null : format;
    }

    private static boolean parseBoolean(String text) {
        return switch (text.trim().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> true;
            case "false", "f", "no", "n", "off", "0" -> false;
            default -> throw invalid("Boolean value " + quote(text) + " is not recognized");
        };
    }

    private static String parseJson(String text, SqlType type) {
        Object node = Json.member(Json.parse(text));
        if (type.is(SqlType.Kind.OBJECT) && !(node instanceof Map)) {
            throw invalid("Failed to cast variant value " + quote(text) + " to OBJECT");
        }
        return Json.write(type.is(SqlType.Kind.ARRAY) && !(node instanceof List) ? List.of(node) : node);
    }

    /** Reading a format model takes time with the square of its length, and cannot be stopped. */
    static void checkFormat(String format) {
        if (format.length() > LONGEST_FORMAT) {
            throw invalid(
                    "The format " + quote(format) + " is too long: the limit is " + LONGEST_FORMAT + " characters");
        }
    }
}

package dev.firn.persistence.load.read;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The narrowest type that holds values from a file without loss. */
final class InferredTypes {
    /** Leading zeros mark a code, which a number would change. */
    private static final Pattern FIXED = Pattern.compile("[+-]?(0|[1-9]\\d{0,99})(\\.\\d{1,99})?");

    private static final Pattern SCIENTIFIC = Pattern.compile("[+-]?\\d{1,99}(\\.\\d{1,99})?[eE][+-]?\\d{1,2}");
    private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";
    private static final String TIME = "\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?";
    private static final Map<Pattern, SqlType> TIMES = Map.of(
            Pattern.compile(DATE), SqlType.DATE,
            Pattern.compile(TIME), SqlType.TIME,
            Pattern.compile(DATE + "[ T]" + TIME), SqlType.TIMESTAMP_NTZ,
            Pattern.compile(DATE + "[ T]" + TIME + " ?(Z|[+-]\\d\\d:?\\d\\d)"), SqlType.TIMESTAMP_TZ);

    private InferredTypes() {}

    static SqlType ofText(String text) {
        if (FIXED.matcher(text).matches()) {
            return ofNumber(new BigDecimal(text));
        }
        if (SCIENTIFIC.matcher(text).matches()) {
            return SqlType.FLOAT;
        }
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? SqlType.BOOLEAN : timeOrText(text);
    }

    /** A number in quotes stays text. */
    static SqlType ofNode(Object node) {
        if (node instanceof String text) {
            return timeOrText(text);
        }
        if (node instanceof BigDecimal number) {
            return ofNumber(number);
        }
        if (node instanceof Double || node instanceof Boolean) {
            return node instanceof Double ? SqlType.FLOAT : SqlType.BOOLEAN;
        }
        return node.equals(Json.NULL) ? SqlType.NULL : node instanceof List ? SqlType.ARRAY : SqlType.OBJECT;
    }

    private static SqlType ofNumber(BigDecimal number) {
        return number(Math.max(1, number.precision() - number.scale()), number.scale());
    }

    private static SqlType number(int wholeDigits, int scale) {
        return wholeDigits + scale > SqlType.MAX_DIGITS ? SqlType.TEXT : SqlType.number(wholeDigits + scale, scale);
    }

    private static SqlType timeOrText(String text) {
        for (Map.Entry<Pattern, SqlType> form : TIMES.entrySet()) {
            if (form.getKey().matcher(text).matches()) {
                try {
                    Values.parse(text, form.getValue(), null, Settings.DEFAULT);
                    return form.getValue();
                } catch (SqlException noSuchDate) {
                    return SqlType.TEXT;
                }
            }
        }
        return SqlType.TEXT;
    }

    /** The type for the values of both. */
    static SqlType merged(SqlType first, SqlType second) {
        if (first.equals(second) || first.is(Kind.NULL) || second.is(Kind.NULL)) {
            return first.is(Kind.NULL) ? second : first;
        }
        if (first.holdsJson() || second.holdsJson()) {
            return SqlType.VARIANT;
        }
        Set<Kind> kinds = EnumSet.of(first.kind(), second.kind());
        if (kinds.equals(Set.of(Kind.NUMBER))) {
            return number(
                    Math.max(Types.wholeDigits(first), Types.wholeDigits(second)),
                    Math.max(first.scale(), second.scale()));
        }
        boolean compatible = kinds.equals(Set.of(Kind.NUMBER, Kind.FLOAT))
                || Set.of(Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP_TZ).containsAll(kinds);
        return compatible ? Types.common(List.of(first, second)) : SqlType.TEXT;
    }
}

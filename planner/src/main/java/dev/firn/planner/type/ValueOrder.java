package dev.firn.planner.type;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** The executor's order of values, for the types whose ranges prune files. */
public final class ValueOrder {
    private ValueOrder() {}

    /** Floats are left out, since NaN escapes a file's range. */
    public static boolean covers(SqlType type) {
        return switch (type.kind()) {
            case NUMBER, TEXT, DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> true;
            default -> false;
        };
    }

    /** Compares two values of one kind. */
    @SuppressWarnings("unchecked") // Every covered class is comparable with itself.
    public static int compare(Object first, Object second) {
        if (first instanceof String a && second instanceof String b) {
            return compareText(a, b);
        }
        return ((Comparable<Object>) first).compareTo(second);
    }

    /** By code point, as UTF-8 bytes sort. */
    public static int compareText(String first, String second) {
        int shared = Math.min(first.length(), second.length());
        for (int i = 0; i < shared; i++) {
            if (first.charAt(i) != second.charAt(i)) {
                return Integer.compare(first.codePointAt(i), second.codePointAt(i));
            }
        }
        return first.length() - second.length();
    }

    /** Reads a value of a covered type as the executor prints it. */
    public static Object parse(String text, SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> new BigDecimal(text);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP_NTZ -> LocalDateTime.parse(text.replace(' ', 'T'));
            case TIMESTAMP_LTZ -> LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
            default -> text;
        };
    }
}

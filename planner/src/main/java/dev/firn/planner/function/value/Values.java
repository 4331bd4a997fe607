package dev.firn.planner.function.value;

import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Values, of the Java classes that {@link SqlType.Kind} names, to and from text. */
public final class Values {

    private Values() {}

    /** A cell of a result. */
    public static String render(Object value, SqlType type, Settings settings) {
        throw new UnsupportedOperationException();
    }

    /** Reads text as a cast does, or by a format model; null or AUTO detects the format. JSON types parse the text as JSON. */
    public static Object parse(String text, SqlType type, @Nullable String format, Settings settings) {
        throw new UnsupportedOperationException();
    }

    /** Writes a value by a format model; null or AUTO is {@link #render}. */
    public static String format(Object value, SqlType type, @Nullable String format, Settings settings) {
        throw new UnsupportedOperationException();
    }
}

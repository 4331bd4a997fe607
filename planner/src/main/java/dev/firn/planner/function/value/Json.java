package dev.firn.planner.function.value;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The one definition of the canonical form, in which every semi-structured value is held and stored. It is JSON with keys
 * sorted and unique, no blanks, fixed-point numbers without trailing zeros, and floats in scientific notation with at least
 * 15 fraction digits. What JSON cannot spell has a {@link Tag}. Users see it only as {@link #shown}.
 *
 * <p>A parsed value is a node: {@link #NULL}, {@link #UNDEFINED}, a List, a Map from {@link #object}, or a scalar of the Java
 * class that its {@link SqlType.Kind} names.
 */
public final class Json {
    private enum Null {
        JSON,
        SQL
    }

    /** JSON's null, which is a value. */
    public static final Object NULL = Null.JSON;

    /** SQL's NULL, which only an array can hold. */
    public static final Object UNDEFINED = Null.SQL;

    private Json() {}

    public static Map<String, Object> object() {
        return new TreeMap<>(ValueOrder::compareText);
    }

    /** The members of a node, if it is an object. */
    @SuppressWarnings("unchecked")
    public static @Nullable Map<String, Object> asObject(@Nullable Object node) {
        return node instanceof Map ? (Map<String, Object>) node : null;
    }

    /** The elements of a node, if it is an array. */
    @SuppressWarnings("unchecked")
    public static @Nullable List<Object> asArray(@Nullable Object node) {
        return node instanceof List ? (List<Object>) node : null;
    }

    /** A node as the value of an object's member, where SQL's NULL becomes JSON's. */
    public static Object member(Object node) {
        return node.equals(UNDEFINED) ? NULL : node;
    }

    /** Exactly one document of a user's. Of two members with one key, the last stays. */
    public static Object parse(String text) {
        return JsonReader.read(text, JsonReader.Dialect.REPEATED_KEYS);
    }

    /** The same, where no object may have a key twice. */
    public static Object parseStrictly(String text) {
        return JsonReader.read(text, JsonReader.Dialect.UNIQUE_KEYS);
    }

    /** The node of a VARIANT, OBJECT or ARRAY. */
    public static Object read(String canonical) {
        return JsonReader.read(canonical, JsonReader.Dialect.TAGGED);
    }

    /** The node for a fixed-point number. One with more digits than a NUMBER holds becomes a float. */
    public static Object number(BigDecimal value) {
        BigDecimal plain = value.scale() == 0 ? value : value.stripTrailingZeros();
        plain = plain.scale() < 0 ? plain.setScale(0) : plain;
        boolean fits = plain.scale() <= SqlType.MAX_DIGITS && plain.precision() <= SqlType.MAX_DIGITS;
        return fits ? plain : (Object) Double.parseDouble(plain.toString());
    }

    /** A node in the canonical form. */
    public static String write(Object node) {
        StringBuilder out = new StringBuilder();
        write(node, out);
        return out.toString();
    }

    /** A node as a SQL value, which is NULL for none and for {@link #UNDEFINED}. */
    public static @Nullable String value(@Nullable Object node) {
        return node == null || node.equals(UNDEFINED) ? null : write(node);
    }

    /** A value as users see it: dates, times and BINARY as strings, and SQL's NULL as Snowflake's word for it. */
    public static String shown(String canonical, Settings settings) {
        int mark = canonical.indexOf(Tag.MARK);
        if (mark < 0) {
            return canonical;
        }
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (; mark >= 0; mark = canonical.indexOf(Tag.MARK, done)) {
            out.append(canonical, done, mark);
            done = Tag.end(canonical, mark);
            Object node = Tag.read(canonical, mark, done);
            out.append(node.equals(UNDEFINED) ? "undefined" : '"' + Conversions.text(node, settings) + '"');
        }
        return out.append(canonical, done, canonical.length()).toString();
    }

    /** A node as a message quotes it. */
    public static String quote(Object node) {
        return Values.quote(shown(write(node), Settings.DEFAULT));
    }

    private static void write(Object node, StringBuilder out) {
        if (node instanceof Map<?, ?> members) {
            out.append('{');
            members.forEach((key, value) -> {
                write(key, separate(out, '{'));
                write(value, out.append(':'));
            });
            out.append('}');
        } else if (node instanceof List<?> elements) {
            out.append('[');
            elements.forEach(element -> write(element, separate(out, '[')));
            out.append(']');
        } else if (node instanceof String text) {
            JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
            out.append('"');
        } else if (node instanceof BigDecimal number) {
            out.append(number.toPlainString());
        } else if (node instanceof Double number && Double.isFinite(number)) {
            out.append(Numbers.scientific(Numbers.decimal(number), Numbers.FLOAT_DIGITS));
        } else {
            Optional.ofNullable(Tag.of(node))
                    .ifPresentOrElse(tag -> tag.write(node, out), () -> out.append(node.equals(NULL) ? "null" : node));
        }
    }

    private static StringBuilder separate(StringBuilder out, char opening) {
        return out.charAt(out.length() - 1) == opening ? out : out.append(',');
    }
}

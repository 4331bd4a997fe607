package dev.firn.planner.function.value;

import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a cast does to one value. The executor's faster forms of some casts must agree with this. */
public final class Conversions {
    private Conversions() {}

    /** Null where a JSON null meets a type that cannot hold it. */
    public static @Nullable Object convert(Object value, SqlType from, SqlType to, Settings settings) {
        if (to.holdsJson() || from.holdsJson()) {
            return fromNode(toNode(value, from), from, to, settings);
        }
        if (from.is(Kind.TEXT)) {
            return Values.parse((String) value, to, null, settings);
        }
        return switch (to.kind()) {
            case TEXT ->
                Values.fit(value instanceof Number ? text(value, settings) : Values.render(value, from, settings), to);
            case NUMBER -> value instanceof Double real ? Numbers.fit(real, to) : Numbers.fit(decimal(value), to);
            case FLOAT -> real(value);
            case BOOLEAN -> real(value) != 0;
            case BINARY -> Binaries.fit((byte[]) value, to);
            default ->
                (value instanceof BigDecimal seconds
                                ? DateTimeValue.ofEpoch(seconds)
                                : DateTimeValue.of(value, settings))
                        .as(to, settings);
        };
    }

    private static double real(Object value) {
        return value instanceof Double real
                ? real
                : Double.parseDouble(decimal(value).toString());
    }

    private static BigDecimal decimal(Object value) {
        return value instanceof Boolean flag ? BigDecimal.valueOf(flag ? 1 : 0) : (BigDecimal) value;
    }

    /** The value as it stands inside a VARIANT. */
    public static Object toNode(Object value, SqlType type) {
        return type.holdsJson()
                ? Json.read((String) value)
                : value instanceof BigDecimal number ? Json.number(number) : value;
    }

    /** A node as a cast to text gives it. */
    public static String text(Object node, Settings settings) {
        Tag tag = Tag.of(node);
        if (tag != null && tag != Tag.UNDEFINED) {
            return Values.exactText(node, tag.type(), settings);
        }
        return node instanceof String text
                ? text
                : node instanceof Double real ? Numbers.roundedText(real) : Json.shown(Json.write(node), settings);
    }

    private static @Nullable Object fromNode(Object node, SqlType from, SqlType to, Settings settings) {
        if (to.is(Kind.VARIANT)) {
            return Json.write(node);
        }
        if (node.equals(Json.NULL)) {
            return null;
        }
        if (to.is(Kind.TEXT)) {
            return Values.fit(text(node, settings), to);
        }
        if (to.is(Kind.ARRAY)) {
            return Json.write(node instanceof List ? node : List.of(node));
        }
        if (to.is(Kind.OBJECT) && node instanceof Map) {
            return Json.write(node);
        }
        SqlType held = heldType(node, to);
        if (held != null) {
            return convert(node, held, to, settings);
        }
        if (node instanceof BigDecimal count && to.holdsTimestamp()) {
            // Unlike a plain number, it is an instant, whose wall clock is the session's.
            return DateTimeValue.of(DateTimeValue.ofEpoch(count).as(SqlType.TIMESTAMP_LTZ, settings), settings)
                    .as(to, settings);
        }
        throw Values.invalid("Failed to cast " + from.kind().name().toLowerCase(Locale.ROOT) + " value "
                + Json.quote(node) + " to " + to.kind());
    }

    /** The type from which a scalar node converts to another type, if it does. */
    private static @Nullable SqlType heldType(Object node, SqlType to) {
        Tag tag = Tag.of(node);
        if (tag != null) {
            SqlType held = tag.type();
            boolean converts = held.kind() == to.kind()
                    || (held.is(Kind.DATE) && to.holdsTimestamp())
                    || (held.holdsTimestamp() && (to.holdsTimeOfDay() || to.is(Kind.DATE)));
            return converts ? held : null;
        }
        if (node instanceof Map || node instanceof List || to.holdsJson()) {
            return null;
        }
        boolean numeric = to.is(Kind.NUMBER) || to.is(Kind.FLOAT) || to.is(Kind.BOOLEAN);
        return node instanceof String ? SqlType.TEXT : numeric ? SqlType.FLOAT : null;
    }
}

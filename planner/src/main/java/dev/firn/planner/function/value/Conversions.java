package dev.firn.planner.function.value;

import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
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
            return fromNode(toNode(value, from, settings), from, to, settings);
        }
        if (from.is(Kind.TEXT)) {
            return Values.parse((String) value, to, null, settings);
        }
        return switch (to.kind()) {
            case TEXT -> Values.fit(value instanceof Number ? text(value) : Values.render(value, from, settings), to);
            case NUMBER -> value instanceof Double real ? Numbers.fit(real, to) : Numbers.fit(decimal(value), to);
            case FLOAT -> real(value);
            case BOOLEAN -> real(value) != 0;
            case BINARY -> Binaries.fit((byte[]) value, to);
            default ->
                (value instanceof BigDecimal seconds ? Moment.ofEpoch(seconds) : Moment.of(value, settings))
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
    public static Object toNode(Object value, SqlType type, Settings settings) {
        return switch (type.kind()) {
            case VARIANT, OBJECT, ARRAY -> Json.parse((String) value);
            case NUMBER -> Json.number((BigDecimal) value);
            case NULL, TEXT, FLOAT, BOOLEAN -> value;
            case BINARY, DATE -> Values.render(value, type, settings);
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> timeText(Moment.of(value, settings), type.kind());
        };
    }

    /** As a result shows it, but losing no digit. */
    private static String timeText(Moment moment, Kind kind) {
        int nano = moment.wall().get(ChronoField.NANO_OF_SECOND);
        int digits = nano % 1_000_000 == 0 ? 3 : 6;
        return kind == Kind.TIME && nano != 0
                ? TimeModel.of("HH24:MI:SS.FF" + digits).format(moment)
                : moment.text(kind, digits);
    }

    /** A node as a cast to text gives it. */
    public static String text(Object node) {
        return node instanceof String text
                ? text
                : node instanceof Double real ? Numbers.roundedText(real) : Json.write(node);
    }

    private static @Nullable Object fromNode(Object node, SqlType from, SqlType to, Settings settings) {
        if (to.is(Kind.VARIANT)) {
            return Json.write(node);
        }
        if (node.equals(Json.NULL)) {
            return null;
        }
        if (to.is(Kind.TEXT)) {
            return Values.fit(text(node), to);
        }
        if (to.is(Kind.ARRAY)) {
            return Json.write(node instanceof List ? node : List.of(node));
        }
        if (to.is(Kind.OBJECT) && node instanceof Map) {
            return Json.write(node);
        }
        boolean scalar = !(node instanceof Map || node instanceof List);
        boolean numeric = to.is(Kind.NUMBER) || to.is(Kind.FLOAT) || to.is(Kind.BOOLEAN);
        if (scalar && !to.holdsJson() && (node instanceof String || numeric)) {
            return convert(node, node instanceof String ? SqlType.TEXT : SqlType.FLOAT, to, settings);
        }
        if (node instanceof BigDecimal count && to.holdsTimestamp()) {
            return Moment.ofEpoch(count).as(to, settings);
        }
        throw Values.invalid("Failed to cast " + from.kind().name().toLowerCase(Locale.ROOT) + " value "
                + Values.quote(Json.write(node)) + " to " + to.kind());
    }
}

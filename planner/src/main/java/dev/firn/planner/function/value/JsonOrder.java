package dev.firn.planner.function.value;

import dev.firn.planner.error.CancelScope;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The order of semi-structured values: booleans, numbers, strings, binaries, dates, times, timestamps, objects,
 * arrays, JSON's null, then SQL's, and within a kind by value. It is given as text that sorts the same way, so that the executor can sort, group and join on it.
 */
public final class JsonOrder {
    public static final Comparator<Object> COMPARATOR = Comparator.comparing(JsonOrder::key);

    /** Keeps every decimal exponent at four digits. */
    private static final int EXPONENT_BIAS = 5000;

    private JsonOrder() {}

    /** ASCII text. No key is the start of another, and equal values have equal keys, as 1 and 1e0 do. */
    public static String key(Object node) {
        CancelScope.current().check();
        StringBuilder out = new StringBuilder();
        append(node, out);
        return out.toString();
    }

    private static void append(Object node, StringBuilder out) {
        if (node instanceof Boolean flag) {
            out.append(flag ? "B1" : "B0");
        } else if (node instanceof BigDecimal number) {
            appendNumber(number.stripTrailingZeros(), out);
        } else if (node instanceof Double number) {
            if (Double.isFinite(number)) {
                appendNumber(Numbers.decimal(number), out);
            } else {
                out.append(number.isNaN() ? "N6" : number > 0 ? "N5" : "N1");
            }
        } else if (node instanceof String text) {
            HexFormat.of()
                    .formatHex(out.append('S'), text.getBytes(StandardCharsets.UTF_8))
                    .append('!');
        } else if (node instanceof Map<?, ?> members) {
            out.append('T');
            members.forEach((key, value) -> {
                append(key, out);
                append(value, out);
            });
            out.append('!');
        } else if (node instanceof List<?> elements) {
            out.append('U');
            elements.forEach(element -> append(element, out));
            out.append('!');
        } else {
            appendOther(node, Tag.of(node), out);
        }
    }

    /** The letters after S follow every hexadecimal digit of a string. Timestamps with a zone compare as instants. */
    private static void appendOther(Object node, @Nullable Tag tag, StringBuilder out) {
        if (tag == null || tag == Tag.UNDEFINED) {
            out.append(tag == null ? 'Z' : 'z');
        } else if (node instanceof byte[] bytes) {
            HexFormat.of().formatHex(out.append("Sg"), bytes).append('!');
        } else {
            out.append(
                    switch (tag) {
                        case DATE -> "Sh";
                        case TIME -> "Si";
                        case TIMESTAMP_NTZ -> "Sj";
                        default -> "Sk";
                    });
            appendNumber(tag.count(node).stripTrailingZeros(), out);
        }
    }

    private static void appendNumber(BigDecimal number, StringBuilder out) {
        int sign = number.signum();
        out.append('N').append(3 + sign).append(EXPONENT_BIAS + sign * Numbers.exponent(number));
        for (char digit : number.unscaledValue().abs().toString().toCharArray()) {
            out.append(sign < 0 ? (char) ('9' - digit + '0') : digit);
        }
        out.append(sign < 0 ? '~' : '!');
    }
}

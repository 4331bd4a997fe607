package dev.firn.planner.function.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one definition of canonical JSON: keys sorted and unique, no blanks, fixed-point numbers without trailing zeros,
 * and floats in scientific notation with at least 15 fraction digits.
 *
 * <p>A parsed value is a node: {@link #NULL}, Boolean, BigDecimal, Double, String, List or a Map from {@link #object}.
 */
public final class Json {
    private enum Null {
        INSTANCE
    }

    /** JSON's null, which is a value. */
    public static final Object NULL = Null.INSTANCE;

    /** By code point, as UTF-8 bytes sort. */
    private static final Comparator<String> KEY_ORDER = (left, right) -> {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return left.length() - right.length();
    };

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
                    JsonReadFeature.ALLOW_MISSING_VALUES,
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    private static final Pattern STRING_OR_UNDEFINED =
            Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"?|'(?:[^'\\\\]++|\\\\.)*+'?|\\b(undefined)\\b(?!\\s*:)");

    private Json() {}

    public static Map<String, Object> object() {
        return new TreeMap<>(KEY_ORDER);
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

    /** Exactly one document. Of two members with one key, the last stays. */
    public static Object parse(String text) {
        return parse(text, false);
    }

    /** Exactly one document, in which no object has a key twice. */
    public static Object parseStrictly(String text) {
        return parse(text, true);
    }

    private static Object parse(String text, boolean strict) {
        try (JsonParser parser = FACTORY.createParser(withoutUndefined(text))) {
            parser.configure(JsonParser.Feature.STRICT_DUPLICATE_DETECTION, strict);
            if (parser.nextToken() == null) {
                throw malformed("no document", text);
            }
            Object node = read(parser);
            if (parser.nextToken() != null) {
                throw malformed("more than one document", text);
            }
            return node;
        } catch (JsonProcessingException e) {
            if (String.valueOf(e.getOriginalMessage()).startsWith("Duplicate field")) {
                throw malformed("duplicate object key, which PARSE_JSON(text, 'd') allows,", text);
            }
            throw malformed(
                    e.getLocation() == null
                            ? "too deeply nested or too long"
                            : "unexpected input at line " + e.getLocation().getLineNr() + ", position "
                                    + e.getLocation().getColumnNr(),
                    text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Snowflake prints SQL's NULL in an array as a bare word, which then turns up in input. */
    private static String withoutUndefined(String text) {
        return text.contains("undefined")
                ? STRING_OR_UNDEFINED.matcher(text).replaceAll(found -> found.group(1) == null ? "$0" : "null")
                : text;
    }

    /** Reads the value whose first token the parser stands on. */
    public static Object read(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> readObject(parser);
            case START_ARRAY -> readArray(parser);
            case VALUE_STRING -> parser.getText();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> readNumber(parser);
            default -> NULL;
        };
    }

    private static Object readObject(JsonParser parser) throws IOException {
        Map<String, Object> members = object();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = parser.currentName();
            parser.nextToken();
            members.put(key, read(parser));
        }
        return members;
    }

    private static Object readArray(JsonParser parser) throws IOException {
        List<Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            elements.add(read(parser));
        }
        return elements;
    }

    private static Object readNumber(JsonParser parser) throws IOException {
        String text = parser.getText();
        boolean floating = parser.isNaN() || text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
        return floating ? (Object) parser.getDoubleValue() : number(new BigDecimal(text));
    }

    /** The node for a NUMBER. One that has a fraction and more digits than a float holds becomes a float. */
    public static Object number(BigDecimal value) {
        BigDecimal plain = value.scale() == 0 ? value : value.stripTrailingZeros();
        plain = plain.scale() < 0 ? plain.setScale(0) : plain;
        boolean fits = plain.scale() < SqlType.MAX_DIGITS
                && plain.precision() <= (plain.scale() == 0 ? SqlType.MAX_DIGITS : Numbers.FLOAT_DIGITS);
        return fits ? plain : (Object) Double.parseDouble(plain.toString());
    }

    public static String write(Object node) {
        StringBuilder out = new StringBuilder();
        write(node, out);
        return out.toString();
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
            out.append(node instanceof Null ? "null" : node);
        }
    }

    private static StringBuilder separate(StringBuilder out, char opening) {
        return out.charAt(out.length() - 1) == opening ? out : out.append(',');
    }

    private static SqlException malformed(String reason, String text) {
        return new SqlException(ErrorCode.INVALID_JSON, "Error parsing JSON: " + reason + " in " + Values.quote(text));
    }
}

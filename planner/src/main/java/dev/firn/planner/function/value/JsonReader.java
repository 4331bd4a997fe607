package dev.firn.planner.function.value;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON as Snowflake does, which no library does: keywords in any case, {@code undefined} and holes in arrays, single
 * quotes, bare keys, and numbers such as {@code +.5}.
 */
final class JsonReader {
    /** What the text may hold. */
    enum Dialect {
        /** A user's, in which no object has a key twice. */
        UNIQUE_KEYS,
        /** A user's. Of two members with one key, the last stays. */
        REPEATED_KEYS,
        /** Firn's own, which may also hold {@link Tag}s. */
        TAGGED
    }

    private static final int DEEPEST = 1000;
    private static final int LONGEST_NUMBER = 1000;
    private static final char END = '\uffff';

    private final String text;
    private final Dialect dialect;
    private int at;

    private JsonReader(String text, Dialect dialect) {
        this.text = text;
        this.dialect = dialect;
    }

    /** Exactly one document, as a {@link Json} node. */
    static Object read(String text, Dialect dialect) {
        JsonReader reader = new JsonReader(text, dialect);
        if (reader.atEnd()) {
            throw reader.malformed("no document");
        }
        Object node = reader.value(0);
        if (!reader.atEnd()) {
            throw "{[\"'".indexOf(reader.next()) >= 0 || Character.isLetterOrDigit(reader.next())
                    ? reader.malformed("more than one document")
                    : reader.unexpected();
        }
        return node;
    }

    private Object value(int depth) {
        if (depth > DEEPEST) {
            throw malformed("too deeply nested or too long");
        }
        return switch (next()) {
            case '{' -> object(depth + 1);
            case '[' -> array(depth + 1);
            case '"', '\'' -> string();
            case Tag.MARK -> tagged();
            default -> word();
        };
    }

    private Object object(int depth) {
        Map<String, Object> members = Json.object();
        at++;
        while (!take('}')) {
            String key = next() == '"' || next() == '\'' ? string() : bareKey();
            if (!take(':')) {
                throw unexpected();
            }
            Object earlier = members.put(key, Json.member(value(depth)));
            if (earlier != null && dialect == Dialect.UNIQUE_KEYS) {
                throw malformed("duplicate object key, which PARSE_JSON(text, 'd') allows,");
            }
            if (!take(',') && next() != '}') {
                throw unexpected();
            }
        }
        return members;
    }

    private Object array(int depth) {
        List<Object> elements = new ArrayList<>();
        at++;
        if (take(']')) {
            return elements;
        }
        do {
            elements.add(next() == ',' || next() == ']' ? Json.UNDEFINED : value(depth));
        } while (take(','));
        if (!take(']')) {
            throw unexpected();
        }
        return elements;
    }

    private Object tagged() {
        if (dialect != Dialect.TAGGED) {
            throw unexpected();
        }
        int mark = at;
        at = Tag.end(text, mark);
        return Tag.read(text, mark, at);
    }

    private String bareKey() {
        int start = at;
        while (Character.isLetterOrDigit(current()) || "_$@#*+-".indexOf(current()) >= 0) {
            at++;
        }
        if (at == start) {
            throw unexpected();
        }
        return text.substring(start, at);
    }

    private String string() {
        char quote = text.charAt(at++);
        StringBuilder unescaped = null;
        int start = at;
        while (current() != quote) {
            if (at >= text.length()) {
                throw unexpected();
            } else if (current() == '\\') {
                unescaped = (unescaped == null ? new StringBuilder() : unescaped).append(text, start, at);
                unescaped.append(escape());
                start = at;
            } else {
                at++;
            }
        }
        int end = at++;
        String string = unescaped == null
                ? text.substring(start, end)
                : unescaped.append(text, start, end).toString();
        if (dialect != Dialect.TAGGED && !Values.isWellFormed(string)) {
            throw malformed("half a surrogate pair");
        }
        return string;
    }

    private char escape() {
        at++;
        int simple = "\"'\\/bfnrt".indexOf(current());
        if (simple >= 0) {
            at++;
            return "\"'\\/\b\f\n\r\t".charAt(simple);
        }
        if (current() != 'u') {
            throw unexpected();
        }
        int start = ++at;
        for (; at < start + 4; at++) {
            if (!HexFormat.isHexDigit(current())) {
                throw unexpected();
            }
        }
        return (char) HexFormat.fromHexDigits(text, start, at);
    }

    private Object word() {
        int start = at;
        boolean floating = false;
        boolean numeric = true;
        for (char c = current();
                c < 128 && (Character.isLetterOrDigit(c) || c == '+' || c == '-' || c == '.');
                c = current()) {
            floating |= c == 'e' || c == 'E';
            numeric &= c <= '9' || c == 'e' || c == 'E';
            at++;
        }
        if (at - start > LONGEST_NUMBER) {
            throw malformed("too deeply nested or too long");
        }
        String word = text.substring(start, at);
        Object node = numeric ? number(word, floating) : keyword(word);
        if (node == null) {
            at = start;
            throw unexpected();
        }
        return node;
    }

    private static @Nullable Object number(String word, boolean floating) {
        try {
            return floating ? (Object) Double.parseDouble(word) : Json.number(new BigDecimal(word));
        } catch (NumberFormatException notOne) {
            return null;
        }
    }

    private static @Nullable Object keyword(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "null" -> Json.NULL;
            case "undefined" -> Json.UNDEFINED;
            case "true" -> true;
            case "false" -> false;
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    private char current() {
        return at < text.length() ? text.charAt(at) : END;
    }

    /** Moves over blanks, and gives the character after them. */
    private char next() {
        while (current() == ' ' || current() == '\n' || current() == '\r' || current() == '\t') {
            at++;
        }
        return current();
    }

    private boolean atEnd() {
        next();
        return at >= text.length();
    }

    private boolean take(char wanted) {
        boolean found = next() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private SqlException unexpected() {
        String before = text.substring(0, Math.min(at, text.length()));
        return malformed("unexpected input at line "
                + (1 + before.chars().filter(c -> c == '\n').count()) + ", position "
                + (before.length() - before.lastIndexOf('\n')));
    }

    private SqlException malformed(String reason) {
        return new SqlException(ErrorCode.INVALID_JSON, "Error parsing JSON: " + reason + " in " + Values.quote(text));
    }
}

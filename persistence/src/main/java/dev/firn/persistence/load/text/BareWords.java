package dev.firn.persistence.load.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Lets Jackson read the keywords that only Snowflake's JSON has: {@code undefined}, and the others in any case. They are
 * respelled in place, at the same length, and put back when the document has been read.
 */
final class BareWords implements AutoCloseable {
    static final String UNDEFINED = "undefined";

    private static final Map<String, String> SPELLINGS =
            Map.of("null", "null", "true", "true", "false", "false", "nan", "NaN", UNDEFINED, "null     ");

    private final byte[] bytes;
    private final int start;
    private final Map<Integer, String> originals = new HashMap<>();

    /** Respells those of the document that starts at a place. */
    BareWords(byte[] bytes, int start, int limit) {
        this.bytes = bytes;
        this.start = start;
        int depth = 0;
        int at = start;
        do {
            byte found = bytes[at];
            depth += found == '{' || found == '[' ? 1 : found == '}' || found == ']' ? -1 : 0;
            at = found == '"' ? afterString(at, limit) : Character.isLetter(found) ? afterWord(at, limit) : at + 1;
        } while (depth > 0 && at < limit);
    }

    private int afterString(int quote, int limit) {
        int at = quote + 1;
        while (at < limit && bytes[at] != '"') {
            at += bytes[at] == '\\' ? 2 : 1;
        }
        return at + 1;
    }

    private int afterWord(int first, int limit) {
        int end = first;
        while (end < limit && Character.isLetter(bytes[end])) {
            end++;
        }
        String word = new String(bytes, first, end - first, StandardCharsets.US_ASCII);
        String spelling = SPELLINGS.getOrDefault(word.toLowerCase(Locale.ROOT), word);
        if (!spelling.equals(word)) {
            originals.put(first, word);
            put(first, spelling);
        }
        return end;
    }

    private void put(int at, String word) {
        System.arraycopy(word.getBytes(StandardCharsets.US_ASCII), 0, bytes, at, word.length());
    }

    /** A parser of the document, whose text for a null is {@link #UNDEFINED} where the file has that. */
    JsonParser revealingUndefined(JsonParser parser) {
        return new JsonParserDelegate(parser) {
            @Override
            public String getText() throws IOException {
                return hasToken(JsonToken.VALUE_NULL)
                                && UNDEFINED.equalsIgnoreCase(originals.get(
                                        start + (int) currentTokenLocation().getByteOffset()))
                        ? UNDEFINED
                        : super.getText();
            }
        };
    }

    @Override
    public void close() {
        originals.forEach(this::put);
    }
}

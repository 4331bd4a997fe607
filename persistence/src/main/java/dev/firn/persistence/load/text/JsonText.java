package dev.firn.persistence.load.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Copies a value from a parser into text, with every number as it was spelled.
 *
 * @param strings what each string becomes; null for JSON's null
 * @param stripNulls whether members that are null are left out, and such elements become SQL's NULL
 */
public record JsonText(Function<String, @Nullable String> strings, boolean stripNulls) {
    public static final JsonText VERBATIM = new JsonText(text -> text, false);
    private static final JsonFactory FACTORY = new JsonFactory();

    /** Whether the current token is the word for SQL's NULL. */
    public static boolean isUndefined(JsonParser parser) throws IOException {
        return parser.hasToken(JsonToken.VALUE_NULL) && parser.getText().equals(BareWords.UNDEFINED);
    }

    public static boolean isValid(String text) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException malformed) {
            return false;
        }
    }

    /** The value that starts at the current token, or nothing if it is too long for a column. */
    public Optional<String> copy(JsonParser parser) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            int depth = write(parser, out, 0);
            while (depth > 0) {
                if (text.getBuffer().length() > SqlType.MAX_TEXT_LENGTH) {
                    return Optional.empty();
                }
                parser.nextToken();
                depth = write(parser, out, depth);
            }
        }
        return Optional.of(text.toString());
    }

    private int write(JsonParser parser, JsonGenerator out, int depth) throws IOException {
        String name = null;
        if (parser.hasToken(JsonToken.FIELD_NAME)) {
            name = parser.currentName();
            parser.nextToken();
        }
        JsonToken token = parser.currentToken();
        String string = token == JsonToken.VALUE_STRING ? strings.apply(parser.getText()) : null;
        boolean isNull = token == JsonToken.VALUE_NULL || (token == JsonToken.VALUE_STRING && string == null);
        if (isNull && depth > 0 && name == null && (stripNulls || isUndefined(parser))) {
            return hole(parser, out, depth);
        }
        if (isNull && stripNulls && depth > 0) {
            return depth;
        }
        if (name != null) {
            out.writeFieldName(name);
        }
        if (isNull || string != null) {
            out.writeString(string);
        } else if (token.isNumeric()) {
            out.writeNumber(parser.getText());
        } else {
            out.copyCurrentEvent(parser);
        }
        return depth + (token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0);
    }

    /** Writes a NULL element, so that later ones keep their indexes. As in Snowflake, stripping makes [null] empty. */
    private int hole(JsonParser parser, JsonGenerator out, int depth) throws IOException {
        boolean first = !isUndefined(parser) && out.getOutputContext().getEntryCount() == 0;
        if (first && parser.nextToken() == JsonToken.END_ARRAY) {
            return write(parser, out, depth);
        }
        out.writeRawValue(BareWords.UNDEFINED);
        return first ? write(parser, out, depth) : depth;
    }
}

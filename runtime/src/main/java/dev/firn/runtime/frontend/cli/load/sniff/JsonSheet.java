package dev.firn.runtime.frontend.cli.load.sniff;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.firn.persistence.load.text.JsonText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON objects as rows, whether in one array or one after another. Each key is a column. */
final class JsonSheet implements Sheet {
    private static final int MAX_COLUMNS = 2000;
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final SavedText text;
    private final Hints hints;
    private final Map<String, Integer> columns = new LinkedHashMap<>();
    private final List<@Nullable Cell> cells = new ArrayList<>();

    JsonSheet(SavedText text, Hints hints) {
        this.text = text;
        this.hints = hints;
    }

    @Override
    public List<String> names() {
        return List.copyOf(columns.keySet());
    }

    @Override
    public boolean positional() {
        return false;
    }

    @Override
    public boolean pointIsDecimal() {
        return true;
    }

    @Override
    public void read(String step, Rows rows) throws IOException {
        if (text.start().startsWith("```")) {
            throw Ambiguity.of("Line 1 is a Markdown code fence. Remove it, and the one that closes it.");
        }
        try (JsonParser parser = LENIENT.createParser(text.open(step))) {
            try {
                documents(parser, rows);
            } catch (JsonProcessingException e) {
                long line = parser.currentLocation().getLineNr();
                throw e.getOriginalMessage().contains("UTF-8")
                        ? text.undecodable(line)
                        : Ambiguity.of("Line " + line + ", character "
                                + parser.currentLocation().getColumnNr() + " is not valid JSON: "
                                + e.getOriginalMessage().replaceFirst("(: | \\(for | \\(start).*", "") + ".");
            }
        }
    }

    private void documents(JsonParser parser, Rows rows) throws IOException {
        String key = hints.rowsKey();
        long objects = 0;
        while (parser.nextToken() != null) {
            if (parser.hasToken(JsonToken.START_ARRAY)) {
                elements(parser, rows);
            } else if (key != null && !key.equals(".")) {
                member(parser, key, rows);
            } else {
                row(parser, rows);
                objects++;
            }
        }
        if (objects == 1 && key == null) {
            requireNoWrapper();
        }
    }

    private void member(JsonParser parser, String key, Rows rows) throws IOException {
        boolean found = false;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            if (parser.nextToken() == JsonToken.START_ARRAY && key.equals(parser.currentName())) {
                elements(parser, rows);
                found = true;
            }
            parser.skipChildren();
        }
        if (!found) {
            throw Ambiguity.of("The document has no array under the key '" + key + "'. Check --rows.");
        }
    }

    private void elements(JsonParser parser, Rows rows) throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            row(parser, rows);
        }
    }

    private void row(JsonParser parser, Rows rows) throws IOException {
        long line = parser.currentTokenLocation().getLineNr();
        if (hints.skippedLines().contains(line)) {
            parser.skipChildren();
            return;
        }
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw Ambiguity.of(
                    "Line " + line + " has a value that is not an object, so it names no columns. Use --skip-line "
                            + line + ", or COPY the file INTO a VARIANT column.");
        }
        Collections.fill(cells, null);
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            int column = columns.computeIfAbsent(parser.currentName(), name -> columns.size());
            if (column >= MAX_COLUMNS) {
                throw Ambiguity.of(
                        "The objects have more than 2,000 different keys. COPY the file INTO a VARIANT column.");
            }
            if (column == cells.size()) {
                text.check(new Cell(parser.currentName(), Cell.Origin.STRING, line));
                cells.add(null);
            }
            cells.set(column, cell(parser, line));
        }
        rows.accept(line, cells);
    }

    private @Nullable Cell cell(JsonParser parser, long line) throws IOException {
        JsonToken token = parser.nextToken();
        if (token.isStructStart()) {
            return new Cell(nested(parser), Cell.Origin.NESTED, line);
        }
        return token == JsonToken.VALUE_NULL || hints.nulls().contains(parser.getText())
                ? null
                : new Cell(
                        parser.getText(),
                        token == JsonToken.VALUE_STRING ? Cell.Origin.STRING : Cell.Origin.LITERAL,
                        line);
    }

    private static String nested(JsonParser parser) throws IOException {
        return JsonText.VERBATIM
                .copy(parser)
                .orElseThrow(() -> Ambiguity.of(
                        "A value on line " + parser.currentLocation().getLineNr()
                                + " is longer than 16 MiB. If it is the array of rows, name its key with --rows."));
    }

    /** An API's answer wraps its rows in one object, which could also be meant as one row. */
    private void requireNoWrapper() {
        columns.forEach((name, column) -> {
            Cell cell = cells.get(column);
            if (cell != null
                    && cell.origin() == Cell.Origin.NESTED
                    && cell.text().startsWith("[{")) {
                throw Ambiguity.of("The file is one object, with an array of objects under '" + name + "'. Use --rows '"
                        + name + "' to load those as rows, or --rows . to load the object as one row.");
            }
        });
    }
}

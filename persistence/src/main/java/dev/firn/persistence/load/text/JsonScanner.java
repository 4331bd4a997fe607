package dev.firn.persistence.load.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.base.Utf8;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits UTF-8 into JSON documents, or into the elements of an outer array. Each gets a new parser, so that after a bad
 * document reading resumes at the next line that opens one, indented no deeper.
 */
public final class JsonScanner implements Closeable {
    /** Reads one whole document, whose first token is current. It runs again if the document needed more input. */
    public interface Visitor {
        void visit(JsonParser document) throws IOException;
    }

    private final ByteWindow window;
    private final JsonFactory factory;
    private final boolean stripOuterArray;
    private boolean inArray;
    private long line = 1;
    private int indent;
    private int start;
    private int end;
    private long startLine;
    private @Nullable String flaw;

    public JsonScanner(InputStream utf8, boolean stripOuterArray, boolean allowDuplicates) throws IOException {
        this.window = new ByteWindow(utf8);
        this.stripOuterArray = stripOuterArray;
        this.factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .configure(StreamReadFeature.STRICT_DUPLICATE_DETECTION, !allowDuplicates)
                .build();
    }

    public void skipByteOrderMark() {
        window.skipByteOrderMark();
    }

    /** Moves to the next document and shows it to the visitor. False at the end of the file. */
    public boolean next(Visitor visitor) throws IOException {
        boolean recovering = flaw != null;
        if (recovering) {
            resume();
        }
        flaw = null;
        boolean found = skipSeparators();
        start = window.position;
        end = start;
        startLine = line;
        if (!found) {
            flaw = inArray && !recovering ? "the outer array is never closed" : null;
            inArray = false;
            return flaw != null;
        }
        while (window.tooClose(parse(visitor))) {
            if (!window.refill()) {
                flaw = "the document is longer than 32 MiB";
                break;
            }
            start = window.position;
        }
        if (flaw == null && !Utf8.isWellFormed(window.bytes, start, end - start)) {
            flaw = "Invalid UTF-8";
        }
        if (flaw == null) {
            advance(end);
        }
        return true;
    }

    /** Gives how far the parser read. */
    private int parse(Visitor visitor) throws IOException {
        parse(visitor, parser -> parser);
        if (flaw == null || !flaw.startsWith("Unrecognized token")) {
            return end;
        }
        try (BareWords words = new BareWords(window.bytes, start, extent())) {
            return parse(visitor, words::revealingUndefined);
        }
    }

    private int parse(Visitor visitor, UnaryOperator<JsonParser> view) throws IOException {
        flaw = null;
        try (JsonParser parser = view.apply(factory.createParser(window.bytes, start, extent() - start))) {
            try {
                parser.nextToken();
                visitor.visit(parser);
                parser.finishToken();
            } catch (JsonProcessingException e) {
                flaw = e.getOriginalMessage()
                        .replaceFirst("(?s)(: (was )?expect| \\(for | \\(start| \\(code|, from `).*", "");
            }
            end = Math.min(window.limit, start + (int) parser.currentLocation().getByteOffset());
            return end;
        }
    }

    /** Jackson accepts a bare number only before whitespace, so the parser is not shown a comma that follows one. */
    private int extent() {
        if ("{[\"".indexOf(window.bytes[start]) >= 0) {
            return window.limit;
        }
        int at = start + 1;
        while (at < window.limit && " \t\r\n,]".indexOf(window.bytes[at]) < 0) {
            at++;
        }
        return at;
    }

    private boolean skipSeparators() throws IOException {
        while (available()) {
            byte found = window.bytes[window.position];
            if (stripOuterArray && found == (inArray ? ']' : '[')) {
                inArray = !inArray;
            } else if (found != ' ' && found != '\n' && found != '\r' && found != '\t' && found != ',') {
                return true;
            }
            advance(window.position + 1);
        }
        return false;
    }

    private void resume() throws IOException {
        int wantedIndent = indent;
        long failedLine = line;
        while (available()
                && (line == failedLine || indent > wantedIndent || "{[".indexOf(window.bytes[window.position]) < 0)) {
            advance(window.position + 1);
        }
    }

    private boolean available() throws IOException {
        if (window.tooClose(window.position)) {
            window.refill();
        }
        return window.position < window.limit;
    }

    private void advance(int to) {
        byte[] bytes = window.bytes;
        int lineStart = window.position - indent;
        for (int at = window.position; at < to; at++) {
            if (bytes[at] == '\n') {
                line++;
                lineStart = at + 1;
            }
        }
        indent = to - lineStart;
        window.position = to;
    }

    /** Why the document is not JSON, if it is not. */
    public @Nullable String flaw() {
        return flaw;
    }

    /** The line on which the document starts, or for a bad one, where it goes wrong. */
    public long line() {
        return flaw == null
                ? startLine
                : startLine
                        + IntStream.range(start, Math.max(start, end - 1))
                                .filter(at -> window.bytes[at] == '\n')
                                .count();
    }

    public boolean spansLines() {
        return line > startLine;
    }

    public int length() {
        return end - start;
    }

    public String excerpt() {
        return new String(window.bytes, start, Math.min(length(), 2000), StandardCharsets.UTF_8);
    }

    public void copyTo(CsvWriter out) {
        out.text(window.bytes, start, end);
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}

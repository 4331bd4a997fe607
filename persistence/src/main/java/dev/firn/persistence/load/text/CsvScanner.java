package dev.firn.persistence.load.text;

import com.google.common.base.Utf8;
import dev.firn.persistence.load.text.CsvRecord.Flaw;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits UTF-8 into records and fields by Snowflake's rules, without copying. A quote counts only at the start of a
 * field. An escape character counts only before a delimiter, a quote or itself, and is data elsewhere.
 */
public final class CsvScanner implements Closeable {
    /** A record that is this long, with its delimiter, may be refused. */
    public static final int MAX_RECORD_BYTES = ByteWindow.MAX_RECORD_BYTES - ByteWindow.LOOKAHEAD;

    private static final int NONE = 1000;
    private static final int MAX_FIELDS = 100_000;

    private final ByteWindow window;
    private final CsvRecord record = new CsvRecord(this);
    private final byte[] fieldDelimiter;
    private final byte[] recordDelimiter;
    private final boolean byLine;
    private final boolean anyLineEnd;
    private final boolean trim;
    private final int quote;
    private final int escape;
    private final int unenclosedEscape;

    /** The delimiter if it is one byte that can be nothing else, which is the common case. */
    private final int simpleDelimiter;

    private final boolean[] stopsUnenclosed = new boolean[256];
    private final boolean[] stopsEnclosed = new boolean[256];

    private long line = 1;
    private int firstLineEnd;
    private boolean ascii;
    private int marks;
    private boolean stuck;
    private boolean escapesSeen;

    /** Whether a quote was doubled, or the escape character stood for itself. */
    private boolean othersSeen;

    public CsvScanner(InputStream utf8, CsvSyntax syntax) throws IOException {
        window = new ByteWindow(utf8);
        fieldDelimiter = syntax.fieldDelimiter().getBytes(StandardCharsets.UTF_8);
        recordDelimiter = syntax.recordDelimiter().getBytes(StandardCharsets.UTF_8);
        byLine = syntax.recordDelimiter().equals("\n");
        anyLineEnd = syntax.anyLineEnd();
        trim = syntax.trim();
        quote = character(syntax.quote());
        escape = character(syntax.escape());
        unenclosedEscape = character(syntax.unenclosedEscape());
        simpleDelimiter = fieldDelimiter.length == 1 && fieldDelimiter[0] != '\n' ? fieldDelimiter[0] : NONE;
        stopAt(stopsEnclosed, "\0\r\n" + syntax.quote() + syntax.escape());
        stopAt(
                stopsUnenclosed,
                "\0\r\n" + syntax.quote() + syntax.escape() + syntax.unenclosedEscape() + syntax.fieldDelimiter()
                        + syntax.recordDelimiter());
    }

    private static int character(String text) {
        return text.isEmpty() ? NONE : text.charAt(0);
    }

    private static void stopAt(boolean[] stops, String characters) {
        Arrays.fill(stops, 0x80, 0x100, true);
        characters.chars().filter(c -> c < 0x80).forEach(c -> stops[c] = true);
    }

    public boolean skipByteOrderMark() {
        return window.skipByteOrderMark();
    }

    /** Passes over one line whatever it holds, quotes included, and gives it with its end; nothing at the end of the file. */
    public String skipLine() throws IOException {
        boolean endsAtReturn = Arrays.equals(recordDelimiter, new byte[] {'\r'});
        int at = window.position;
        while (window.bytes[at] != '\n' && !(endsAtReturn && window.bytes[at] == '\r')) {
            at++;
        }
        if (window.tooClose(at) && window.refill()) {
            return skipLine();
        }
        int from = window.position;
        window.position = Math.min(at + 1, window.limit);
        line++;
        if (firstLineEnd == 0) {
            firstLineEnd = at > from && window.bytes[at - 1] == '\r' ? 2 : 1;
        }
        return new String(window.bytes, from, window.position - from, StandardCharsets.UTF_8);
    }

    /** The next record, which replaces the one before. */
    public @Nullable CsvRecord next() throws IOException {
        if (stuck || (window.position >= window.limit && window.ended)) {
            return null;
        }
        int end = scanRecord();
        while (window.tooClose(end) || record.size() > MAX_FIELDS) {
            if (record.size() > MAX_FIELDS || !window.refill()) {
                stuck = true;
                record.markFlawed(Flaw.TOO_LONG, record.size() - 1);
                return record;
            }
            end = scanRecord();
        }
        int ending = recordEnd(end);
        firstLineEnd = firstLineEnd == 0 ? ending : firstLineEnd;
        record.irregular |= ending != 0 && ending != firstLineEnd;
        record.end = end;
        window.position = end + ending;
        line += 1 + record.innerLines;
        if (!ascii && !Utf8.isWellFormed(window.bytes, record.start, record.length())) {
            record.markFlawed(Flaw.INVALID_CHARACTERS, firstInvalidField());
        }
        return record;
    }

    private int firstInvalidField() {
        return IntStream.range(0, record.size())
                .filter(f -> !Utf8.isWellFormed(window.bytes, record.from(f), record.to(f) - record.from(f)))
                .findFirst()
                .orElse(0);
    }

    private int scanRecord() {
        byte[] bytes = window.bytes;
        int at = window.position;
        record.begin(bytes, at, line);
        ascii = true;
        while (record.size() <= MAX_FIELDS) {
            int from = trim ? skipSpaces(at) : at;
            record.trimmed |= from != at;
            at = bytes[from] == quote ? enclosedField(from + 1) : unenclosedField(from);
            if (bytes[at] == simpleDelimiter) {
                at++;
            } else if (window.holds(at, fieldDelimiter)) {
                at += fieldDelimiter.length;
            } else {
                break;
            }
        }
        return at;
    }

    private int unenclosedField(int from) {
        marks = 0;
        int end = fieldEnd(from);
        int to = end;
        while (trim && to > from && isSpace(window.bytes[to - 1])) {
            to--;
            record.trimmed = true;
        }
        record.add(from, to, marks);
        return end;
    }

    private int fieldEnd(int from) {
        byte[] bytes = window.bytes;
        boolean[] stops = stopsUnenclosed;
        for (int at = from; ; at++) {
            while (!stops[bytes[at] & 0xff]) {
                at++;
            }
            byte found = bytes[at];
            if (found == simpleDelimiter || endsField(at)) {
                return at;
            }
            othersSeen |= found == escape;
            if (found == unenclosedEscape && escapedLength(at + 1) > 0) {
                int length = escapedLength(at + 1);
                at += length;
                record.innerLines += bytes[at] == '\n' ? 1 : 0;
                record.irregular = true;
                marks = CsvRecord.ESCAPED;
                ascii = false;
            } else if (found < 0) {
                ascii = false;
            } else if (found != unenclosedEscape && (found != escape || found == quote)) {
                record.innerLines += found == '\n' ? 1 : 0;
                record.irregular = true;
            }
        }
    }

    private int enclosedField(int from) {
        byte[] bytes = window.bytes;
        int found = CsvRecord.ENCLOSED;
        int at = from;
        for (; ; at++) {
            while (!stopsEnclosed[bytes[at] & 0xff]) {
                at++;
            }
            if (at >= window.limit) {
                record.markFlawed(Flaw.UNCLOSED_QUOTE, record.size());
                record.add(from, at, found);
                return at;
            }
            if (escapesInQuotes(at)) {
                othersSeen |= bytes[at] == quote;
                escapesSeen |= bytes[at++] != quote;
                found |= CsvRecord.ESCAPED;
            } else if (bytes[at] == quote) {
                break;
            } else {
                ascii &= bytes[at] >= 0;
                othersSeen |= bytes[at] == escape;
                record.innerLines += bytes[at] == '\n' ? 1 : 0;
                record.irregular |= bytes[at] == 0 || (bytes[at] == '\r' && bytes[at + 1] != '\n');
            }
        }
        record.add(from, at, found);
        int end = trim ? skipSpaces(at + 1) : at + 1;
        record.trimmed |= end != at + 1;
        if (bytes[end] == simpleDelimiter || endsField(end)) {
            return end;
        }
        record.markFlawed(Flaw.TEXT_AFTER_QUOTE, record.size() - 1);
        return fieldEnd(end);
    }

    private boolean escapesInQuotes(int at) {
        byte here = window.bytes[at];
        byte next = window.bytes[at + 1];
        return (here == quote && next == quote) || (here == escape && (next == quote || next == escape));
    }

    private boolean endsField(int at) {
        return at >= window.limit || recordEnd(at) > 0 || window.holds(at, fieldDelimiter);
    }

    /** The length of the record delimiter that stands here, or 0. */
    private int recordEnd(int at) {
        if (!byLine || at >= window.limit) {
            return window.holds(at, recordDelimiter) ? recordDelimiter.length : 0;
        }
        if (window.bytes[at] == '\r') {
            return at + 1 < window.limit && window.bytes[at + 1] == '\n' ? 2 : anyLineEnd ? 1 : 0;
        }
        return window.bytes[at] == '\n' ? 1 : 0;
    }

    /** The length in bytes of the token here that a preceding escape character would turn into data. */
    private int escapedLength(int at) {
        if (window.bytes[at] == unenclosedEscape || window.bytes[at] == quote) {
            return 1;
        }
        return window.holds(at, fieldDelimiter) ? fieldDelimiter.length : recordEnd(at);
    }

    private int skipSpaces(int from) {
        int at = from;
        while (isSpace(window.bytes[at]) && !endsField(at)) {
            at++;
        }
        return at;
    }

    private static boolean isSpace(byte found) {
        return found == ' ' || found == '\t';
    }

    byte[] unescape(int from, int to, boolean enclosed) {
        byte[] plain = new byte[to - from];
        int length = 0;
        for (int at = from; at < to; ) {
            int kept = enclosed
                    ? escapesInQuotes(at) ? 1 : 0
                    : window.bytes[at] == unenclosedEscape ? escapedLength(at + 1) : 0;
            at += kept > 0 ? 1 : 0;
            for (int end = Math.min(to, at + Math.max(kept, 1)); at < end; at++) {
                plain[length++] = window.bytes[at];
            }
        }
        return Arrays.copyOf(plain, length);
    }

    /** Whether the escape character has been used inside quotes. */
    public boolean usesEscapes() {
        return escapesSeen;
    }

    /** Whether escapes are mixed with forms that a stricter reader would refuse or read differently. */
    public boolean mixesEscapes() {
        return escapesSeen && othersSeen;
    }

    /** Whether the first line ended with CR LF. A record that ends otherwise is not regular. */
    public boolean windowsLineEnds() {
        return firstLineEnd == 2;
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}

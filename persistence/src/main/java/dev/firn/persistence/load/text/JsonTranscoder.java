package dev.firn.persistence.load.text;

import static dev.firn.persistence.load.text.JsonScalars.FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.planner.function.value.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's JSON objects into delimited lines by moving bytes, without building values. A line holds either the whole
 * object as {@link Json} would write it, or some of its members as text. It gives up on anything unusual, valid or not.
 *
 * <p>Every member follows a {@link #DELIMITER}, so such a line starts with an empty field. Otherwise a single NULL would make
 * a blank line, and a string could pass for a byte order mark.
 */
public final class JsonTranscoder implements Closeable {
    /** Control characters, which JSON text holds only as escapes. */
    public static final char DELIMITER = 1;

    public static final char QUOTE = 2;

    private static final int DEEPEST = 100;
    private static final int MOST_MEMBERS = 1000;
    private static final int LONGEST = 1 << 20;

    private static final int FLUSH_AT = 64 * 1024;

    /** Where a member stands in the output, and where its key ends. */
    private record Member(int start, int keyEnd, int end) {}

    /**
     * Which members become the fields of a line.
     *
     * @param places the field for a key, or -1 if it is not wanted
     * @param takesScalar whether a field takes a scalar's text, as opposed to its JSON
     * @param strings what a string becomes, if any is changed; a null result is NULL
     */
    public record Fields(
            int count,
            ToIntFunction<String> places,
            IntPredicate takesScalar,
            Optional<Function<String, @Nullable String>> strings) {}

    /** A key of the outermost objects. */
    private static final class Key {
        final byte[] quoted;
        final int field;
        long lastSeenIn;

        /** The key that followed it last time, which spares most look-ups. */
        @Nullable
        Key next;

        Key(byte[] quoted, int field) {
            this.quoted = quoted;
            this.field = field;
        }
    }

    private final ByteWindow window;
    private final @Nullable Fields fields;
    private final boolean multiLine;
    private final JsonScalars scalars = new JsonScalars();
    private final Map<String, Key> keys = new HashMap<>();
    private final Key beforeFirst = new Key(new byte[0], -1);

    /** Where each field's value lies in the window. An end of 0 stands for NULL. */
    private final int[] starts;

    private final int[] ends;
    private final boolean[] escaped;
    private byte[] out = new byte[2 * FLUSH_AT];
    private int length;
    private long attempts;
    private long documents;
    private int longest;

    /**
     * @param fields null to keep each object whole
     * @param multiLine whether an object may span lines
     */
    public JsonTranscoder(InputStream utf8, @Nullable Fields fields, boolean multiLine) throws IOException {
        window = new ByteWindow(utf8);
        this.fields = fields;
        this.multiLine = multiLine;
        starts = new int[fields == null ? 0 : fields.count()];
        ends = new int[starts.length];
        escaped = new boolean[starts.length];
    }

    /** Reads the whole file, and says whether the lines hold all of it. */
    public boolean copyTo(OutputStream lines, boolean stripOuterArray) throws IOException {
        boolean inArray = false;
        while (true) {
            if (window.tooClose(window.position)) {
                window.refill();
            }
            if (window.position >= window.limit) {
                lines.write(out, 0, length);
                boolean matched = fields == null || keys.values().stream().anyMatch(key -> key.field >= 0);
                return documents > 0 && !inArray && matched;
            }
            byte next = window.bytes[window.position];
            if (stripOuterArray && next == (inArray ? ']' : '[')) {
                inArray = !inArray;
                window.position++;
            } else if (isBlank(next) || next == ',') {
                window.position++;
            } else if (next != '{' || !document()) {
                return false;
            } else if (length >= FLUSH_AT) {
                lines.write(out, 0, length);
                length = 0;
            }
        }
    }

    public long documents() {
        return documents;
    }

    public int longestLine() {
        return longest;
    }

    private boolean document() throws IOException {
        int start = length;
        int end = line(window.position);
        // It may only have been cut by the window's end.
        while (end == FAILED && !window.ended && window.limit - window.position < LONGEST && window.refill()) {
            length = start;
            end = line(window.position);
        }
        if (end == FAILED || !scalars.wereUtf8(window.bytes, window.position, end)) {
            return false;
        }
        window.position = end;
        put('\n');
        documents++;
        longest = Math.max(longest, length - start);
        return true;
    }

    /** This and the methods below copy what starts at an index of the window, and return the index after it, or FAILED. */
    private int line(int from) {
        if (fields == null) {
            return object(from, 1);
        }
        int end = locate(from, fields);
        for (int field = 0; field < ends.length && end != FAILED; field++) {
            put(DELIMITER);
            if (ends[field] > 0 && !putField(field, fields)) {
                return FAILED;
            }
        }
        return end;
    }

    /** Checks an object and notes where its wanted values are, leaving the output as it was. */
    private int locate(int from, Fields wanted) {
        Arrays.fill(ends, 0);
        attempts++;
        Key key = beforeFirst;
        int at = from;
        do {
            at = blanks(at + 1);
            key = keyAt(at, key, wanted);
            if (key == null || key.lastSeenIn == attempts) {
                return FAILED;
            }
            key.lastSeenIn = attempts;
            at = blanks(at + key.quoted.length);
            at = window.bytes[at] == ':' ? locateValue(blanks(at + 1), key.field) : FAILED;
            if (at == FAILED) {
                return FAILED;
            }
            at = blanks(at);
        } while (window.bytes[at] == ',');
        return window.bytes[at] == '}' ? at + 1 : FAILED;
    }

    private @Nullable Key keyAt(int at, Key previous, Fields wanted) {
        if (previous.next != null && window.holds(at, previous.next.quoted)) {
            return previous.next;
        }
        int end = window.bytes[at] == '"' ? scalars.text(window.bytes, at) : FAILED;
        if (end == FAILED || scalars.escaped || keys.size() == MOST_MEMBERS) {
            return null;
        }
        Key key = keys.computeIfAbsent(
                new String(window.bytes, at + 1, end - at - 2, UTF_8),
                name -> new Key(
                        Arrays.copyOfRange(window.bytes, at, end),
                        wanted.places().applyAsInt(name)));
        if (key.field >= 0 && !wanted.takesScalar().test(key.field)) {
            return null;
        }
        previous.next = key;
        return key;
    }

    private int locateValue(int at, int field) {
        byte first = window.bytes[at];
        if (field < 0 && (first == '{' || first == '[')) {
            int kept = length;
            int end = value(at, 1);
            length = kept;
            return end;
        }
        int end = switch (first) {
            case '"' -> scalars.text(window.bytes, at);
            case 't', 'f', 'n' -> JsonScalars.word(window, at);
            default -> scalars.number(window.bytes, at);
        };
        if (field >= 0) {
            starts[field] = at;
            ends[field] = first == 'n' ? 0 : end;
            escaped[field] = scalars.escaped;
        }
        return end;
    }

    /** False for a string that holds the quote. */
    private boolean putField(int field, Fields wanted) {
        int from = starts[field];
        int to = ends[field];
        if (window.bytes[from] != '"') {
            put(window.bytes, from, to);
        } else if (!escaped[field] && wanted.strings().isEmpty()) {
            putQuoted(window.bytes, from + 1, to - 1);
        } else {
            String text = JsonScalars.unescape(new String(window.bytes, from + 1, to - from - 2, UTF_8));
            String kept = wanted.strings().isPresent() ? wanted.strings().get().apply(text) : text;
            if (kept != null) {
                byte[] bytes = kept.getBytes(UTF_8);
                putQuoted(bytes, 0, bytes.length);
            }
            return text.indexOf(QUOTE) < 0;
        }
        return true;
    }

    private void putQuoted(byte[] bytes, int from, int to) {
        put(QUOTE);
        put(bytes, from, to);
        put(QUOTE);
    }

    private int value(int at, int depth) {
        return switch (window.bytes[at]) {
            case '{' -> depth < DEEPEST ? object(at, depth + 1) : FAILED;
            case '[' -> depth < DEEPEST ? array(at, depth + 1) : FAILED;
            case '"' -> text(at);
            case 't', 'f', 'n' -> copy(at, JsonScalars.word(window, at));
            default -> number(at);
        };
    }

    private int array(int from, int depth) {
        put('[');
        int at = blanks(from + 1);
        for (boolean first = true; window.bytes[at] != ']'; first = false) {
            if (!first && window.bytes[at] != ',') {
                return FAILED;
            }
            at = value(first ? at : blanks(copy(at, at + 1)), depth);
            if (at == FAILED) {
                return FAILED;
            }
            at = blanks(at);
        }
        return copy(at, at + 1);
    }

    private int object(int from, int depth) {
        put('{');
        List<Member> members = new ArrayList<>();
        int at = blanks(from + 1);
        while (window.bytes[at] != '}') {
            if (!members.isEmpty() && (window.bytes[at] != ',' || members.size() == MOST_MEMBERS)) {
                return FAILED;
            }
            at = member(members.isEmpty() ? at : blanks(copy(at, at + 1)), depth, members);
            if (at == FAILED) {
                return FAILED;
            }
            at = blanks(at);
        }
        return sort(members) ? copy(at, at + 1) : FAILED;
    }

    private int member(int from, int depth, List<Member> members) {
        int start = length;
        int at = window.bytes[from] == '"' ? copy(from, scalars.text(window.bytes, from)) : FAILED;
        if (at == FAILED || scalars.escaped) {
            return FAILED;
        }
        int keyEnd = length - 1;
        at = blanks(at);
        at = window.bytes[at] == ':' ? value(blanks(copy(at, at + 1)), depth) : FAILED;
        members.add(new Member(start, keyEnd, length));
        return at;
    }

    /** Puts the members just written in order of their keys, unless two have the same. */
    private boolean sort(List<Member> members) {
        if (members.size() < 2) {
            return true;
        }
        int start = members.get(0).start();
        members.sort(this::compareKeys);
        for (int i = 1; i < members.size(); i++) {
            if (compareKeys(members.get(i - 1), members.get(i)) == 0) {
                return false;
            }
        }
        int end = length;
        for (Member member : members) {
            put(out, member.start(), member.end());
            put(',');
        }
        System.arraycopy(out, end, out, start, end - start);
        length = end;
        return true;
    }

    private int compareKeys(Member left, Member right) {
        int first = Byte.compareUnsigned(out[left.start() + 1], out[right.start() + 1]);
        boolean decided = first != 0 && left.keyEnd() > left.start() + 1 && right.keyEnd() > right.start() + 1;
        return decided
                ? first
                : Arrays.compareUnsigned(out, left.start(), left.keyEnd(), out, right.start(), right.keyEnd());
    }

    private int text(int from) {
        int end = scalars.text(window.bytes, from);
        return end != FAILED && scalars.escaped && hasOptionalEscape(from, end) ? respell(from, end) : copy(from, end);
    }

    private boolean hasOptionalEscape(int from, int to) {
        for (int at = from; at < to; at++) {
            if (window.bytes[at] == '\\' && (window.bytes[++at] == 'u' || window.bytes[at] == '/')) {
                return true;
            }
        }
        return false;
    }

    private int number(int from) {
        int end = scalars.number(window.bytes, from);
        if (end == FAILED || (scalars.scale == 0 && !scalars.exponent)) {
            return copy(from, end);
        }
        int last = end;
        while (window.bytes[last - 1] == '0') {
            last--;
        }
        boolean whole = window.bytes[last - 1] == '.';
        if (scalars.exponent || (whole && window.bytes[from] == '-')) {
            return respell(from, end);
        }
        copy(from, whole ? last - 1 : last);
        return end;
    }

    private int respell(int from, int to) {
        byte[] spelled = Json.write(Json.parse(new String(window.bytes, from, to - from, UTF_8)))
                .getBytes(UTF_8);
        put(spelled, 0, spelled.length);
        return to;
    }

    private int blanks(int from) {
        int at = from;
        while (at < window.limit && isBlank(window.bytes[at]) && (multiLine || window.bytes[at] != '\n')) {
            at++;
        }
        return at;
    }

    private static boolean isBlank(byte found) {
        return found == ' ' || found == '\n' || found == '\r' || found == '\t';
    }

    private int copy(int from, int to) {
        if (to != FAILED) {
            put(window.bytes, from, to);
        }
        return to;
    }

    private void put(byte[] bytes, int from, int to) {
        makeRoom(to - from);
        System.arraycopy(bytes, from, out, length, to - from);
        length += to - from;
    }

    private void put(char sign) {
        makeRoom(1);
        out[length++] = (byte) sign;
    }

    private void makeRoom(int bytes) {
        if (length + bytes > out.length) {
            out = Arrays.copyOf(out, 2 * (length + bytes));
        }
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}

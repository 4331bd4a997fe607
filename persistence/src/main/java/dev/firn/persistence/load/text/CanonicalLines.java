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
import java.util.List;

/**
 * Copies a file's JSON objects as {@link Json} would write them, one on each line, by moving bytes and building no
 * values. Only a scalar whose spelling may change goes through {@link Json} itself. It gives up on anything unusual,
 * valid or not.
 */
public final class CanonicalLines implements Closeable {
    private static final int DEEPEST = 100;
    private static final int MOST_MEMBERS = 1000;
    private static final int LONGEST = 1 << 20;

    private static final int FLUSH_AT = 64 * 1024;

    /** Where a member stands in the output, and where its key ends. */
    private record Member(int start, int keyEnd, int end) {}

    private final ByteWindow window;
    private final JsonScalars scalars = new JsonScalars();
    private byte[] out = new byte[2 * FLUSH_AT];
    private int length;
    private long documents;
    private int longest;

    public CanonicalLines(InputStream utf8) throws IOException {
        window = new ByteWindow(utf8);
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
                return documents > 0 && !inArray;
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
        int end = value(window.position, 0);
        // It may only have been cut by the window's end.
        while (end == FAILED && !window.ended && window.limit - window.position < LONGEST && window.refill()) {
            length = start;
            end = value(window.position, 0);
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

    /** Each of these copies what starts at a place, and gives the place after it. */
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
        while (at < window.limit && isBlank(window.bytes[at])) {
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

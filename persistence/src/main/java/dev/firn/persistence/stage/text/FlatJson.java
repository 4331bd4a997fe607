package dev.firn.persistence.stage.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.firn.planner.type.SqlType;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks, without building any value, that a file has one flat object on each line, spelled so that every JSON reader
 * reads it alike. It notes what each key holds. It gives up on anything else, valid or not.
 */
public final class FlatJson implements Closeable {
    private static final int LONGEST_LINE = 32 * 1024;

    private static final int MOST_KEYS = 512;
    private static final int FAILED = -1;
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final boolean[] STOPS_TEXT = new boolean[256];

    static {
        Arrays.fill(STOPS_TEXT, 0, ' ', true);
        Arrays.fill(STOPS_TEXT, 0x80, 0x100, true);
        STOPS_TEXT['"'] = true;
        STOPS_TEXT['\\'] = true;
    }

    /** What a value other than null is. */
    public enum Kind {
        TEXT,
        NUMBER,
        BOOLEAN
    }

    /** A key, and the values that it has had. */
    public static final class Member {
        private final byte[] quoted;
        private @Nullable Kind kind;
        private boolean mixed;
        private int wholeDigits;
        private int scale;
        private boolean exponent;
        private long lastLine;
        private @Nullable Member next;

        private Member(byte[] quoted) {
            this.quoted = quoted;
        }

        public String name() {
            return new String(quoted, 1, quoted.length - 2, UTF_8);
        }

        /** Whether it has had no other kind of value. */
        public boolean holdsOnly(Kind wanted) {
            return !mixed && (kind == null || kind == wanted);
        }

        /** The most digits that its numbers have after the point. */
        public int scale() {
            return scale;
        }

        /** The digits that hold all its numbers at that scale. */
        public int precision() {
            return exponent ? Integer.MAX_VALUE : wholeDigits + scale;
        }

        private void holds(Kind found) {
            if (kind != found) {
                mixed |= kind != null;
                kind = found;
            }
        }
    }

    private final ByteWindow window;
    private final List<Member> members = new ArrayList<>();

    /** Stands before the first key of a line. Each member remembers which came after it, which is seldom wrong. */
    private final Member opening = new Member(new byte[2]);

    private long lines;
    private boolean ascii;

    public FlatJson(InputStream utf8) throws IOException {
        window = new ByteWindow(utf8);
    }

    /** Reads the whole file, and says whether it is flat. */
    public boolean survey() throws IOException {
        while (window.position < window.limit || !window.ended) {
            if (!window.ended && window.limit - window.position <= LONGEST_LINE) {
                window.refill();
                continue;
            }
            int start = window.position;
            lines++;
            ascii = true;
            int end = line(window.bytes, start);
            if (end == FAILED
                    || end - start >= LONGEST_LINE
                    || !(ascii || Utf8.isWellFormed(window.bytes, start, end - start))) {
                return false;
            }
            window.position = Math.min(end + 1, window.limit);
        }
        return lines > 0;
    }

    public long lines() {
        return lines;
    }

    public List<Member> members() {
        return members;
    }

    /** Each of these gives the place after what it has read. The line feed at the window's limit ends them all. */
    private int line(byte[] bytes, int from) {
        if (bytes[from] != '{') {
            return FAILED;
        }
        Member member = opening;
        int at = from;
        do {
            at = blanks(bytes, at + 1);
            member = key(bytes, at, member);
            if (member == null || member.lastLine == lines) {
                return FAILED;
            }
            member.lastLine = lines;
            at = blanks(bytes, at + member.quoted.length);
            at = bytes[at] == ':' ? value(bytes, blanks(bytes, at + 1), member) : FAILED;
            if (at == FAILED) {
                return FAILED;
            }
            at = blanks(bytes, at);
        } while (bytes[at] == ',');
        if (bytes[at] != '}') {
            return FAILED;
        }
        at += bytes[at + 1] == '\r' ? 2 : 1;
        return bytes[at] == '\n' ? at : FAILED;
    }

    private static int blanks(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    private @Nullable Member key(byte[] bytes, int at, Member previous) {
        if (previous.next == null || !window.holds(at, previous.next.quoted)) {
            previous.next = members.stream()
                    .filter(known -> window.holds(at, known.quoted))
                    .findFirst()
                    .orElseGet(() -> newMember(bytes, at));
        }
        return previous.next;
    }

    private @Nullable Member newMember(byte[] bytes, int at) {
        int end = bytes[at] == '"' ? text(bytes, at + 1) : FAILED;
        if (end <= at + 2 || members.size() == MOST_KEYS) {
            return null;
        }
        Member member = new Member(Arrays.copyOfRange(bytes, at, end));
        members.add(member);
        return member.name().contains("\\") ? null : member;
    }

    private int value(byte[] bytes, int at, Member member) {
        switch (bytes[at]) {
            case '"' -> {
                member.holds(Kind.TEXT);
                return text(bytes, at + 1);
            }
            case 't', 'f' -> {
                member.holds(Kind.BOOLEAN);
                return word(at, bytes[at] == 't' ? TRUE : FALSE);
            }
            case 'n' -> {
                return word(at, NULL);
            }
            default -> {
                member.holds(Kind.NUMBER);
                return number(bytes, at, member);
            }
        }
    }

    private int word(int at, byte[] word) {
        return window.holds(at, word) ? at + word.length : FAILED;
    }

    private int text(byte[] bytes, int from) {
        for (int at = from; ; ) {
            while (!STOPS_TEXT[bytes[at] & 0xff]) {
                at++;
            }
            if (bytes[at] == '"') {
                return at + 1;
            }
            ascii &= bytes[at] >= 0;
            at = bytes[at] < 0 ? at + 1 : bytes[at] == '\\' ? escape(bytes, at) : FAILED;
            if (at == FAILED) {
                return FAILED;
            }
        }
    }

    /** Readers differ on NUL and on half a surrogate pair. */
    private static int escape(byte[] bytes, int at) {
        if (bytes[at + 1] != 'u') {
            return "\"\\/bfnrt".indexOf(bytes[at + 1]) >= 0 ? at + 2 : FAILED;
        }
        char first = unit(bytes, at);
        if (Character.isHighSurrogate(first)) {
            return Character.isLowSurrogate(unit(bytes, at + 6)) ? at + 12 : FAILED;
        }
        return first == 0 || Character.isLowSurrogate(first) ? FAILED : at + 6;
    }

    /** The character of a numeric escape; 0 if there is none here. */
    private static char unit(byte[] bytes, int at) {
        if (bytes[at] != '\\' || bytes[at + 1] != 'u') {
            return 0;
        }
        int unit = 0;
        for (int i = at + 2; i < at + 6; i++) {
            if (!HexFormat.isHexDigit(bytes[i])) {
                return 0;
            }
            unit = unit * 16 + HexFormat.fromHexDigit(bytes[i]);
        }
        return (char) unit;
    }

    private static int number(byte[] bytes, int from, Member member) {
        int first = bytes[from] == '-' ? from + 1 : from;
        int at = digits(bytes, first);
        boolean negativeZero = first > from && bytes[first] == '0' && bytes[at] != '.';
        if (at == first || (bytes[first] == '0' && at > first + 1) || negativeZero) {
            return FAILED;
        }
        member.wholeDigits = Math.max(member.wholeDigits, at - first);
        if (bytes[at] == '.') {
            int point = at;
            at = digits(bytes, point + 1);
            if (at == point + 1) {
                return FAILED;
            }
            member.scale = Math.max(member.scale, at - point - 1);
        }
        if (bytes[at] == 'e' || bytes[at] == 'E') {
            int power = bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1;
            at = digits(bytes, power);
            member.exponent = true;
            if (at == power || at > power + 2) {
                return FAILED;
            }
        }
        return at - from > SqlType.MAX_DIGITS ? FAILED : at;
    }

    private static int digits(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}

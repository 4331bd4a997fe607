package dev.firn.persistence.load.text;

import static dev.firn.persistence.load.text.JsonScalars.FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks, without building any value, that a file has one flat object on each line, spelled so that every JSON reader
 * reads it alike. It notes what each key holds. It gives up on anything else, valid or not.
 */
public final class FlatJson implements Closeable {
    private static final int LONGEST_LINE = 32 * 1024;

    private static final int MOST_KEYS = 512;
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
    private final JsonScalars scalars = new JsonScalars();
    private final List<Member> members = new ArrayList<>();

    /** Stands before the first key of a line. Each member remembers which came after it, which is seldom wrong. */
    private final Member opening = new Member(new byte[2]);

    private long lines;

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
            int end = line(window.bytes, start);
            if (end == FAILED || end - start >= LONGEST_LINE || !scalars.wereUtf8(window.bytes, start, end)) {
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
        int end = bytes[at] == '"' ? scalars.text(bytes, at) : FAILED;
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
                return scalars.text(bytes, at);
            }
            case 't', 'f' -> {
                member.holds(Kind.BOOLEAN);
                return JsonScalars.word(window, at);
            }
            case 'n' -> {
                return JsonScalars.word(window, at);
            }
            default -> {
                member.holds(Kind.NUMBER);
                int end = scalars.number(bytes, at);
                member.wholeDigits = Math.max(member.wholeDigits, scalars.wholeDigits);
                member.scale = Math.max(member.scale, scalars.scale);
                member.exponent |= scalars.exponent;
                return end;
            }
        }
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}

package dev.firn.persistence.load.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.firn.planner.type.SqlType;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Skips JSON scalars, accepting only forms that every reader reads alike. Each method returns the index after its scalar,
 * or {@link #FAILED}. The line feed at a {@link ByteWindow}'s limit stops every loop.
 */
final class JsonScalars {
    static final int FAILED = -1;

    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String UNESCAPED = "\"\\/\b\f\n\r\t";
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

    /** Whether the last text had an escape. */
    boolean escaped;

    /** The last number's digits after its point, and whether it had an exponent. */
    int scale;

    boolean exponent;

    private boolean ascii = true;

    /** Whether the texts since the last call, which lie in this range, were valid UTF-8. */
    boolean wereUtf8(byte[] bytes, int from, int to) {
        boolean valid = ascii || Utf8.isWellFormed(bytes, from, to - from);
        ascii = true;
        return valid;
    }

    static int word(ByteWindow window, int at) {
        byte[] word = window.bytes[at] == 't' ? TRUE : window.bytes[at] == 'f' ? FALSE : NULL;
        return window.holds(at, word) ? at + word.length : FAILED;
    }

    int text(byte[] bytes, int quote) {
        escaped = false;
        for (int at = quote + 1; at != FAILED; ) {
            while (!STOPS_TEXT[bytes[at] & 0xff]) {
                at++;
            }
            if (bytes[at] == '"') {
                return at + 1;
            }
            ascii &= bytes[at] >= 0;
            escaped |= bytes[at] == '\\';
            at = bytes[at] < 0 ? at + 1 : bytes[at] == '\\' ? escape(bytes, at) : FAILED;
        }
        return FAILED;
    }

    /** The characters of a string that {@link #text} has accepted, given without its quotes. */
    static String unescape(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        int from = 0;
        for (int at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', from)) {
            char kind = text.charAt(at + 1);
            plain.append(text, from, at);
            from = at + (kind == 'u' ? 6 : 2);
            plain.append(
                    kind == 'u'
                            ? (char) HexFormat.fromHexDigits(text, at + 2, from)
                            : UNESCAPED.charAt(ESCAPES.indexOf(kind)));
        }
        return plain.append(text, from, text.length()).toString();
    }

    /** Readers differ on NUL and on half a surrogate pair. */
    private static int escape(byte[] bytes, int at) {
        if (bytes[at + 1] != 'u') {
            return ESCAPES.indexOf(bytes[at + 1]) >= 0 ? at + 2 : FAILED;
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

    int number(byte[] bytes, int from) {
        int first = bytes[from] == '-' ? from + 1 : from;
        int at = digits(bytes, first);
        int wholeDigits = at - first;
        boolean negativeZero = first > from && bytes[first] == '0' && bytes[at] != '.';
        if (wholeDigits == 0 || (bytes[first] == '0' && wholeDigits > 1) || negativeZero) {
            return FAILED;
        }
        scale = 0;
        if (bytes[at] == '.') {
            scale = digits(bytes, at + 1) - at - 1;
            if (scale == 0) {
                return FAILED;
            }
            at += scale + 1;
        }
        exponent = bytes[at] == 'e' || bytes[at] == 'E';
        if (exponent) {
            int power = bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1;
            at = digits(bytes, power);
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
}

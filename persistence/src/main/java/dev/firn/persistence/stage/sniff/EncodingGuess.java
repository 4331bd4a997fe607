package dev.firn.persistence.stage.sniff;

import com.google.common.base.Utf8;
import dev.firn.persistence.stage.format.Encodings;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells Unicode from Windows-1252, and both from anything else, which the user must name. */
final class EncodingGuess {
    private static final Charset WESTERN = Charset.forName("windows-1252");
    private static final int CHUNK = 256 * 1024;

    /** What other code pages look like when read as Windows-1252: runs of accents, or signs inside words. */
    private static final Pattern GARBLED = Pattern.compile("\\x{FFFD}|[^\\p{ASCII}\\u00a0]{4}|[À-ÿ]{3}"
            + "|\\p{L}[‚ƒ„†‡ˆ‰‹‘“”•˜›¡¢£¤¥¦§¨©«¬¯±³¶¸¹»¼½¾¿×÷]\\p{L}"
            + "|\\p{L}[‚ƒ„†‡ˆ‰‘˜¡¢¤¦¨¬¯¸¿]|\\p{L}[ŠŒŽŸ]\\p{Ll}|\\p{Ll}[ŠŒŽŸÀ-Þ](?!\\p{Ll}{2})");

    private EncodingGuess() {}

    static Charset of(InputStream file) throws IOException {
        BufferedInputStream in = new BufferedInputStream(file);
        in.mark(1024);
        byte[] start = in.readNBytes(1024);
        in.reset();
        Optional<Charset> evident = Encodings.announcedBy(start).or(() -> unmarkedUtf16(start));
        return evident.isPresent() ? evident.get() : byContent(in);
    }

    /** Separators and digits put a zero in every other byte. */
    private static Optional<Charset> unmarkedUtf16(byte[] start) {
        int[] zeros = new int[2];
        for (int i = 0; i < start.length; i++) {
            zeros[i % 2] += start[i] == 0 ? 1 : 0;
        }
        return Math.abs(zeros[0] - zeros[1]) * 6 <= start.length
                ? Optional.empty()
                : Optional.of(zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE);
    }

    private static Charset byContent(InputStream in) throws IOException {
        long utf8Line = 0;
        long otherLine = 0;
        long line = 1;
        ByteArrayOutputStream word = new ByteArrayOutputStream();
        byte[] chunk = new byte[CHUNK + 1];
        boolean foreign = false;
        byte before = ' ';
        for (int read = CHUNK; read == CHUNK; ) {
            read = in.readNBytes(chunk, 0, CHUNK);
            chunk[read] = '\n';
            for (int i = 0; i < (read == CHUNK ? read : read + 1); i++) {
                byte found = chunk[i];
                if (found < 0 && !foreign) {
                    foreign = true;
                    word.write(before);
                }
                if (foreign && word.size() < CHUNK) {
                    word.write(found);
                }
                if (foreign && found >= 0 && found < 'A') {
                    if (word.size() >= CHUNK || Utf8.isWellFormed(word.toByteArray())) {
                        utf8Line = utf8Line == 0 ? line : utf8Line;
                    } else {
                        otherLine = otherLine == 0 ? line : otherLine;
                        requireWestern(word.toString(WESTERN), line);
                    }
                    word.reset();
                    foreign = false;
                }
                line += found == '\n' ? 1 : 0;
                before = found;
            }
        }
        if (utf8Line > 0 && otherLine > 0) {
            throw Doubt.of("The file mixes encodings: line " + utf8Line + " is UTF-8 and line " + otherLine
                    + " is not. Save it again as UTF-8, or name one encoding with --encoding.");
        }
        return otherLine > 0 ? WESTERN : StandardCharsets.UTF_8;
    }

    private static void requireWestern(String word, long line) {
        if (GARBLED.matcher(word).find()) {
            throw Doubt.of("Line " + line + " is not UTF-8, and in Windows-1252 it would read '"
                    + word.substring(0, Math.min(word.length() - 1, 40)).strip()
                    + "'. Name the file's encoding with --encoding, such as windows-1251, shift_jis or windows-1252.");
        }
    }
}

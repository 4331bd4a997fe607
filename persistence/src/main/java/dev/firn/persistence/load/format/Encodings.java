package dev.firn.persistence.load.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.input.ReaderInputStream;

/** Character sets under the names that Snowflake gives them, such as UTF16 and WINDOWS1252, or their usual ones. */
public final class Encodings {
    private static final String LONE_SURROGATE = "\uDC00";

    private Encodings() {}

    public static Charset named(String name) {
        String wanted = bare(name);
        if (wanted.equals("UTF8")) {
            return StandardCharsets.UTF_8;
        }
        return Charset.availableCharsets().values().stream()
                .filter(charset -> Stream.concat(Stream.of(charset.name()), charset.aliases().stream())
                        .anyMatch(alias -> bare(alias).equals(wanted)))
                .findFirst()
                .orElseThrow(() -> FormatOptions.refusal(
                        "Unknown encoding '" + name + "'. Common ones are UTF8, UTF16, WINDOWS1252 and ISO88591."));
    }

    /**
     * The text as UTF-8. What cannot be decoded becomes U+FFFD if it is to be replaced. Otherwise it stays in place as
     * invalid UTF-8, so that the reader can name its line and go on to the next.
     */
    public static InputStream asUtf8(InputStream bytes, Charset charset, boolean replaceInvalid) throws IOException {
        if (charset.equals(StandardCharsets.UTF_8) && !replaceInvalid) {
            return bytes;
        }
        CharsetDecoder decoder = charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(replaceInvalid ? "\uFFFD" : LONE_SURROGATE);
        return ReaderInputStream.builder()
                .setReader(new InputStreamReader(bytes, decoder))
                .setCharsetEncoder(new FlawKeepingEncoder())
                .get();
    }

    /** Writes a lone surrogate as a byte that UTF-8 never has. The JDK's encoder takes only a valid replacement. */
    private static final class FlawKeepingEncoder extends CharsetEncoder {
        private final CharsetEncoder utf8 = StandardCharsets.UTF_8.newEncoder();

        FlawKeepingEncoder() {
            super(StandardCharsets.UTF_8, 1, 3, new byte[] {(byte) 0xff});
            onMalformedInput(CodingErrorAction.REPLACE);
        }

        @Override
        public boolean isLegalReplacement(byte[] replacement) {
            return true;
        }

        @Override
        protected CoderResult encodeLoop(CharBuffer in, ByteBuffer out) {
            return utf8.encode(in, out, false);
        }
    }

    private static String bare(String name) {
        return name.toUpperCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }
}

package dev.firn.persistence.stage.text;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/**
 * Text in any encoding, as UTF-8. What cannot be decoded is replaced in place rather than thrown, so that the reader
 * can name the line that holds it.
 */
public final class Utf8Stream extends InputStream {
    private static final int CHUNK = 32 * 1024;
    private static final byte[] NEVER_VALID = {(byte) 0xff};
    private static final byte[] REPLACEMENT = "\uFFFD".getBytes(StandardCharsets.UTF_8);

    private final InputStream in;
    private final CharsetDecoder decoder;
    private final byte[] substitute;
    private final ByteBuffer undecoded = ByteBuffer.allocate(CHUNK).flip();
    private final CharBuffer characters = CharBuffer.allocate(2 * CHUNK);
    private ByteBuffer ready = ByteBuffer.allocate(0);
    private boolean ended;

    private Utf8Stream(InputStream in, Charset charset, byte[] substitute) {
        this.in = in;
        this.decoder = charset.newDecoder();
        this.substitute = substitute;
    }

    /** Leaves invalid UTF-8 wherever the input is invalid, unless that is to be replaced by U+FFFD. */
    public static InputStream of(InputStream in, Charset charset, boolean replaceInvalid) {
        return charset.equals(StandardCharsets.UTF_8) && !replaceInvalid
                ? in
                : new Utf8Stream(in, charset, replaceInvalid ? REPLACEMENT : NEVER_VALID);
    }

    @Override
    public int read() throws IOException {
        return fill() ? ready.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, ready.remaining());
        ready.get(into, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        while (!ready.hasRemaining() && !ended) {
            undecoded.compact();
            int wanted = undecoded.remaining();
            int read = in.readNBytes(undecoded.array(), undecoded.position(), wanted);
            ended = read < wanted;
            undecoded.position(undecoded.position() + read).flip();
            ready = ByteBuffer.wrap(decode());
        }
        return ready.hasRemaining();
    }

    private byte[] decode() {
        ByteArrayOutputStream out = new ByteArrayOutputStream(CHUNK);
        CoderResult result;
        do {
            result = decoder.decode(undecoded, characters.clear(), ended);
            out.writeBytes(characters.flip().toString().getBytes(StandardCharsets.UTF_8));
            if (result.isError()) {
                out.writeBytes(substitute);
                undecoded.position(undecoded.position() + result.length());
            }
        } while (!result.isUnderflow());
        return out.toByteArray();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}

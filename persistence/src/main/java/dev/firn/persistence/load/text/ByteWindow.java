package dev.firn.persistence.load.text;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The part of a stream that a reader of records is looking at. It grows to hold the longest record. */
final class ByteWindow implements Closeable {
    static final int MAX_RECORD_BYTES = 32 * 1024 * 1024;

    /** More than the longest delimiter: a reader may look this far past its place without checking the limit. */
    static final int LOOKAHEAD = 128;

    private final InputStream in;

    /** A line feed always stands at the limit, so that scanning loops need no second test. */
    byte[] bytes = new byte[128 * 1024 + LOOKAHEAD];

    int position;
    int limit;
    boolean ended;

    ByteWindow(InputStream in) throws IOException {
        this.in = in;
        refill();
    }

    /** Whether an index is so near the limit that more input could change how the bytes before it are read. */
    boolean tooClose(int index) {
        return !ended && index + LOOKAHEAD > limit;
    }

    /** Moves the position to the front and reads on. False if one record already fills the greatest window. */
    boolean refill() throws IOException {
        int kept = limit - position;
        if (kept >= MAX_RECORD_BYTES) {
            return false;
        }
        int capacity = bytes.length - LOOKAHEAD;
        byte[] next = kept > capacity / 2 && capacity < MAX_RECORD_BYTES ? new byte[2 * capacity + LOOKAHEAD] : bytes;
        System.arraycopy(bytes, position, next, 0, kept);
        bytes = next;
        position = 0;
        int wanted = bytes.length - LOOKAHEAD - kept;
        int read = in.readNBytes(bytes, kept, wanted);
        ended = read < wanted;
        limit = kept + read;
        bytes[limit] = '\n';
        return true;
    }

    boolean holds(int index, byte[] text) {
        if (text.length == 0 || index + text.length > limit) {
            return false;
        }
        for (int i = 0; i < text.length; i++) {
            if (bytes[index + i] != text[i]) {
                return false;
            }
        }
        return true;
    }

    boolean skipByteOrderMark() {
        byte[] mark = "\uFEFF".getBytes(StandardCharsets.UTF_8);
        boolean marked = holds(position, mark);
        position += marked ? mark.length : 0;
        return marked;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}

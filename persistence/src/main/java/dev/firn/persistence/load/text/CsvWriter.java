package dev.firn.persistence.load.text;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes unambiguous CSV: every text in double quotes, and an empty field for NULL. */
public final class CsvWriter implements Closeable {
    private final OutputStream out;
    private byte[] buffer = new byte[128 * 1024];
    private int length;
    private int recordStart;
    private int longestRecord;
    private boolean begun;

    public CsvWriter(OutputStream out) {
        this.out = out;
    }

    public void absent() {
        separate(0);
    }

    public void number(long value) {
        separate(20);
        int start = length;
        long rest = value;
        do {
            length++;
            rest /= 10;
        } while (rest > 0);
        rest = value;
        for (int at = length - 1; at >= start; at--, rest /= 10) {
            buffer[at] = (byte) ('0' + rest % 10);
        }
    }

    public void text(@Nullable String value) {
        if (value == null) {
            absent();
        } else {
            byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
            text(bytes, 0, bytes.length);
        }
    }

    public void field(CsvRecord record, int field) {
        if (record.escaped(field)) {
            text(record.text(field));
        } else {
            text(record.bytes, record.from(field), record.to(field));
        }
    }

    public void text(byte[] bytes, int from, int to) {
        separate(2 * (to - from) + 2);
        byte[] into = buffer;
        int at = length;
        into[at++] = '"';
        for (int i = from; i < to; i++) {
            into[at++] = bytes[i];
            if (bytes[i] == '"') {
                into[at++] = '"';
            }
        }
        into[at++] = '"';
        length = at;
    }

    private void separate(int room) {
        if (length + room + 2 > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(length + room + 2, buffer.length * 3 / 2));
        }
        if (begun) {
            buffer[length++] = ',';
        }
        begun = true;
    }

    public void endRecord() throws IOException {
        begun = false;
        separate(1);
        buffer[length++] = '\n';
        begun = false;
        longestRecord = Math.max(longestRecord, length - recordStart);
        if (length > 64 * 1024) {
            out.write(buffer, 0, length);
            length = 0;
        }
        recordStart = length;
    }

    public int longestRecord() {
        return longestRecord;
    }

    @Override
    public void close() throws IOException {
        try (out) {
            out.write(buffer, 0, length);
            length = 0;
        }
    }
}

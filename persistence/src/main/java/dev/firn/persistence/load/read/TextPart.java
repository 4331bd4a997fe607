package dev.firn.persistence.load.read;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** A range of a text file's bytes, which one thread reads. */
record TextPart(ReadPass pass, int file, long from, long to) {
    static final int LEAST_BYTES = 4 << 20;

    private static final int SEARCHED_BYTES = 256 * 1024;

    static TextPart whole(ReadPass pass, int file) {
        return new TextPart(pass, file, 0, Long.MAX_VALUE);
    }

    /** Cuts a large, plain file into a part for each core. Every part but the first starts with the mark. */
    static List<TextPart> cut(ReadPass pass, int file, byte[] mark) throws IOException {
        long size = pass.files().get(file).size();
        long wanted = Math.min(Math.max(2, Runtime.getRuntime().availableProcessors()), size / LEAST_BYTES);
        if (wanted < 2 || !TextFile.isPlain(pass, file)) {
            return List.of(whole(pass, file));
        }
        List<TextPart> parts = new ArrayList<>();
        long from = 0;
        for (int part = 1; part < wanted; part++) {
            long near = size / wanted * part;
            try (InputStream in = new TextPart(pass, file, near, near + SEARCHED_BYTES).open()) {
                int found = Bytes.indexOf(in.readAllBytes(), mark);
                if (found >= 0) {
                    parts.add(new TextPart(pass, file, from, near + found));
                    from = near + found;
                }
            }
        }
        parts.add(new TextPart(pass, file, from, Long.MAX_VALUE));
        return parts;
    }

    InputStream open() throws IOException {
        InputStream in = TextFile.open(pass, file);
        try {
            in.skipNBytes(from);
        } catch (IOException e) {
            in.close();
            throw new TextFile.Unreadable(e);
        }
        return ByteStreams.limit(in, to - from);
    }
}

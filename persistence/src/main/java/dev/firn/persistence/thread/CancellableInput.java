package dev.firn.persistence.thread;

import dev.firn.planner.error.CancelScope;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a file, and fails once the work that opened it is cancelled. */
public final class CancellableInput extends FilterInputStream {
    private final CancelScope scope = CancelScope.current();

    private CancellableInput(InputStream in) {
        super(in);
    }

    public static InputStream open(Path file) throws IOException {
        return new CancellableInput(Files.newInputStream(file));
    }

    public static void copy(Path file, OutputStream out) throws IOException {
        try (InputStream in = open(file)) {
            in.transferTo(out);
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        scope.check();
        return super.read(into, offset, length);
    }
}

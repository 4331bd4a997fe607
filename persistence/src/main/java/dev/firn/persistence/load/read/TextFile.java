package dev.firn.persistence.load.read;

import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.load.format.Encodings;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.ForeignFormat;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.Optional;
import org.apache.commons.io.input.ReadAheadInputStream;

/** Opens a staged text file as UTF-8. */
final class TextFile {
    static final int READ_AHEAD_BYTES = 1 << 20;

    private TextFile() {}

    /** Reading the staged file failed, as opposed to writing its scratch copy. */
    static final class Unreadable extends IOException {
        private static final long serialVersionUID = 1L;

        private final String advice;

        Unreadable(IOException cause) {
            super(cause);
            advice = "The file is damaged or cut short, or is not packed as COMPRESSION says.";
        }

        Unreadable(ForeignFormat found) {
            advice = found.advice();
        }

        Problem problem(ReadPass pass, int file) {
            StagedFile source = pass.files().get(file);
            if (getCause() instanceof java.nio.file.FileSystemException refusal) {
                return FileErrors.cannot("read", source.shown(), refusal).problem();
            }
            return new Problem(ErrorCode.BAD_FILE, advice, null);
        }
    }

    static Compression compression(ReadPass pass, int file) throws Unreadable {
        Optional<Compression> named = Compression.named(pass.format().options().text(FileFormat.COMPRESSION));
        StagedFile source = pass.files().get(file);
        try {
            return named.isPresent() ? named.get() : Compression.detect(source.path(), source.name());
        } catch (IOException e) {
            throw new Unreadable(e);
        }
    }

    /** Whether DuckDB can be handed the file itself, provided that a survey finds nothing odd in it. */
    static boolean suitsExecutor(ReadPass pass, int file) throws Unreadable {
        return !pass.numbered()
                && needsNoDecoding(pass.format())
                && EnumSet.of(Compression.NONE, Compression.GZIP, Compression.ZSTD)
                        .contains(compression(pass, file));
    }

    /** Whether the file is uncompressed UTF-8, so that reading can start at any offset. */
    static boolean isPlain(ReadPass pass, int file) throws Unreadable {
        return needsNoDecoding(pass.format()) && compression(pass, file) == Compression.NONE;
    }

    private static boolean needsNoDecoding(FileFormat format) {
        return format.charset().equals(StandardCharsets.UTF_8) && !format.replacesInvalidCharacters();
    }

    static InputStream open(ReadPass pass, int file) throws IOException {
        FileFormat format = pass.format();
        InputStream bytes = new FilterInputStream(readAhead(pass, file)) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                pass.workspace().cancellation().check();
                return super.read(into, offset, length);
            }
        };
        return Encodings.asUtf8(bytes, format.charset(), format.replacesInvalidCharacters());
    }

    /** Unpacking costs as much as parsing, so a large file gets a thread for it. */
    private static InputStream readAhead(ReadPass pass, int file) throws IOException {
        Compression compression = compression(pass, file);
        boolean worthAThread =
                compression != Compression.NONE && pass.files().get(file).size() > READ_AHEAD_BYTES;
        // Wrap failures first, or the read-ahead thread would take a truncated file's EOFException for its end.
        InputStream bytes = new FilterInputStream(unpacked(pass, file, compression)) {
            @Override
            public int read(byte[] into, int offset, int length) throws Unreadable {
                try {
                    return super.read(into, offset, length);
                } catch (IOException e) {
                    throw new Unreadable(e);
                }
            }
        };
        return worthAThread
                ? ReadAheadInputStream.builder()
                        .setInputStream(bytes)
                        .setBufferSize(READ_AHEAD_BYTES)
                        .get()
                : bytes;
    }

    private static InputStream unpacked(ReadPass pass, int file, Compression compression) throws IOException {
        InputStream opened = InputStream.nullInputStream();
        PushbackInputStream bytes;
        byte[] start;
        try {
            opened = Files.newInputStream(pass.files().get(file).path());
            opened = compression.unpack(opened);
            start = opened.readNBytes(ForeignFormat.START_BYTES);
            bytes = new PushbackInputStream(opened, ForeignFormat.START_BYTES);
            bytes.unread(start);
        } catch (IOException e) {
            opened.close();
            throw new Unreadable(e);
        }
        Optional<ForeignFormat> foreign = ForeignFormat.of(start);
        if (foreign.isPresent()) {
            bytes.close();
            throw new Unreadable(foreign.get());
        }
        return bytes;
    }
}

package dev.firn.persistence.stage.sniff;

import com.google.common.io.CountingInputStream;
import dev.firn.persistence.stage.format.Compression;
import dev.firn.persistence.stage.format.Encodings;
import dev.firn.persistence.stage.text.Utf8Stream;
import dev.firn.planner.error.SqlException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A text file with its compression and encoding worked out. */
final class SavedText {
    private final Path file;
    private final Compression compression;
    private final Report report;
    private final Charset charset;

    SavedText(Path file, Hints hints, Report report) throws IOException {
        this.file = file;
        this.compression = Compression.detect(file, file.toString());
        this.report = report;
        String named = hints.encoding();
        if (named != null) {
            charset = Encodings.named(named);
            return;
        }
        try (InputStream in = bytes("Checking the encoding")) {
            charset = EncodingGuess.of(in);
        }
        if (!charset.equals(StandardCharsets.UTF_8)) {
            report.note("Reading the file as " + charset + " (--encoding changes that).");
        }
    }

    /** The text as UTF-8. The step names the read in the report of its progress. */
    InputStream open(String step) throws IOException {
        return Utf8Stream.of(bytes(step), charset, false);
    }

    String start() throws IOException {
        try (InputStream in = open("Looking")) {
            return new String(in.readNBytes(4096), StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
        }
    }

    SqlException undecodable(long line) {
        return Doubt.of("Line " + line + " is not valid " + charset + ". Name the file's encoding with --encoding.");
    }

    private InputStream bytes(String step) throws IOException {
        long size = Files.size(file);
        CountingInputStream counted = new CountingInputStream(Files.newInputStream(file));
        return compression.unpack(new FilterInputStream(counted) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                report.progress(step, counted.getCount(), size);
                return super.read(into, offset, length);
            }
        });
    }
}

package dev.firn.runtime.frontend.cli.load.sniff;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.io.CountingInputStream;
import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.load.format.Encodings;
import dev.firn.planner.error.SqlException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A text file with its compression and encoding worked out. */
final class SavedText {
    private static final Charset WESTERN = Charset.forName("windows-1252");

    private final Path file;
    private final Compression compression;
    private final SniffProgress listener;
    private final Charset charset;
    private final boolean presumed;
    private boolean notedPresumption;

    /**
     * A file that is not Unicode is presumed to be Windows-1252. Statistical detectors would cover more code pages, but
     * they misread a third of small Western files.
     */
    SavedText(Path file, Hints hints, SniffProgress listener) throws IOException {
        this.file = file;
        this.compression = Compression.detect(file, file.toString());
        this.listener = listener;
        String named = hints.encoding();
        Charset expected = named == null ? unicodeForm() : Encodings.named(named);
        presumed = named == null && expected.equals(StandardCharsets.UTF_8) && !isUtf8();
        charset = presumed ? WESTERN : expected;
        if (named == null && Mojibake.splitsWideCharacters(start())) {
            throw Ambiguity.of("The file has zero bytes beside its line ends, so it is not " + charset
                    + " text. Name its encoding with --encoding, such as utf-16le.");
        }
        if (named == null && !expected.equals(StandardCharsets.UTF_8)) {
            listener.note("Reading the file as " + charset + " (--encoding changes that).");
        }
    }

    /** Jackson tells UTF-8, 16 and 32 apart in any text, with or without a byte order mark. */
    private Charset unicodeForm() throws IOException {
        try (InputStream in = bytes("Looking");
                IOContext context = new IOContext(
                        StreamReadConstraints.defaults(),
                        StreamWriteConstraints.defaults(),
                        ErrorReportConfiguration.defaults(),
                        new BufferRecycler(),
                        ContentReference.unknown(),
                        false)) {
            return Charset.forName(
                    new ByteSourceJsonBootstrapper(context, in).detectEncoding().getJavaName());
        }
    }

    private boolean isUtf8() throws IOException {
        try (Reader text = new InputStreamReader(bytes("Checking the encoding"), StandardCharsets.UTF_8.newDecoder())) {
            text.transferTo(Writer.nullWriter());
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** Refuses a value that disproves a presumed encoding, and shows the user the first value that depends on it. */
    void check(Cell cell) {
        if (!presumed || CharMatcher.ascii().matchesAllOf(cell.text())) {
            return;
        }
        if (Utf8.isWellFormed(cell.text().getBytes(WESTERN))) {
            throw Ambiguity.of("The file mixes encodings: line " + cell.line() + " is UTF-8 and another is not. Save it"
                    + " again as UTF-8, or use --encoding utf-8 to find that line.");
        }
        if (Mojibake.holdsOtherCodePage(cell.text())) {
            throw Ambiguity.of(
                    "Line " + cell.line() + " is not UTF-8, and in Windows-1252 it would read " + cell.quoted()
                            + ". Name the file's encoding with --encoding, such as windows-1251, shift_jis or windows-1252.");
        }
        if (!notedPresumption) {
            notedPresumption = true;
            listener.note("Reading the file as " + charset + ", which gives " + cell + " (--encoding changes that).");
        }
    }

    /** The text as UTF-8. The step names the read in the report of its progress. */
    InputStream open(String step) throws IOException {
        return Encodings.asUtf8(bytes(step), charset, false);
    }

    String start() throws IOException {
        try (InputStream in = open("Looking")) {
            return new String(in.readNBytes(4096), StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
        }
    }

    SqlException undecodable(long line) {
        return Ambiguity.of(
                "Line " + line + " is not valid " + charset + ". Name the file's encoding with --encoding.");
    }

    private InputStream bytes(String step) throws IOException {
        long size = Files.size(file);
        CountingInputStream counted = new CountingInputStream(Files.newInputStream(file));
        return compression.unpack(new FilterInputStream(counted) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                listener.progress(step, counted.getCount(), size);
                return super.read(into, offset, length);
            }
        });
    }
}

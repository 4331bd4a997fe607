package dev.firn.persistence.load.format;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;

/** How a text file is compressed. */
public enum Compression {
    NONE(""),
    GZIP(".gz"),
    ZSTD(".zst"),
    BZ2(".bz2"),
    DEFLATE(".deflate"),
    RAW_DEFLATE(".raw_deflate");

    private static final int BUFFER_BYTES = 64 * 1024;

    private final String extension;

    Compression(String extension) {
        this.extension = extension;
    }

    public String extension() {
        return extension;
    }

    /** The compression that the COMPRESSION option names, if it names one. */
    public static Optional<Compression> named(String option) {
        return option.equals("AUTO") ? Optional.empty() : Optional.of(valueOf(option));
    }

    /**
     * Judges by the first bytes; the deflate formats have no sure signature, so there the name decides.
     *
     * @param name the file's own name, which a downloaded copy does not have
     */
    public static Compression detect(Path file, String name) throws IOException {
        String start;
        try (InputStream in = Files.newInputStream(file)) {
            start = HexFormat.of().formatHex(in.readNBytes(10));
        }
        if (start.startsWith("1f8b")) {
            return GZIP;
        }
        if (start.matches("(28b52ffd|5.2a4d18).*")) {
            return ZSTD;
        }
        if (start.matches("425a683.(314159265359|177245385090)")) {
            return BZ2;
        }
        return Stream.of(DEFLATE, RAW_DEFLATE)
                .filter(kind -> name.endsWith(kind.extension))
                .findFirst()
                .orElse(NONE);
    }

    public InputStream unpack(InputStream in) throws IOException {
        return switch (this) {
            case NONE -> in;
            case GZIP -> new GZIPInputStream(in, BUFFER_BYTES);
            case ZSTD -> new ZstdFrames(in);
            case BZ2 -> new BZip2CompressorInputStream(new java.io.BufferedInputStream(in), true);
            case DEFLATE, RAW_DEFLATE -> new InflaterInputStream(in, new Inflater(this == RAW_DEFLATE), BUFFER_BYTES);
        };
    }

    public OutputStream pack(OutputStream out) throws IOException {
        return switch (this) {
            case NONE -> out;
            case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
            case ZSTD -> new ZstdOutputStream(out);
            case BZ2 -> new BZip2CompressorOutputStream(new java.io.BufferedOutputStream(out));
            case DEFLATE, RAW_DEFLATE ->
                new DeflaterOutputStream(out, new Deflater(Deflater.DEFAULT_COMPRESSION, this == RAW_DEFLATE));
        };
    }
}

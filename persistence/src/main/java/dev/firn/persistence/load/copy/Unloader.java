package dev.firn.persistence.load.copy;

import com.google.common.io.CountingOutputStream;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Settings;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Makes the files of an unload. They are made in the scratch folder, so a query that fails leaves none in a stage. */
public record Unloader(Workspace workspace, FileFormat format, FormatOptions options, Settings settings) {
    /** A file of an unload: the suffix of its name, and its size both before and after compression. */
    public record Unloaded(String suffix, long size, long rows, long plainBytes) {
        /** The same with a longer suffix. */
        public Unloaded after(String text) {
            return new Unloaded(text + suffix, size, rows, plainBytes);
        }
    }

    private record Part(Path path, long rows, long plainBytes) {}

    /** The start of the files' names. */
    public StageLocation base(StageLocation location, String queryId) {
        StageLocation named =
                location.prefix().isEmpty() || location.prefix().endsWith("/") ? location.plus("data") : location;
        return options.flag(CopyOptions.SINGLE) || !options.flag(CopyOptions.INCLUDE_QUERY_ID)
                ? named
                : named.plus("_" + queryId);
    }

    /** The files in order, each with its place in the scratch folder. */
    public Map<Unloaded, Path> make(Plan rows, StageLocation base) {
        boolean single = options.flag(CopyOptions.SINGLE);
        boolean taken = single
                ? base.exact().isPresent()
                : base.exists() && !base.plus("_0_0_").list(null).isEmpty();
        if (taken && !options.flag(CopyOptions.OVERWRITE)) {
            throw new SqlException(
                    ErrorCode.ALREADY_EXISTS,
                    "Files already exist at the unload destination '" + base
                            + "'. Set OVERWRITE = TRUE to replace them.");
        }
        long limit = single ? Long.MAX_VALUE : Math.max(1, options.count(CopyOptions.MAX_FILE_SIZE));
        Map<Unloaded, Path> made = new LinkedHashMap<>();
        for (Part part : format.type() == FileFormat.Type.PARQUET ? parquet(rows, single, limit) : text(rows, limit)) {
            String suffix = single ? "" : "_0_0_" + made.size() + extension();
            made.put(new Unloaded(suffix, part.path().toFile().length(), part.rows(), part.plainBytes()), part.path());
        }
        return made;
    }

    private Compression compression() {
        return format.type() == FileFormat.Type.PARQUET
                ? Compression.NONE
                : Compression.named(format.options().text(FileFormat.COMPRESSION))
                        .orElse(Compression.GZIP);
    }

    private String extension() {
        if (format.type() == FileFormat.Type.PARQUET) {
            return format.compressesParquet() ? ".snappy.parquet" : ".parquet";
        }
        String given = format.options().text(FileFormat.FILE_EXTENSION).replaceFirst("^\\.", "");
        return "."
                + (given.isEmpty()
                        ? format.type().name().toLowerCase(Locale.ROOT)
                                + compression().extension()
                        : given);
    }

    private List<Part> text(Plan rows, long limit) {
        RowText spelling = new RowText(format, settings, rows.columns());
        try (TextParts parts = new TextParts(options.flag(CopyOptions.HEADER) ? spelling.header() : "", limit)) {
            workspace.forEachRow(rows, row -> parts.add(spelling.of(row)));
            return parts.finished;
        }
    }

    /** Starts another file whenever one has reached the limit. */
    private final class TextParts implements AutoCloseable {
        private final List<Part> finished = new ArrayList<>();
        private final String header;
        private final long limit;
        private Path path = workspace.scratchFolder();
        private CountingOutputStream packed = new CountingOutputStream(OutputStream.nullOutputStream());
        private CountingOutputStream plain = packed;
        private long rows;

        TextParts(String header, long limit) {
            this.header = header;
            this.limit = limit;
        }

        void add(String record) {
            try {
                if (rows++ == 0) {
                    path = workspace.scratchFile();
                    packed = new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(path)));
                    plain = new CountingOutputStream(
                            compression() == Compression.NONE
                                    ? packed
                                    : new BufferedOutputStream(compression().pack(packed)));
                    plain.write(header.getBytes(StandardCharsets.UTF_8));
                }
                plain.write(record.getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw FileErrors.cannot("write", path, e);
            }
            if (packed.getCount() >= limit) {
                close();
            }
        }

        @Override
        public void close() {
            try {
                if (rows > 0) {
                    finished.add(new Part(path, rows, plain.getCount()));
                    rows = 0;
                    plain.close();
                }
            } catch (IOException e) {
                throw FileErrors.cannot("write", path, e);
            }
        }
    }

    private List<Part> parquet(Plan rows, boolean single, long limit) {
        ParquetRows stored = ParquetRows.of(workspace, rows, settings);
        List<String> items = new ArrayList<>();
        for (Column column : rows.columns()) {
            String name = options.flag(CopyOptions.HEADER) ? column.name() : "_COL_" + items.size();
            items.add(stored.value(items.size()) + " AS \""
                    + name.replace("\"", "\"\"").replace("\0", "") + "\"");
        }
        String sql = "COPY (SELECT " + String.join(", ", items) + " FROM " + stored.relation() + ") TO "
                + Sql.text(workspace.scratchFile().toString())
                + " (FORMAT parquet, RETURN_STATS, COMPRESSION "
                + (format.compressesParquet() ? "snappy" : "uncompressed")
                + (single ? "" : ", FILE_SIZE_BYTES " + limit) + ")";
        return workspace.duckDb().query(sql, result -> {
            List<Part> parts = new ArrayList<>();
            while (result.next()) {
                if (result.getLong("count") > 0) {
                    parts.add(new Part(
                            Path.of(result.getString("filename")),
                            result.getLong("count"),
                            result.getLong("file_size_bytes")));
                }
            }
            return parts;
        });
    }
}

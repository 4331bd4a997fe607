package dev.firn.runtime.frontend.cli.load;

import dev.firn.persistence.load.read.FileSchema;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import dev.firn.runtime.frontend.cli.load.sniff.Hints;
import dev.firn.runtime.frontend.cli.load.sniff.SavedFile;
import dev.firn.runtime.frontend.client.Client;
import dev.firn.runtime.frontend.client.TextResult;
import dev.firn.runtime.statement.ddl.DdlText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file into one table, through the SQL that any client could send: PUT to the table's stage, then COPY. */
final class FileLoad {
    private static final String PARQUET = "(TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE";

    private final Client client;
    private final StagedFile file;
    private final String table;
    private final ProgressLine progress;

    FileLoad(Client client, StagedFile file, Name table, ProgressLine progress) {
        this.client = client;
        this.file = file;
        this.table = String.join(".", Lists.map(table.parts(), DdlText::name));
        this.progress = progress;
    }

    /** Says what was done. */
    String run(Hints hints, boolean force) {
        List<Field> existing = existingColumns();
        boolean create = existing.isEmpty();
        if (!create && !hints.types().isEmpty()) {
            throw new SqlException(ErrorCode.INVALID_OPTION, "--type is for a new table, and " + table + " exists.");
        }
        try (TemporaryFolder temporary = new TemporaryFolder("load")) {
            Path folder = temporary.path();
            if (file.isParquet()) {
                List<Field> columns = create ? FileSchema.ofParquet(file, folder) : existing;
                return load(file.path(), columns, create, PARQUET, force);
            }
            Path tidy = folder.resolve(file.name() + ".tidy");
            return load(tidy, tidied(hints, existing, tidy), create, "(" + SavedFile.TIDY_FORMAT + ")", force);
        }
    }

    private List<Field> tidied(Hints hints, List<Field> existing, Path output) {
        try {
            return SavedFile.tidy(file.path(), hints, existing, output, progress);
        } catch (SqlException e) {
            throw SqlException.causedBy(e, e.code(), file.shown() + ": " + e.getMessage() + " Nothing was loaded.");
        }
    }

    private List<Field> existingColumns() {
        TextResult described;
        try {
            described = client.execute("DESCRIBE TABLE " + table);
        } catch (SqlException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                return List.of();
            }
            throw e;
        }
        List<Field> fields = new ArrayList<>();
        for (Map<String, @Nullable String> row : described.records()) {
            SqlType type = SqlParser.type(String.valueOf(row.get("type")));
            fields.add(new Field(
                    fields.size() + 1,
                    String.valueOf(row.get("name")),
                    type,
                    "Y".equals(row.get("null?")),
                    null,
                    null,
                    null));
        }
        return fields;
    }

    private String load(Path source, List<Field> columns, boolean create, String format, boolean force) {
        if (create) {
            String declared = String.join(
                    ", ",
                    Lists.map(
                            columns,
                            column -> DdlText.name(column.name()) + " "
                                    + (column.type().equals(SqlType.TEXT) ? "VARCHAR" : column.type())));
            client.execute("CREATE TABLE " + table + " (" + declared + ")");
            progress.note("Created " + table + " (" + declared + ").");
        }
        try {
            Map<String, @Nullable String> report = copy(source, columns, format + " FORCE = " + force)
                    .records()
                    .get(0);
            return report.size() == 1
                    ? table + " has already loaded " + file.shown() + " as it is now. Use --force to load it again."
                    : "Loaded " + report.get("rows_loaded") + ("1".equals(report.get("rows_loaded")) ? " row" : " rows")
                            + " into " + table + ".";
        } catch (SqlException e) {
            if (create) {
                client.execute("DROP TABLE " + table);
            }
            throw e;
        }
    }

    private TextResult copy(Path source, List<Field> columns, String options) {
        String folder = "@%" + table + "/load/";
        String staged = DdlText.quote(folder + source.getFileName());
        execute("PUT " + DdlText.quote("file://" + source.toAbsolutePath()) + " " + DdlText.quote(folder)
                + " AUTO_COMPRESS = FALSE OVERWRITE = TRUE");
        try {
            return execute("COPY INTO " + table + " ("
                    + String.join(", ", Lists.map(columns, column -> DdlText.name(column.name())))
                    + ") FROM " + DdlText.quote(folder) + " FILES = ("
                    + DdlText.quote(source.getFileName().toString())
                    + ") FILE_FORMAT = " + options);
        } finally {
            client.execute("REMOVE " + staged);
        }
    }

    private TextResult execute(String sql) {
        return client.execute(sql, Duration.ofMillis(100), elapsed -> progress.show(client.activity()));
    }
}

package dev.firn.persistence.load.read;

import dev.firn.persistence.foreign.ForeignScalar;
import dev.firn.persistence.foreign.ForeignType;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.format.SchemaElement;

/** Reads Parquet files: their columns by name, or each row as one VARIANT. Only files of one schema are read together. */
final class ParquetFiles {
    private static final String DAMAGED = "The Parquet file is damaged, or uses a feature that Firn cannot read.";

    private final ReadPass pass;
    private final Map<Integer, String> paths = new HashMap<>();
    private final Map<Integer, List<SchemaElement>> schemas = new HashMap<>();

    ParquetFiles(ReadPass pass) {
        this.pass = pass;
    }

    List<Records> read() {
        record Group(List<ParquetSchema.Column> columns, List<Integer> files) {}
        Map<List<SchemaElement>, Group> alike = new LinkedHashMap<>();
        for (int file = 0; file < pass.files().size(); file++) {
            pass.listener().starting(file);
            List<ParquetSchema.Column> columns = columns(file);
            List<String> names = Lists.map(columns, ParquetSchema.Column::name);
            if (columns.isEmpty()) {
                continue;
            }
            if (pass.selection() instanceof FieldSelection.ByName named
                    && IntStream.of(named.sources(names)).allMatch(i -> i < 0)) {
                pass.listener().fault(RecordError.ofFile(file, named.noMatch(names)));
            } else {
                alike.computeIfAbsent(
                                Objects.requireNonNull(schemas.get(file)),
                                unseen -> new Group(columns, new ArrayList<>()))
                        .files
                        .add(file);
            }
        }
        return Lists.map(alike.values(), group -> records(group.columns, group.files));
    }

    /** Reports a fault and returns no columns if the file cannot be read. */
    List<ParquetSchema.Column> columns(int file) {
        if (!pass.files().get(file).isParquet()) {
            return unreadable(
                    file, "This is not a Parquet file, or it is cut short. Check TYPE, and the path or PATTERN.");
        }
        ParquetSchema schema;
        try {
            schema = new ParquetSchema(pass.files().get(file).path());
        } catch (IOException e) {
            return unreadable(file, DAMAGED);
        }
        schemas.put(file, schema.fields());
        paths.put(file, schema.needsCopy() ? copy(file, schema) : pass.reachable(file));
        String from = reader(List.of(file));
        try {
            List<ParquetSchema.Column> columns = pass.workspace()
                    .duckDb()
                    .query("DESCRIBE SELECT * FROM " + from, result -> {
                        List<String> names = new ArrayList<>();
                        List<String> types = new ArrayList<>();
                        while (result.next()) {
                            names.add(result.getString("column_name"));
                            types.add(result.getString("column_type"));
                        }
                        return schema.columns(names, types);
                    });
            // A numbered read is the careful one: it also finds damage that the footer does not show.
            String check = pass.numbered() ? ", max(hash(COLUMNS(*)))" : "";
            long rows = pass.workspace()
                    .duckDb()
                    .query(
                            "SELECT count(*)" + check + " FROM " + from,
                            result -> result.next() ? result.getLong(1) : 0);
            pass.listener().counted(file, rows);
            return columns;
        } catch (SqlException e) {
            if (e.code() == ErrorCode.CANCELLED
                    || e.code() == ErrorCode.OUT_OF_RESOURCES
                    || e.code() == ErrorCode.DAMAGED) {
                throw e;
            }
            return unreadable(file, DAMAGED);
        }
    }

    private String copy(int file, ParquetSchema schema) {
        StagedFile source = pass.files().get(file);
        Path copy = pass.newScratchFile();
        Io.run(() -> schema.copyTo(source.path(), copy), e -> FileErrors.cannot("copy", source.shown(), e));
        return Sql.path(copy.toString());
    }

    private List<ParquetSchema.Column> unreadable(int file, String message) {
        pass.listener().fault(RecordError.ofFile(file, new Problem(ErrorCode.BAD_FILE, message, null)));
        return List.of();
    }

    private String reader(List<Integer> files) {
        return "read_parquet(" + Lists.map(files, paths::get) + ", hive_partitioning = false, int96_as = 'struct')";
    }

    private Records records(List<ParquetSchema.Column> columns, List<Integer> files) {
        List<String> aliases = Lists.generate(columns.size(), i -> "c" + i);
        String from = reader(files) + " AS file(" + String.join(", ", aliases) + ")";
        List<String> locators = List.of(ReadPass.fileNumber(files), "file_row_number + 1", "NULL::BIGINT");
        List<String> names = Lists.map(columns, ParquetSchema.Column::name);
        if (!(pass.selection() instanceof FieldSelection.ByName named)) {
            Records raw = Records.select(Lists.concat(locators, aliases), from, labels(columns.size()));
            return raw.with(List.of(ForeignType.object(
                    names,
                    Lists.zip(
                            columns,
                            raw.fields(),
                            (column, value) -> typeOf(column).variant(value)))));
        }
        int[] sources = named.sources(names);
        List<String> values = IntStream.of(sources)
                .mapToObj(source -> source < 0 ? "NULL::VARCHAR" : aliases.get(source))
                .toList();
        Records raw = Records.select(Lists.concat(locators, values), from, labels(sources.length));
        return raw.with(IntStream.range(0, sources.length)
                .mapToObj(i -> sources[i] < 0
                        ? raw.fields().get(i)
                        : field(
                                columns.get(sources[i]),
                                raw.fields().get(i),
                                named.columns().get(i).type()))
                .toList());
    }

    /** A column keeps DuckDB's own type, labelled as text, until a {@link ForeignType} converts it. */
    private static List<SqlType> labels(int columns) {
        return Collections.nCopies(columns, SqlType.TEXT);
    }

    private Expr field(ParquetSchema.Column column, Expr raw, SqlType target) {
        boolean bytes = target.is(SqlType.Kind.BINARY) && column.type().type().is(SqlType.Kind.BINARY);
        ForeignType type = bytes ? column.type() : typeOf(column);
        return target.is(SqlType.Kind.VARIANT) ? type.variant(raw) : type.value(raw);
    }

    /** With what the file format does to text. */
    ForeignType typeOf(ParquetSchema.Column column) {
        FormatOptions options = pass.format().options();
        boolean decodes = column.type().type().is(SqlType.Kind.BINARY) && options.flag(FileFormat.BINARY_AS_TEXT);
        if (!(column.type() instanceof ForeignScalar scalar)
                || !(decodes || scalar.type().is(SqlType.Kind.TEXT))) {
            return column.type();
        }
        String text = decodes ? decoded() : "$0";
        String sql = "(" + pass.withNulls(options.flag(FileFormat.TRIM_SPACE) ? "trim(" + text + ")" : text) + ")";
        return scalar.then(SqlType.TEXT, value -> Template.call("READ", sql, SqlType.TEXT, value));
    }

    private String decoded() {
        if (pass.format().replacesInvalidCharacters()) {
            return "decode($0, 'replace')";
        }
        String message =
                "A binary value is not UTF-8. Set BINARY_AS_TEXT = FALSE, or REPLACE_INVALID_CHARACTERS = TRUE.";
        return "CASE WHEN $0 IS NOT NULL THEN coalesce(try(decode($0)), "
                + Sql.raise(ErrorCode.INVALID_VALUE, Sql.text(message)) + ") END";
    }
}

package dev.firn.persistence.stage.read;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.stage.StagedFile;
import dev.firn.persistence.stage.format.FileFormat;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads Parquet files: their columns by name, or each row as one VARIANT. Only files of one schema are read together. */
public final class ParquetFiles {
    private final Reading reading;
    private final Map<Integer, String> paths = new HashMap<>();

    ParquetFiles(Reading reading) {
        this.reading = reading;
    }

    /** The columns of a table that would hold a file, found by an executor of its own in an empty folder. */
    public static List<Field> columnsOf(StagedFile file, Path folder) {
        FileFormat format = FileFormat.of(Map.of(FileFormat.TYPE.name(), List.of("PARQUET")));
        try (Executor executor = new Executor(ExecutorSettings.defaults(folder, folder))) {
            List<ParquetColumn> columns = executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
                Reading reading = new Reading(
                        workspace,
                        format,
                        Settings.DEFAULT,
                        new Shape.ByPlace(1, false),
                        List.of(file),
                        false,
                        fault -> {
                            throw fault.failure(file, "");
                        });
                return new ParquetFiles(reading).columns(0);
            });
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> Field.of(
                            i + 1,
                            columns.get(i).name().toUpperCase(Locale.ROOT),
                            columns.get(i).type()))
                    .toList();
        }
    }

    List<Records> read() {
        Map<List<ParquetColumn>, List<Integer>> alike = new LinkedHashMap<>();
        for (int file = 0; file < reading.files().size(); file++) {
            reading.listener().starting(file);
            List<ParquetColumn> columns = columns(file);
            List<String> names = Lists.map(columns, ParquetColumn::name);
            if (columns.isEmpty()) {
                continue;
            }
            if (reading.shape() instanceof Shape.ByName named
                    && IntStream.of(named.sources(names)).allMatch(i -> i < 0)) {
                reading.listener().fault(Fault.ofFile(file, named.noMatch(names)));
            } else {
                alike.computeIfAbsent(columns, unseen -> new ArrayList<>()).add(file);
            }
        }
        return Lists.map(alike.entrySet(), group -> records(group.getKey(), group.getValue()));
    }

    /** None, after a fault, if the file cannot be read. */
    List<ParquetColumn> columns(int file) {
        if (!reading.files().get(file).isParquet()) {
            return unreadable(
                    file, "This is not a Parquet file, or it is cut short. Check TYPE, and the path or PATTERN.");
        }
        paths.put(file, reading.reachable(file));
        String from = reader(List.of(file));
        try {
            List<ParquetColumn> columns = reading.workspace().query("DESCRIBE SELECT * FROM " + from, result -> {
                List<ParquetColumn> found = new ArrayList<>();
                while (result.next()) {
                    found.add(new ParquetColumn(result.getString("column_name"), result.getString("column_type")));
                }
                return found;
            });
            // A numbered read is the careful one: it also finds damage that the footer does not show.
            String check = reading.numbered() ? ", max(hash(COLUMNS(*)))" : "";
            long rows = reading.workspace()
                    .query(
                            "SELECT count(*)" + check + " FROM " + from,
                            result -> result.next() ? result.getLong(1) : 0);
            reading.listener().counted(file, rows);
            return columns;
        } catch (SqlException e) {
            if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.OUT_OF_RESOURCES) {
                throw e;
            }
            return unreadable(file, "The Parquet file is damaged, or uses a feature that Firn cannot read.");
        }
    }

    private List<ParquetColumn> unreadable(int file, String message) {
        reading.listener().fault(Fault.ofFile(file, new Problem(ErrorCode.BAD_FILE, message, null)));
        return List.of();
    }

    private String reader(List<Integer> files) {
        return "read_parquet(" + Lists.map(files, paths::get) + ", hive_partitioning = false)";
    }

    private Records records(List<ParquetColumn> columns, List<Integer> files) {
        String from = reader(files) + " AS file("
                + IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(", ")) + ")";
        List<String> values =
                new ArrayList<>(List.of(Reading.fileNumber(files), "file_row_number + 1", "NULL::BIGINT"));
        List<SqlType> types = new ArrayList<>();
        if (reading.shape() instanceof Shape.ByName named) {
            int[] sources = named.sources(Lists.map(columns, ParquetColumn::name));
            for (int i = 0; i < sources.length; i++) {
                ParquetColumn column = sources[i] < 0 ? new ParquetColumn("", "VARCHAR") : columns.get(sources[i]);
                boolean text = isText(column)
                        && !(column.type().is(SqlType.Kind.BINARY)
                                && named.columns().get(i).type().is(SqlType.Kind.BINARY));
                String name = sources[i] < 0 ? "NULL" : "c" + sources[i];
                values.add(
                        text
                                ? text(column, name)
                                : column.value(name, reading.workspace().width()));
                types.add(text ? SqlType.TEXT : column.type());
            }
        } else {
            values.add(wholeRow(columns));
            types.add(SqlType.VARIANT);
        }
        Records raw = Records.select(values, from, Lists.map(types, type -> type.holdsJson() ? SqlType.TEXT : type));
        return raw.with(Lists.zip(
                raw.fields(),
                types,
                (field, type) -> type.holdsJson() ? Casts.parse(reading.settings(), field, type, null, false) : field));
    }

    boolean isText(ParquetColumn column) {
        return column.type().is(SqlType.Kind.TEXT)
                || (column.type().is(SqlType.Kind.BINARY)
                        && reading.format().options().flag(FileFormat.BINARY_AS_TEXT));
    }

    private String text(ParquetColumn column, String name) {
        String text = column.type().is(SqlType.Kind.BINARY) ? decoded(name) : "CAST(" + name + " AS VARCHAR)";
        return reading.withNulls(reading.format().options().flag(FileFormat.TRIM_SPACE) ? "trim(" + text + ")" : text);
    }

    private String decoded(String blob) {
        if (reading.format().replacesInvalidCharacters()) {
            return "decode(" + blob + ", 'replace')";
        }
        String message =
                "A binary value is not UTF-8. Set BINARY_AS_TEXT = FALSE, or REPLACE_INVALID_CHARACTERS = TRUE.";
        return "CASE WHEN " + blob + " IS NOT NULL THEN coalesce(try(decode(" + blob + ")), "
                + Sql.raise(ErrorCode.INVALID_VALUE, Sql.text(message)) + ") END";
    }

    private String wholeRow(List<ParquetColumn> columns) {
        List<String> members = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            ParquetColumn column = columns.get(i);
            String name = "c" + i;
            members.add(Sql.text(column.name()));
            members.add(
                    isText(column)
                            ? text(column, name)
                            : column.type().is(SqlType.Kind.BINARY) ? "hex(" + name + ")" : name);
        }
        return "CAST(json_object(" + String.join(", ", members) + ") AS VARCHAR)";
    }
}

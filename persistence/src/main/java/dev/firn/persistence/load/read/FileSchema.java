package dev.firn.persistence.load.read;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.load.text.CsvRecord;
import dev.firn.persistence.load.text.CsvSyntax;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that would hold some files under a given format, in the order in which they first appear. */
public final class FileSchema {
    /**
     * One column.
     *
     * @param place its field in a delimited file, from 1; 0 in other files
     */
    public record Found(String name, SqlType type, int place, List<StagedFile> files) {}

    private static final class Seen {
        private final int place;
        private final Set<StagedFile> files = new LinkedHashSet<>();
        private SqlType type = SqlType.NULL;

        Seen(int place) {
            this.place = place;
        }
    }

    private static final int MAX_COLUMNS = 10_000;

    private final Workspace workspace;
    private final FileFormat format;
    private final Settings settings;
    private final boolean ignoreCase;
    private final long mostRecords;
    private final Map<String, Seen> columns = new LinkedHashMap<>();

    /** Samples a limited number of records from each file. */
    public FileSchema(Workspace workspace, FileFormat format, Settings settings, boolean ignoreCase, long mostRecords) {
        this.workspace = workspace;
        this.format = format;
        this.settings = settings;
        this.ignoreCase = ignoreCase;
        this.mostRecords = mostRecords;
    }

    /** The columns of a table that would hold a Parquet file. It starts an executor of its own in an empty folder. */
    public static List<Field> ofParquet(StagedFile file, Path folder) {
        FileFormat format = FileFormat.of(Map.of(FileFormat.TYPE.name(), List.of("PARQUET")));
        try (Executor executor = new Executor(ExecutorSettings.defaults(folder, folder))) {
            List<ParquetSchema.Column> columns = executor.run(
                    Executor.Size.SMALL,
                    new Cancellation(),
                    workspace -> new ParquetFiles(passOver(file, workspace, format, Settings.DEFAULT)).columns(0));
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> Field.of(
                            i + 1,
                            columns.get(i).name().toUpperCase(Locale.ROOT),
                            columns.get(i).type().type()))
                    .toList();
        }
    }

    private static ReadPass passOver(StagedFile file, Workspace workspace, FileFormat format, Settings settings) {
        return ReadPass.strict(workspace, format, settings, new FieldSelection.ByPlace(1, false), List.of(file), false);
    }

    /** The first bad record fails it. */
    public void read(StagedFile file, Runnable checkCancelled) {
        ReadPass pass = passOver(file, workspace, format, settings);
        switch (format.type()) {
            case CSV -> delimited(pass, file, checkCancelled);
            case JSON -> json(pass, file);
            case PARQUET -> {
                ParquetFiles parquet = new ParquetFiles(pass);
                parquet.columns(0)
                        .forEach(column -> see(
                                file, column.name(), 0, parquet.typeOf(column).type()));
            }
        }
    }

    public List<Found> columns() {
        return Lists.map(
                columns.entrySet(),
                column -> new Found(
                        column.getKey(),
                        Types.storable(column.getValue().type),
                        column.getValue().place,
                        List.copyOf(column.getValue().files)));
    }

    private void delimited(ReadPass pass, StagedFile file, Runnable checkCancelled) {
        CsvFiles spelling = new CsvFiles(pass);
        try (CsvFile records = new CsvFile(pass, 0, CsvSyntax.of(format))) {
            refuse(pass, records.headerProblem(), 1);
            List<String> headings = records.headings();
            IntStream.range(0, headings.size()).forEach(i -> see(file, name(headings, i), i + 1, SqlType.NULL));
            long count = 0;
            for (CsvRecord record = records.next(); record != null && count++ < mostRecords; record = records.next()) {
                checkCancelled.run();
                refuse(pass, records.problem(record), record.line());
                for (int i = 0; i < record.size(); i++) {
                    see(
                            file,
                            name(headings, i),
                            i + 1,
                            spelling.isNull(record, i) ? SqlType.NULL : InferredTypes.ofText(record.text(i)));
                }
            }
        } catch (TextFile.Unreadable e) {
            pass.listener().fault(RecordError.ofFile(0, e.problem(pass, 0)));
        } catch (IOException e) {
            throw FileErrors.cannot("read", file.shown(), e);
        }
    }

    private static void refuse(ReadPass pass, @Nullable Problem problem, long line) {
        if (problem != null) {
            pass.listener().fault(new RecordError(0, 0, line, 0, null, problem, null));
        }
    }

    private static String name(List<String> headings, int field) {
        return field < headings.size() && !headings.get(field).isEmpty() ? headings.get(field) : "c" + (field + 1);
    }

    private void json(ReadPass pass, StagedFile file) {
        for (Records records : pass.records()) {
            workspace.forEachRow(
                    new Plan.Sort(Plans.select(records.plan(), records.fields()), List.of(), 0, mostRecords), row -> {
                        Map<String, Object> members =
                                row.get(0) instanceof String text ? Json.asObject(Json.read(text)) : null;
                        if (members == null) {
                            throw new SqlException(
                                    ErrorCode.BAD_FILE,
                                    "A record of " + file.shown()
                                            + " is not an object. For an array of objects, set STRIP_OUTER_ARRAY = TRUE.");
                        }
                        members.forEach((key, value) -> see(file, key, 0, InferredTypes.ofNode(value)));
                    });
        }
    }

    private void see(StagedFile file, String name, int place, SqlType type) {
        Seen seen =
                columns.computeIfAbsent(ignoreCase ? name.toUpperCase(Locale.ROOT) : name, unseen -> new Seen(place));
        if (columns.size() > MAX_COLUMNS) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The files have more than " + MAX_COLUMNS + " columns. Load each record into one VARIANT.");
        }
        seen.files.add(file);
        seen.type = InferredTypes.merged(seen.type, type);
    }
}

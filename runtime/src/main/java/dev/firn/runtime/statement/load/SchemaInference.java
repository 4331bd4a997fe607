package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.read.FileSchema;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** INFER_SCHEMA. */
public record SchemaInference(Engine engine, QueryExecutor queries) {
    private static final Position UNKNOWN = new Position(1, 1);

    public record Row(FileSchema.Found column, int place) {}

    Rows rows(OperationContext context, Map<String, Object> arguments) {
        if (!(arguments.get("LOCATION") instanceof String location
                && arguments.get("FILE_FORMAT") instanceof String named)) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENTS,
                    "INFER_SCHEMA needs LOCATION => '@stage/path' and FILE_FORMAT => 'name'.");
        }
        ResolvedLocation place = new StageFolders(engine, context).resolve(SqlParser.location(location));
        FileFormat format =
                place.format(context, List.of(new Option(FileOptions.FILE_FORMAT, new Option.Text(named), UNKNOWN)));
        List<StagedFile> files = place.files(CopyOptions.forLoading(Map.of(), chosen(arguments))).stream()
                .limit(most(arguments, "MAX_FILE_COUNT"))
                .toList();
        if (files.isEmpty()) {
            context.notice("No file matches '" + place.location() + "'. LIST shows the files of a stage.");
        }

        List<FileSchema.Found> columns = queries.run(context, List.of(), ResolvedLocation.estimatedRows(files), run -> {
            FileSchema schema = new FileSchema(
                    run.workspace(),
                    format,
                    context.settings(),
                    Objects.equals(arguments.get("IGNORE_CASE"), true),
                    most(arguments, "MAX_RECORDS_PER_FILE"));
            files.forEach(file -> schema.read(file, context.progress().cancellation()::check));
            return schema.columns();
        });
        return columns()
                .rows(IntStream.range(0, columns.size())
                        .mapToObj(i -> new Row(columns.get(i), i))
                        .toList());
    }

    public static Columns<Row> columns() {
        return new Columns<Row>()
                .text("COLUMN_NAME", row -> row.column.name())
                .text("TYPE", row -> spelling(row.column.type()))
                .add("NULLABLE", SqlType.BOOLEAN, row -> true)
                .text("EXPRESSION", row -> source(row.column) + "::" + spelling(row.column.type()))
                .text("FILENAMES", row -> String.join(", ", Lists.map(row.column.files(), StagedFile::name)))
                .integer("ORDER_ID", Row::place);
    }

    private static Map<String, List<String>> chosen(Map<String, Object> arguments) {
        List<Object> names = arguments.get("FILES") instanceof String array ? Json.asArray(Json.parse(array)) : null;
        return names == null ? Map.of() : Map.of(CopyOptions.FILES.name(), Lists.map(names, String::valueOf));
    }

    private static long most(Map<String, Object> arguments, String name) {
        if (!(arguments.get(name) instanceof BigDecimal count)) {
            return Integer.MAX_VALUE;
        }
        if (count.signum() <= 0) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENTS, name + " must be 1 or more.");
        }
        return count.min(BigDecimal.valueOf(Integer.MAX_VALUE)).longValue();
    }

    /** How a SELECT from the stage reads the column. */
    private static String source(FileSchema.Found column) {
        if (column.place() > 0) {
            return "$" + column.place();
        }
        return "$1:" + (column.name().matches("[A-Za-z_]\\w*") ? column.name() : Name.spell(column.name()));
    }

    private static String spelling(SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> "NUMBER(" + type.precision() + ", " + type.scale() + ")";
            case FLOAT -> "REAL";
            default -> type.kind().name();
        };
    }
}

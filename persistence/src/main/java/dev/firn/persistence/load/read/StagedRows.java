package dev.firn.persistence.load.read;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.time.Instant;
import java.util.List;

/** Records as a SELECT sees them: {@code $1}, {@code $2} and so on, and the METADATA$ columns. */
public final class StagedRows {
    private static final String ROW_NUMBER = "METADATA$FILE_ROW_NUMBER";
    private static final List<Field> METADATA = List.of(
            Field.of(1, "METADATA$FILENAME", SqlType.TEXT),
            Field.of(2, ROW_NUMBER, SqlType.COUNT),
            Field.of(3, "METADATA$FILE_LAST_MODIFIED", SqlType.TIMESTAMP_NTZ),
            Field.of(4, "METADATA$START_SCAN_TIME", SqlType.TIMESTAMP_LTZ));

    private StagedRows() {}

    /** How many fields to read for a SELECT whose highest {@code $n} is given. */
    public static FieldSelection selection(FileFormat format, int highest) {
        return new FieldSelection.ByPlace(format.type() == FileFormat.Type.CSV ? Math.max(1, highest) : 1, false);
    }

    /** Fresh columns for records of a shape. */
    public static List<Column> columns(FileFormat format, FieldSelection selection) {
        SqlType type = format.type() == FileFormat.Type.CSV ? SqlType.TEXT : SqlType.VARIANT;
        return Lists.concat(
                Lists.generate(selection.width(), i -> Column.fresh("$" + (i + 1), type)),
                Lists.map(METADATA, field -> Column.fresh(field.name(), field.type())));
    }

    /** Whether a plan over such columns needs the records numbered. */
    public static boolean needsNumbers(Plan plan) {
        return Exprs.columns(Plans.allExpressions(plan)).stream()
                .anyMatch(column -> column.name().equals(ROW_NUMBER));
    }

    /** Fills {@link #columns} from records. */
    public static List<Assignment> assign(List<Column> columns, Records records, List<StagedFile> files, Instant now) {
        List<Expr> metadata = List.of(
                perFile(records, SqlType.TEXT, Lists.map(files, file -> Sql.text(file.name()))),
                records.row(),
                perFile(
                        records,
                        SqlType.TIMESTAMP_NTZ,
                        Lists.map(files, file -> "make_timestamp(" + Micros.of(file.modified()) + ")")),
                new Expr.Literal(now, SqlType.TIMESTAMP_LTZ));
        return Lists.zip(columns, Lists.<Expr>concat(records.fields(), metadata), Assignment::new);
    }

    private static Expr perFile(Records records, SqlType type, List<String> values) {
        return TimeTemplate.cutting("METADATA", values + "[$0 + 1]", null, type, records.file());
    }

    /** All the rows of files under the given columns, for a query. The first bad record fails it. */
    public static Plan query(
            Workspace workspace,
            FileFormat format,
            Settings settings,
            List<StagedFile> files,
            List<Column> columns,
            Instant now) {
        FieldSelection selection = selection(format, columns.size() - METADATA.size());
        ReadPass pass = ReadPass.strict(workspace, format, settings, selection, files, true);
        List<Plan> groups = Lists.map(
                pass.records(),
                records -> new Plan.Project(
                        records.plan(), assign(Lists.map(columns, Column::copy), records, files, now)));
        return groups.isEmpty() ? new Plan.Values(columns, List.of()) : new Plan.UnionAll(groups, columns);
    }
}

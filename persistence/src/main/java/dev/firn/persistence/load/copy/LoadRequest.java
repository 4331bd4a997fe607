package dev.firn.persistence.load.copy;

import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.read.FieldSelection;
import dev.firn.persistence.load.read.Records;
import dev.firn.persistence.load.read.StagedRows;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a COPY INTO a table asks for.
 *
 * @param columns the table's columns that the files fill
 */
public record LoadRequest(
        FileFormat format,
        FormatOptions options,
        Settings settings,
        List<Field> columns,
        @Nullable Select select,
        Instant now) {

    /**
     * A transforming SELECT.
     *
     * @param width its highest {@code $n}
     * @param binder binds it over the given rows, afresh each time
     */
    public record Select(int width, UnaryOperator<Plan> binder) {}

    public LoadRequest {
        boolean byName = !options.text(CopyOptions.MATCH_BY_COLUMN_NAME).equals("NONE");
        boolean csv = format.type() == FileFormat.Type.CSV;
        boolean validates = !options.text(CopyOptions.VALIDATION_MODE).isEmpty();
        refuse(byName && select != null, "MATCH_BY_COLUMN_NAME cannot be used with a SELECT. Leave one of them out.");
        refuse(byName && validates, "MATCH_BY_COLUMN_NAME cannot be used with VALIDATION_MODE.");
        refuse(
                byName && csv && !format.options().flag(FileFormat.PARSE_HEADER),
                "MATCH_BY_COLUMN_NAME needs PARSE_HEADER = TRUE in a CSV file format, in place of SKIP_HEADER.");
        refuse(
                !csv
                        && !byName
                        && select == null
                        && (columns.size() != 1 || !columns.get(0).type().holdsJson()),
                "A " + format.type()
                        + " file format gives one and only one column, of type VARIANT, OBJECT or ARRAY. To fill"
                        + " other columns, add MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE, or load from (SELECT $1:name, ... FROM @stage).");
    }

    private static void refuse(boolean wrong, String message) {
        if (wrong) {
            throw FormatOptions.refusal(message);
        }
    }

    FieldSelection selection() {
        String match = options.text(CopyOptions.MATCH_BY_COLUMN_NAME);
        if (select != null) {
            return StagedRows.selection(format, select.width());
        }
        return match.equals("NONE")
                ? new FieldSelection.ByPlace(columns.size(), true)
                : new FieldSelection.ByName(columns, match.equals("CASE_SENSITIVE"));
    }

    /** Binds the SELECT over no rows, so that its errors show even when there is nothing to load. */
    public void checkSelect() {
        overNoRows();
    }

    boolean needsRowNumbers() {
        return StagedRows.needsNumbers(overNoRows());
    }

    private Plan overNoRows() {
        Plan rows = new Plan.Values(StagedRows.columns(format, selection()), List.of());
        return select == null ? rows : carrying(bound(select, rows), rows, rows, List.of());
    }

    /** The records with a field for each column, not yet of its type. */
    Records selected(Records records, List<StagedFile> files) {
        if (select == null) {
            return records;
        }
        List<Column> staged = StagedRows.columns(format, selection());
        Plan placeholder = new Plan.Values(staged, List.of());
        Plan rows = new Plan.Project(
                records.plan(),
                Lists.concat(
                        Lists.map(records.locators(), Assignment::keep),
                        StagedRows.assign(staged, records, files, now)));
        return new Records(Plans.at(carrying(bound(select, placeholder), placeholder, rows, records.locators()), now));
    }

    private Plan bound(Select query, Plan rows) {
        Plan plan = query.binder().apply(rows);
        if (plan.columns().size() != columns.size()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "The SELECT gives " + plan.columns().size() + " columns, but COPY fills " + columns.size()
                            + ". Name the columns after the table, or change the SELECT.");
        }
        return plan;
    }

    /** The SELECT over the real rows, with the locators passed up through it, so that each result can be traced. */
    private static Plan carrying(Plan plan, Plan placeholder, Plan rows, List<Column> locators) {
        if (plan.equals(placeholder)) {
            return rows;
        }
        if (plan instanceof Plan.Project project
                && project.assignments().stream()
                        .noneMatch(item -> Exprs.contains(item.value(), Expr.Subquery.class::isInstance))) {
            return new Plan.Project(
                    carrying(project.input(), placeholder, rows, locators),
                    Lists.concat(Lists.map(locators, Assignment::keep), project.assignments()));
        }
        throw new SqlException(
                ErrorCode.UNSUPPORTED,
                "The SELECT of a COPY may only compute columns from each row. For WHERE, DISTINCT, joins, grouping,"
                        + " FLATTEN or LIMIT, use INSERT INTO ... SELECT ... FROM @stage.");
    }
}

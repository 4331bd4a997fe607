package dev.firn.persistence.table;

import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.InlineRows;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Slices that one SELECT reads together: Parquet files with the same types, or batches with the same schema.
 *
 * @param range a condition that picks some row groups of a single file; null to read all
 */
record SliceGroup(RowSet rows, @Nullable String range) {
    private static final String POSITION = "d." + Sql.field(Plan.Scan.POSITION);

    private Slice sample() {
        return rows.slices().get(0);
    }

    /** Whether it reads rows that do not count, and then hides them. */
    boolean hidesRows() {
        return rows.slices().stream()
                .anyMatch(slice -> !(slice.isWhole() || slice.isInline())
                        || !rows.enclosesPositions(slice)
                        || !rows.enclosesRetirement(slice));
    }

    String sql(Workspace workspace, TableFolders folders, Plan.Scan scan, Expr condition) {
        Width width = workspace.width();
        String position =
                stores(Plan.Scan.POSITION) ? placed(POSITION) : "(" + ofFile(Slice::first) + " + d.file_row_number)";
        String retired = stores(Plan.Scan.RETIRED) ? "d." + Sql.field(Plan.Scan.RETIRED) : ofFile(Slice::retired);
        List<String> items = Lists.zip(scan.fields(), scan.columns(), (field, column) -> {
            String value = switch (field) {
                case Plan.Scan.RETIRED -> retired;
                case Plan.Scan.POSITION -> position;
                case Plan.Scan.ROW_ID ->
                    stores(field) ? "COALESCE(" + placed("d." + Sql.field(field)) + ", " + position + ")" : position;
                default -> stored(field, column.type(), width);
            };
            return value + " AS " + Sql.field(field);
        });
        HiddenRows hidden = hidden(workspace, folders, position);
        List<String> where = new ArrayList<>(hidden.conditions());
        if (width.hasNanos()) {
            where.addAll(TimeHints.of("d", sample().fragment(), scan, condition));
        }
        if (!rows.slices().stream().allMatch(rows::enclosesPositions)) {
            where.add("(" + Lists.join(" OR ", wantedPositions(), extent -> between(position, extent)) + ")");
        }
        if (!rows.slices().stream().allMatch(rows::enclosesRetirement)) {
            where.add(between(retired, rows.retired()));
        }
        String select = "SELECT " + (items.isEmpty() ? "1 AS f0" : String.join(", ", items)) + " FROM "
                + relation(workspace, folders) + " AS d" + hidden.join()
                + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
        return workspace.isCareful() && hidesRows() ? "SELECT * FROM (" + select + " OFFSET 0)" : select;
    }

    private List<Extent> wantedPositions() {
        return Lists.filter(
                rows.positions(),
                extent -> rows.slices().stream()
                        .anyMatch(slice -> slice.positions().overlaps(extent)));
    }

    private static String between(String value, Extent extent) {
        return value + " BETWEEN " + extent.first() + " AND " + extent.last();
    }

    private boolean stores(int locator) {
        return sample().isInline() || sample().fragment().stores(locator);
    }

    private String placed(String stored) {
        return sample().shift() == 0
                ? stored
                : "(CASE WHEN " + stored + " >= " + Edit.PROVISIONAL + " THEN " + stored + " + (" + sample().shift()
                        + ") ELSE " + stored + " END)";
    }

    /** A number that is the same for all rows of a file. */
    private String ofFile(ToLongFunction<Slice> number) {
        return rows.slices().size() == 1
                ? "CAST(" + number.applyAsLong(sample()) + " AS BIGINT)"
                : "CAST(" + Lists.map(rows.slices(), number::applyAsLong)
                        + " AS BIGINT[])[CAST(d.file_index AS BIGINT) + 1]";
    }

    private HiddenRows hidden(Workspace workspace, TableFolders folders, String position) {
        if (sample().isInline() || sample().isWhole()) {
            return HiddenRows.NONE;
        }
        List<Extent> wanted = wantedPositions();
        Positions.Builder removed = new Positions.Builder();
        for (Slice slice : rows.slices()) {
            Positions own = folders.removed(rows.table(), slice);
            wanted.forEach(extent -> removed.add(own.within(extent)));
        }
        return HiddenRows.of(workspace, removed.build(), position);
    }

    private String stored(int field, SqlType type, Width width) {
        StoredType stored = sample().fragment().types().get(field);
        boolean hasNanos =
                rows.slices().stream().anyMatch(slice -> slice.fragment().hasNanos(field));
        return stored == null
                ? "CAST(NULL AS " + width.physical(type) + ")"
                : stored.read("d", field, type, width, hasNanos);
    }

    /** The Parquet files that it reads. */
    List<Path> files(TableFolders folders) {
        return Lists.map(
                Lists.ofType(Lists.map(rows.slices(), Slice::fragment), DataFile.class),
                file -> folders.folder(rows.table()).resolve(file.name()));
    }

    private String relation(Workspace workspace, TableFolders folders) {
        if (sample().fragment() instanceof InlineRows inline) {
            return InlineTable.of(workspace, InlineTable.schema(inline.batch().schema()), rows.slices());
        }
        String all = "read_parquet(" + Lists.map(files(folders), file -> Sql.path(file.toString()))
                + ", hive_partitioning = false)";
        return range == null ? all : "(SELECT *, file_row_number FROM " + all + " WHERE " + range + ")";
    }
}

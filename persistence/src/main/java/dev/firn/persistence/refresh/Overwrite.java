package dev.firn.persistence.refresh;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.table.EditWriter;
import dev.firn.persistence.table.ReadCounter;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.change.Change;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Replaces all rows of a base table by writing only those that differ, so that its consumers get a small change. Rows
 * match by value, as a bag. Of the rest, a new row takes the id of an old one with its primary key, as in an update.
 */
public final class Overwrite {
    /** The edit, unless nothing differs, and how many rows the table has after it. */
    public record Written(Optional<Edit> edit, long rows) {}

    /** Zero equals its negative, and must still be replaced by it. */
    private static final InternalOperation SIGN = new InternalOperation("sign bit", "signbit(%1$s)");

    private final TableStore store;
    private final Workspace workspace;
    private final RowSet old;
    private final List<Integer> fields;
    private final Plan.Scan stored;
    private final List<Column> values;
    private final List<Column> key;
    private final List<Assignment> signs;
    private final List<Column> compared;

    /** A new row's place among the new rows. */
    private final Column place = Column.fresh("place", SqlType.COUNT);

    /** Nobody else may remove rows of the version before the edit commits. */
    public Overwrite(
            TableStore store, Workspace workspace, Version version, Definition.Table table, ReadCounter reads) {
        this.store = store;
        this.workspace = workspace;
        old = store.rows(version);
        fields = Lists.map(table.fields(), Field::id);
        stored = Plan.Scan.of(workspace.attach(store.source(workspace, old, reads)), table.fields())
                .withLocators();
        values = Lists.map(fields, stored::column);
        List<Integer> primary = table.options()
                .get(OptionKey.PRIMARY_KEYS)
                .map(keys -> keys.get(0))
                .orElse(List.of());
        key = Lists.map(Lists.filter(primary, fields::contains), stored::column);
        signs = Lists.map(
                Lists.filter(values, column -> column.type().is(SqlType.Kind.FLOAT)),
                column -> Assignment.fresh("sign", SIGN.of(SqlType.BOOLEAN, column)));
        compared = Lists.concat(values, Lists.map(signs, Assignment::column));
    }

    /**
     * Writes the edit. It fails with DAMAGED if the old rows cannot be read.
     *
     * @param table gets the edit: the version's own, or its successor
     * @param rows with a column for each field
     * @param mayReorder whether, if the rows are sorted, those that stay are written again in that order
     */
    public Written write(String table, Plan rows, boolean mayReorder) {
        // The files that stay must be sound, since an overwrite is how a user mends a table.
        workspace.borrowToCopy(Lists.map(
                Lists.ofType(Lists.map(old.slices(), Slice::fragment), DataFile.class),
                file -> store.folder(old.table()).resolve(file.name())));
        Optional<Plan> sorted = placedInOrder(rows);
        TemporaryTable given = workspace.materialize(sorted.map(plan -> Plans.rename(plan, Lists.plus(values, place)))
                .orElseGet(() -> Plans.rename(rows, values)));
        Plan fresh = sorted.isPresent() ? given.scan() : numbered(given.scan(), place, List.of(), List.of());
        try (EditWriter writer = store.edit(workspace, table, false)) {
            Plan before = Plans.extend(stored, signs);
            Plan after = Plans.extend(fresh, signs);
            if (mayReorder && sorted.isPresent()) {
                write(writer, before, after, true);
            } else {
                TemporaryTable differing = unbalanced(before, after);
                if (key.isEmpty() && differing.rows() == old.rows() + given.rows()) {
                    // No row stays or is updated, as when each has the time of its load.
                    writer.clear(Layout.VISIBLE, old.slices());
                    writer.add(Layout.VISIBLE, inOrder(fresh), given.rows());
                } else if (differing.rows() > 0) {
                    UnaryOperator<Plan> suspects = side -> KeyJoins.semi(side, differing.scan(), compared);
                    write(writer, suspects.apply(before), suspects.apply(after), false);
                }
            }
            return new Written(writer.finish(), given.rows());
        }
    }

    private void write(EditWriter writer, Plan before, Plan after, boolean reorders) {
        Column ordinal = Column.fresh("ordinal", SqlType.COUNT);
        RowPairing pairs = new RowPairing(
                numbered(before, ordinal, compared, by(stored.column(Plan.Scan.POSITION))),
                numbered(after, ordinal, compared, by(place)),
                Lists.plus(compared, ordinal));
        TemporaryTable paired =
                workspace.materialize(Plans.filter(pairs.rows(), reorders ? Expr.TRUE : Logic.NOT.of(pairs.matched())));
        Plan leaving = new Plan.Project(
                new Plan.Filter(paired.scan(), Logic.NOT.of(pairs.isThere())),
                Lists.map(stored.columns(), column -> new Assignment(column, pairs.old(column))));
        Plan coming = new Plan.Filter(paired.scan(), Logic.NOT.of(pairs.wasThere()));
        writer.remove(Layout.VISIBLE, new EditWriter.Rows(leaving, stored.fields()), paired.rows());
        writer.add(
                Layout.VISIBLE,
                inOrder(key.isEmpty() ? coming : withIdsOf(leaving, Plans.select(coming, Lists.plus(values, place)))),
                paired.rows());
        if (reorders) {
            writer.forget(old.slices());
            writer.restate(inOrder(pairs.withOld(new Plan.Filter(paired.scan(), pairs.matched()), rowId())));
        }
    }

    /** The values that one side has more often than the other. Counting is far quicker than numbering all rows. */
    private TemporaryTable unbalanced(Plan before, Plan after) {
        Change net = Change.union(compared, List.of(Change.of(before, -1), Change.of(after, 1)))
                .orElseThrow()
                .net(compared, List.of());
        return workspace.materialize(net.rows());
    }

    /** Keys are not enforced, so rows that share one are paired in order, and no id is taken twice. */
    private Plan withIdsOf(Plan leaving, Plan coming) {
        Column ordinal = Column.fresh("ordinal", SqlType.COUNT);
        return KeyJoins.join(
                Plan.Join.Kind.LEFT,
                numbered(coming, ordinal, key, by(place)),
                numbered(leaving, ordinal, key, by(stored.column(Plan.Scan.POSITION))),
                Lists.plus(key, ordinal),
                List.of(Assignment.keep(rowId())));
    }

    /** The rows with their place as a last column, if they are sorted. */
    private Optional<Plan> placedInOrder(Plan rows) {
        if (rows instanceof Plan.Project project) {
            return placedInOrder(project.input())
                    .map(input -> new Plan.Project(input, Lists.plus(project.assignments(), Assignment.keep(place))));
        }
        return rows instanceof Plan.Sort sort && !sort.order().isEmpty()
                ? Optional.of(numbered(
                        sort.limit() == null && sort.offset() == 0 ? sort.input() : sort,
                        place,
                        List.of(),
                        sort.order()))
                : Optional.empty();
    }

    private EditWriter.Rows inOrder(Plan rows) {
        Plan sorted = new Plan.Sort(rows, by(place), 0, null);
        return rows.columns().contains(rowId())
                ? new EditWriter.Rows(
                        Plans.select(sorted, Lists.plus(values, rowId())), Lists.plus(fields, Plan.Scan.ROW_ID))
                : new EditWriter.Rows(Plans.select(sorted, values), fields);
    }

    private static Plan numbered(Plan rows, Column number, List<Column> partition, List<SortKey> order) {
        return new Plan.Window(rows, List.of(new Assignment(number, Expr.Windowed.rowNumber(partition, order))));
    }

    private static List<SortKey> by(Column column) {
        return List.of(SortKey.ascending(column));
    }

    private Column rowId() {
        return stored.column(Plan.Scan.ROW_ID);
    }
}

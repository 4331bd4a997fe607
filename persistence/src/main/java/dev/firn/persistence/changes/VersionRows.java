package dev.firn.persistence.changes;

import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.table.ReadCounter;
import dev.firn.persistence.table.TableChange;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.Version;
import dev.firn.planner.change.Change;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a subscriber reads of one version: the table's columns, then the row id, then a weight of +1 or -1. */
public record VersionRows(
        TableStore store,
        Version version,
        List<Field> fields,
        @Nullable TableChange change) {
    /** Either all its rows, or its change from the version before. */
    public VersionRows(TableStore store, Version version, List<Field> fields, boolean all) {
        this(store, version, fields, all ? null : store.change(version.number() - 1, version, PendingChanges.NONE));
    }

    /** An upper bound on the number of rows. */
    public long count() {
        return change == null ? store.rows(version).rows() : change.size(Lists.map(fields, Field::id));
    }

    /** Deletes come first. */
    public Spool read(Workspace workspace) {
        ReadCounter counter = new ReadCounter();
        Change rows;
        Plan.Scan scan;
        if (change == null) {
            scan = scan(workspace.attach(store.source(workspace, store.rows(version), counter)));
            rows = Change.of(scan, 1);
        } else {
            scan = scan(new Source.Table(version.table(), "", null));
            rows = change.net(workspace, scan, counter);
        }
        Plan plan = Plans.select(rows.rows(), Lists.plus(scan.columns(), rows.weight()));
        if (!rows.insertOnly()) {
            List<SortKey> order =
                    List.of(SortKey.ascending(rows.weight()), SortKey.ascending(scan.column(Plan.Scan.ROW_ID)));
            plan = new Plan.Sort(plan, order, 0, null);
        }
        List<Field> columns = Lists.concat(
                fields, List.of(Field.of(0, "row id", SqlType.INTEGER), Field.of(0, "weight", SqlType.COUNT)));
        return Spool.of(workspace, plan, columns, count() <= Spool.FEW_ROWS);
    }

    private Plan.Scan scan(Source source) {
        return Plan.Scan.of(source, fields).with(Plan.Scan.ROW_ID, "row id");
    }
}

package dev.firn.persistence.table;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.VersionHistory;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import dev.firn.planner.change.Change;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What happened to a table between two versions, taken from pushed batches where they are at hand and else from its files. */
public final class TableChange {
    private final VersionHistory history;
    private final Path folder;
    private final Version version;
    private final List<Written> pushed = new ArrayList<>();
    private final List<Edit> missed = new ArrayList<>();

    TableChange(VersionHistory history, Path folder, long after, Version version, PendingChanges inbox) {
        this.history = history;
        this.folder = folder;
        this.version = version;
        if (after == version.number()) {
            return;
        }
        Map<String, Written> arrived = new HashMap<>();
        inbox.between(version.table(), after, version.number())
                .forEach(batch -> arrived.put(batch.change().edit().name(), batch.change()));
        for (Commit commit : history.commitsAfter(after, version)) {
            for (Edit edit : Lists.filter(commit.edits(), Edit::visible)) {
                Written batch = arrived.get(edit.name());
                if (batch == null) {
                    missed.add(edit);
                } else {
                    pushed.add(new Written(edit, batch.rows()));
                }
            }
        }
    }

    public long batchesFromInbox() {
        return pushed.size();
    }

    public long batchesFromVersions() {
        return missed.size();
    }

    public long inserted() {
        return Lists.sum(edits(), Edit::inserted);
    }

    public long deleted() {
        return Lists.sum(edits(), Edit::deleted);
    }

    private List<Edit> edits() {
        return Lists.concat(Lists.map(pushed, Written::edit), missed);
    }

    /** The scan's columns and a weight of +1 or -1, for each row added or removed. Rows that cancel are still there. */
    public Plan rows(Workspace workspace, Plan.Scan scan, Column weight, ReadCounter counter) {
        List<Plan> plans = Lists.concat(
                fromFiles(workspace, scan, weight, counter),
                ArrowChanges.decode(
                        workspace,
                        carried(),
                        scan,
                        weight,
                        streams -> Lists.map(streams, rows ->
                                (Plan) workspace.materialize(rows).scan())));
        return union(plans, Lists.plus(scan.columns(), weight));
    }

    /** The same without the rows that cancel, for a scan that has the row id. */
    public Change net(Workspace workspace, Plan.Scan scan, ReadCounter counter) {
        Column weight = Column.fresh("weight", SqlType.COUNT);
        if (deleted() == 0) {
            return new Change(rows(workspace, scan, weight, counter), weight, true);
        }
        return ArrowChanges.decode(workspace, carried(), scan, weight, streams -> {
            Plan rows = union(
                    Lists.concat(fromFiles(workspace, scan, weight, counter), streams),
                    Lists.plus(scan.columns(), weight));
            return new Change(rows, weight, false)
                    .net(scan.columns(), List.of())
                    .map(net -> workspace.materialize(net).scan());
        });
    }

    private List<Written> carried() {
        return Lists.filter(pushed, batch -> batch.rows() != null);
    }

    private List<Plan> fromFiles(Workspace workspace, Plan.Scan scan, Column weight, ReadCounter counter) {
        WeightedFiles files = new WeightedFiles();
        for (Edit edit :
                Lists.concat(Lists.map(Lists.filter(pushed, batch -> batch.rows() == null), Written::edit), missed)) {
            files.include(history.record(version, edit), edit.firstPosition());
        }
        return files.plans(workspace, folder, scan, weight, counter);
    }

    private static Plan union(List<Plan> plans, List<Column> columns) {
        return plans.size() == 1 ? plans.get(0) : new Plan.UnionAll(plans, columns);
    }
}

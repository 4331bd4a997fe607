package dev.firn.persistence.table;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.EditRecord;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The rows of some edits, read from their files: a scan's columns, then +1 for a row added or -1 for one removed. */
final class WeightedFiles {
    private final List<LiveFile> added = new ArrayList<>();
    private final List<LiveFile> removed = new ArrayList<>();

    void include(EditRecord edit, long firstPosition) {
        edit.inserted().forEach(file -> added.add(LiveFile.whole(EditRecord.placed(file, firstPosition))));
        removed.addAll(edit.deleted());
    }

    /** Plans whose rows together are the change; none if there is none. */
    List<Plan> plans(Workspace workspace, Path folder, Plan.Scan scan, Column weight, ReadCounter counter) {
        List<Plan> plans = new ArrayList<>();
        for (int sign : List.of(1, -1)) {
            List<LiveFile> files = sign > 0 ? added : removed;
            if (!files.isEmpty()) {
                Source source = workspace.attach(new FileRelation(folder, files, workspace, counter));
                plans.add(Plans.extend(
                        new Plan.Scan(source, scan.columns(), scan.fields()),
                        List.of(new Assignment(weight, Expr.Literal.count(sign)))));
            }
        }
        return plans;
    }
}

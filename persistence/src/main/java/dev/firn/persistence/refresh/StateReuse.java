package dev.firn.persistence.refresh;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.planner.delta.Outline;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;

/** Whether the rows and hidden state that the last refresh left can be built on. */
final class StateReuse {
    private StateReuse() {}

    /** Whether the plan differs from the last one only in columns that it copies, and any new one was all NULL. */
    static boolean onlyColumnsMoved(TableStore store, RefreshJob job, RefreshJob.Last last) {
        Outline now = job.outline();
        Outline before = last.memory().outline();
        if (now == null || before == null || last.consumed().containsValue(0L)) {
            return false;
        }
        return now.continues(before, job.query(), (table, field) -> {
            Version consumed = requireNonNull(job.inputs().get(table))
                    .asOf(requireNonNull(last.consumed().get(table)));
            return store.layout(consumed).files(Layout.VISIBLE).stream()
                    .map(LiveFile::file)
                    .allMatch(file -> {
                        DataFile.Range values = file.columns().get(field);
                        return values == null || values.nulls() == file.rows();
                    });
        });
    }

    /** Whether rows that the last refresh left alone may no longer be frozen. */
    static boolean thawed(Executor executor, RefreshJob job, RefreshJob.Last last, Cancellation cancellation) {
        String before = last.memory().frozenWhere();
        RefreshJob.Frozen frozen = job.frozen();
        if (before == null || (frozen != null && frozen.text().equals(before))) {
            return false;
        }
        if (frozen == null || frozen.earlier() == null) {
            return true;
        }
        Plan covers = Plans.at(
                new Plan.Project(
                        Plan.Values.ONE_ROW,
                        List.of(Assignment.fresh("covers", frozen.region().covers(frozen.earlier())))),
                job.clock());
        return !Boolean.TRUE.equals(executor.run(Executor.Size.SMALL, cancellation, workspace -> workspace.rows(covers))
                .get(0)
                .get(0));
    }
}

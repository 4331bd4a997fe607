package dev.firn.persistence.refresh;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.delta.FrozenRegion;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Outline;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Whether the rows and hidden state that the last refresh left can be built on. */
final class StateReuse {
    private StateReuse() {}

    /** Whether the plan differs from the last one only in that some inputs go on from tables that they replaced. */
    static boolean onlyInputsReplaced(RefreshableQuery bound, RefreshJob job, RefreshMemory last) {
        if (job.inputs().values().stream().noneMatch(RefreshJob.Input::wasReplaced)) {
            return false;
        }
        Plan before = Plans.rewrite(
                bound.query().plan(),
                operator -> operator instanceof Plan.Scan scan && scan.source() instanceof Source.Table input
                        ? new Plan.Scan(
                                new Source.Table(job.input(input.id()).consumedAs(), input.name(), null),
                                scan.columns(),
                                scan.fields())
                        : operator);
        DynamicTableDefinition table = bound.table();
        return MaintainedQuery.of(before, table.query().settings().zone())
                .fingerprint(table.fields(), table.mode())
                .equals(last.planFingerprint());
    }

    /** Whether the plan differs from the last one only in columns that it copies, and any new one was all NULL. */
    static boolean onlyColumnsMoved(TableStore store, RefreshableQuery bound, RefreshJob job, RefreshMemory last) {
        Outline now = bound.outline().orElse(null);
        Outline before = last.outline();
        if (now == null || before == null || !job.hasAllChanges()) {
            return false;
        }
        return now.continues(before, bound.query(), (table, field) -> {
            RowSet rows = store.rows(job.input(table).before());
            return !rows.clocking().computesAny(List.of(field))
                    && rows.slices().stream().allMatch(slice -> slice.fragment().isAllNull(field));
        });
    }

    /** Whether the query run without hidden state stores its rows' keys as its rules do, so that either can follow the other. */
    static boolean keysAgree(MaintainedQuery query) {
        List<Column> values = Lists.concat(query.columns(), query.clocked().hidden());
        Function<List<Column>, List<?>> stored =
                key -> Lists.map(key, column -> List.of(values.indexOf(column), column.type()));
        return query.recompute()
                .key()
                .map(stored)
                .equals(Optional.of(stored.apply(query.root().key())));
    }

    /** Whether rows that the last refresh left alone may no longer be frozen. */
    static boolean thawed(
            Executor executor, RefreshableQuery bound, RefreshJob job, RefreshMemory last, Cancellation cancellation) {
        String before = last.frozenWhere();
        if (before == null || bound.table().frozenWhere().equals(Optional.of(before))) {
            return false;
        }
        if (bound.frozen().isEmpty()) {
            return true;
        }
        FrozenRegion earlier;
        try {
            earlier = DynamicTableBinder.region(bound.table(), bound.query(), before);
        } catch (SqlException columnGone) {
            return true;
        }
        Plan covers = Plans.at(
                Plans.compute(
                        Plan.Values.ONE_ROW,
                        "covers",
                        List.of(bound.frozen().get().covers(earlier))),
                job.clock());
        return !Boolean.TRUE.equals(executor.run(Executor.Size.SMALL, cancellation, workspace -> workspace.rows(covers))
                .get(0)
                .get(0));
    }
}

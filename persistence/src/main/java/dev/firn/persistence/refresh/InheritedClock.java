package dev.firn.persistence.refresh;

import dev.firn.persistence.manifest.Clocking;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.planner.delta.ClockedColumns;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.formula.Formula;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets a table that only passes on an input's {@link ClockedColumns} leave them to its own readers too. The input's formulas
 * are put into the query, as a view would be, and the input's instant stands for the clock.
 */
public final class InheritedClock {
    /** What a refresh runs in place of its own query and job. */
    record Substitute(RefreshableQuery bound, RefreshJob job) {}

    /** The query for some formulas; none if it needs their values. */
    private record Planned(String input, Map<Integer, Formula> formulas, Optional<RefreshableQuery> bound) {}

    private volatile @Nullable Planned last;

    /** A version has one instant, so the query must read no other clock. */
    Optional<Substitute> substitute(RefreshableQuery bound, RefreshJob job) {
        MaintainedQuery query = bound.query();
        if (query.readsClock() || query.obstacle().isPresent() || bound.frozen().isPresent()) {
            return Optional.empty();
        }
        TableStore store = bound.store();
        List<Version> clocked = Lists.filter(
                Lists.map(job.inputs().values(), RefreshJob.Input::target),
                version -> store.image(version).readsClock(version.number(), query.plan()));
        if (clocked.size() != 1 || !followsClock(store, clocked.get(0))) {
            return Optional.empty();
        }
        Clocking clocking = store.rows(clocked.get(0)).clocking();
        String input = clocked.get(0).table();
        Planned planned = last;
        if (planned == null
                || !planned.input().equals(input)
                || !planned.formulas().equals(clocking.formulas())) {
            planned = new Planned(input, clocking.formulas(), plan(bound, input, clocking));
            last = planned;
        }
        return planned.bound()
                .map(inlined -> new Substitute(
                        inlined,
                        new RefreshJob(job.table(), job.previous(), clocking.instant(), job.inputs(), job.inbox())));
    }

    /** Whether refreshes move its instant, as none does a clone's, and its formulas hold for every row. */
    private static boolean followsClock(TableStore store, Version version) {
        return version.totals().clockings() > 0
                && store.rows(version).slices().stream()
                        .allMatch(slice -> slice.fragment()
                                .range(ClockedColumns.MARK)
                                .filter(marks -> marks.nulls() == 0)
                                .isPresent());
    }

    private static Optional<RefreshableQuery> plan(RefreshableQuery bound, String input, Clocking clocking) {
        Plan plan = Plans.rewrite(
                bound.query().plan(),
                operator -> operator instanceof Plan.Scan scan
                                && scan.source() instanceof Source.Table table
                                && table.id().equals(input)
                        ? inlined(scan, clocking)
                        : operator);
        return Optional.of(MaintainedQuery.of(
                        plan, bound.table().query().settings().zone()))
                .filter(query -> query.clocked().any() && !query.rulesReadClock())
                .map(bound::plannedAs);
    }

    private static Plan inlined(Plan.Scan scan, Clocking clocking) {
        List<Integer> fields = Lists.filter(scan.fields(), clocking.formulas()::containsKey);
        Plan.Scan stored =
                clocking.withOperands(scan.only(Lists.minus(scan.columns(), Lists.map(fields, scan::column))));
        List<Assignment> computed = Lists.map(
                fields,
                field -> new Assignment(
                        scan.column(field),
                        clocking.value(field, scan.column(field).type(), stored)));
        return Plans.select(Plans.extend(stored, computed), scan.columns());
    }
}

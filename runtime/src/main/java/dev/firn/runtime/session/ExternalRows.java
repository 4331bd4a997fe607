package dev.firn.runtime.session;

import dev.firn.persistence.arrow.ArrowImport;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.executor.Workspace;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Rows that a statement reads from outside any table, such as from files, and that only a workspace can prepare. */
public final class ExternalRows {
    private final Map<Source, Function<Workspace, Plan>> plans = new HashMap<>();
    private final Map<Source, Long> rows = new HashMap<>();

    /** A source for about so many rows of a plan. Its fields count from 1. */
    public Source add(long estimatedRows, Function<Workspace, Plan> plan) {
        Source source = new Source.Scratch("supplied" + plans.size());
        put(source, estimatedRows, plan);
        return source;
    }

    /** Says what a source reads from now on. */
    public void put(Source source, long estimatedRows, Function<Workspace, Plan> plan) {
        plans.put(source, plan);
        rows.put(source, estimatedRows);
    }

    /** Has a source read spools that have one schema. */
    public void put(Source source, List<Spool> spools) {
        put(source, spools.stream().mapToLong(Spool::rows).sum(), workspace -> ArrowImport.load(workspace, spools));
    }

    /** A plan that reads the spool. */
    public Plan.Scan scan(Spool spool) {
        return Plan.Scan.of(
                add(spool.rows(), workspace -> ArrowImport.load(workspace, List.of(spool))), spool.columns());
    }

    public long rows() {
        return rows.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Each is prepared when it is first read. */
    public void attachTo(Workspace workspace) {
        plans.forEach((source, plan) -> workspace.attachLazily(source, () -> plan.apply(workspace)));
    }
}

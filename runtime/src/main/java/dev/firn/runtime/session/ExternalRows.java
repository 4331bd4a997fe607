package dev.firn.runtime.session;

import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.arrow.SpoolSource;
import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Rows that a statement reads from outside any table, such as from files, and that only a workspace can prepare. */
public final class ExternalRows {
    private final Map<Source, Function<Workspace, ScanSource>> sources = new HashMap<>();
    private final Map<Source, Long> rows = new HashMap<>();

    /** A source for about so many rows of a plan. Its fields count from 1. */
    public Source add(long estimatedRows, Function<Workspace, Plan> plan) {
        return addSource(estimatedRows, workspace -> workspace.lazySource(() -> plan.apply(workspace)));
    }

    private Source addSource(long estimatedRows, Function<Workspace, ScanSource> scanned) {
        Source source = new Source.Scratch("supplied" + sources.size());
        putSource(source, estimatedRows, scanned);
        return source;
    }

    /** Says what a source reads from now on. */
    public void put(Source source, long estimatedRows, Function<Workspace, Plan> plan) {
        putSource(source, estimatedRows, workspace -> workspace.lazySource(() -> plan.apply(workspace)));
    }

    private void putSource(Source source, long estimatedRows, Function<Workspace, ScanSource> scanned) {
        sources.put(source, scanned);
        rows.put(source, estimatedRows);
    }

    /** Has a source read spools that have one schema. */
    public void put(Source source, List<Spool> spools) {
        putSource(source, Lists.sum(spools, Spool::rows), workspace -> new SpoolSource(workspace, spools));
    }

    /** A plan that reads the spool. */
    public Plan.Scan scan(Spool spool) {
        return Plan.Scan.of(
                addSource(spool.rows(), workspace -> new SpoolSource(workspace, List.of(spool))), spool.columns());
    }

    public long rows() {
        return rows.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Each is prepared when it is first read. */
    public void attachTo(Workspace workspace) {
        sources.forEach((source, scanned) -> workspace.attach(source, scanned.apply(workspace)));
    }
}

package dev.firn.runtime.session;

import dev.firn.persistence.executor.Workspace;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Rows that a statement reads from outside any table, such as from files, and that only a workspace can prepare. */
public final class ExternalRows {
    private final Map<Source, Function<Workspace, Plan>> plans = new HashMap<>();
    private long rows;

    /** A source for about so many rows of a plan. Its fields count from 1. */
    public Source add(long estimatedRows, Function<Workspace, Plan> plan) {
        Source source = new Source.Scratch("supplied" + plans.size());
        plans.put(source, plan);
        rows += estimatedRows;
        return source;
    }

    /** Says what a source that the binder made reads. */
    void put(Source source, Function<Workspace, Plan> plan) {
        plans.put(source, plan);
    }

    long rows() {
        return rows;
    }

    /** Each is prepared when it is first read. */
    void attachTo(Workspace workspace) {
        plans.forEach((source, plan) -> workspace.attachLazily(source, () -> plan.apply(workspace)));
    }
}

package dev.firn.actors.protocol;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.error.Problem;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of the history of tasks or of alerts.
 *
 * @param id also the query id of its statement, if that ran
 * @param task the id of the task or alert
 * @param subject none until it has ended: the catalog has it then
 * @param occasion the attempt at the graph that it belongs to; stored data has it under this name
 * @param startedAt none if it never began
 * @param outcome none until it has ended
 */
public record TaskRun(
        String id,
        String task,
        @Nullable Subject subject,
        GraphAttempt occasion,
        State state,
        @Nullable Long startedAt,
        @Nullable Long endedAt,
        @Nullable Outcome outcome) {
    public static final HistoryLog<TaskRun> TASKS = new HistoryLog<>("tasks", 1, TaskRun.class, Duration.ofDays(365));
    public static final HistoryLog<TaskRun> ALERTS = new HistoryLog<>("alerts", 1, TaskRun.class, Duration.ofDays(365));

    public enum State {
        SCHEDULED,
        EXECUTING,
        SUCCEEDED,
        FAILED,
        FAILED_AND_AUTO_SUSPENDED,
        CANCELLED,
        SKIPPED
    }

    public enum Cause {
        SCHEDULE,
        TRIGGER,
        EXECUTE_TASK,
        MANUAL_RETRY,
        AUTOMATIC_RETRY
    }

    /**
     * What all the tasks of one attempt at a graph share.
     *
     * @param group the same for every attempt
     * @param version how often the root had been resumed
     * @param next when the root was due next
     */
    public record GraphAttempt(
            String root,
            String group,
            long version,
            long scheduledAt,
            @Nullable Long next,
            Cause cause,
            int attempt) {
        public GraphAttempt again(Cause retry) {
            return new GraphAttempt(root, group, version, scheduledAt, next, retry, attempt + 1);
        }
    }

    /** The task as it was, so that its history outlasts it. */
    public record Subject(
            String account,
            String owner,
            List<String> path,
            String body,
            @Nullable String condition) {
        public static Subject of(Catalog catalog, CatalogObject object) {
            TaskDefinition task = (TaskDefinition) object.definition();
            return new Subject(
                    catalog.accountOf(object),
                    object.owner(),
                    catalog.path(object),
                    HistoryLog.clip(task.body(), 4000),
                    task.condition() == null ? null : HistoryLog.clip(task.condition(), 2000));
        }
    }

    /**
     * How a run ended.
     *
     * @param acted whether its condition held, so that its statement began
     * @param problem why it failed, was cancelled or was skipped
     * @param conditionQuery the query id of an alert's condition
     */
    public record Outcome(
            boolean acted,
            @Nullable Problem problem,
            @Nullable String returnValue,
            @Nullable String conditionQuery) {
        /** Keeps an entry of the history inside its limit. */
        public static final int MAX_RETURN_VALUE = 5000;

        public static Outcome of(boolean acted, Problem problem) {
            return new Outcome(acted, problem, null, null);
        }
    }
}

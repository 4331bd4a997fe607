package dev.firn.runtime.session;

import dev.firn.actors.work.TaskRunner;
import org.jspecify.annotations.Nullable;

/** The run of a task or an alert that a session was opened for. */
public final class RunningTask {
    private final TaskRunner.Order order;
    private @Nullable String returnValue;
    private @Nullable String conditionQuery;

    public RunningTask(TaskRunner.Order order) {
        this.order = order;
    }

    public TaskRunner.Order order() {
        return order;
    }

    public @Nullable String returnValue() {
        return returnValue;
    }

    public void returnValue(@Nullable String value) {
        returnValue = value;
    }

    /** The query id of an alert's condition, once that has begun. */
    public @Nullable String conditionQuery() {
        return conditionQuery;
    }

    public void conditionQuery(String queryId) {
        conditionQuery = queryId;
    }
}

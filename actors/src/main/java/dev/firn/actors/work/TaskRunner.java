package dev.firn.actors.work;

import dev.firn.actors.protocol.TaskRun;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Runs the SQL of tasks and alerts. Both methods block. */
public interface TaskRunner {
    /**
     * One run of one task.
     *
     * @param lastSuccess when the last run that succeeded was scheduled
     * @param returned the return values of its predecessors, by their names
     */
    record Order(
            String task,
            String queryId,
            TaskRun.GraphAttempt occasion,
            @Nullable Long lastSuccess,
            @Nullable String config,
            Map<String, String> returned) {}

    /** Tests the condition, and runs the statement if it holds. A failure is an outcome, and is not thrown. */
    TaskRun.Outcome run(Order order, CompletionStage<?> cancelled);

    /** Whether a triggered task should run: its condition holds, or fails, which a run will show. */
    boolean isDue(String task);
}

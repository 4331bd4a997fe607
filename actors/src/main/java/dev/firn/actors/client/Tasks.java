package dev.firn.actors.client;

import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.work.TaskRunner;
import dev.firn.planner.error.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Root tasks and alerts, by id. To define, resume or suspend one, update the catalog. */
public interface Tasks {
    /** Until this is called, no task runs on this node. */
    void runWith(TaskRunner runner);

    /** Starts no more tasks on this node, and waits up to so long for those that it runs. */
    void drain(Duration patience);

    /** See {@link TaskMessage.Execute}. Cancelling ends the wait, and not the run. */
    Optional<Problem> execute(
            String root, boolean retry, @Nullable String config, boolean await, CompletionStage<?> cancelled);

    void cancel(String root);

    /** The runs of these graphs that have not ended. All others are in the history once this returns. */
    List<TaskRun> active(Collection<String> roots);
}

package dev.firn.actors.client;

import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.TaskMessage;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.work.TaskRunner;
import dev.firn.planner.error.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Root tasks and alerts, by id. To define, resume or suspend one, update the catalog. */
public record Tasks(Services services) {

    /** Until this is called, no task runs on this node. */
    public void runWith(TaskRunner runner) {
        services.taskHost().open(runner);
    }

    /** See {@link TaskMessage.Execute}. Cancelling ends the wait, and not the run. */
    public Optional<Problem> execute(
            String root, boolean retry, @Nullable String config, boolean await, CompletionStage<?> cancelled) {
        String id = UUID.randomUUID().toString();
        long revision = services.catalog().current().revision();
        Messenger.Question<TaskMessage, TaskMessage.Executed> question =
                replyTo -> new TaskMessage.Execute(id, retry, config, await, revision, replyTo);
        Address<TaskMessage> actor = Address.task(root);
        return Optional.ofNullable(Await.answer(
                        await
                                ? services.messenger().waitFor(actor, question)
                                : services.messenger().ask(actor, question),
                        cancelled)
                .problem());
    }

    /** Starts no more tasks on this node, and waits up to so long for those that it runs. */
    public void drain(Duration timeout) {
        services.taskHost()
                .close()
                .thenApply(all -> true)
                .completeOnTimeout(false, timeout.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    public void cancel(String root) {
        long now = services.clock().now();
        services.messenger()
                .<TaskMessage, Done>call(Address.task(root), replyTo -> new TaskMessage.Cancel(now, replyTo));
    }

    /** The runs of these graphs that have not ended. All others are in the history once this returns. */
    public List<TaskRun> active(Collection<String> roots) {
        return Await.each(roots, root -> services.messenger().ask(Address.task(root), TaskMessage.Describe::new))
                .values()
                .stream()
                .flatMap(active -> active.runs().stream())
                .toList();
    }
}

package dev.firn.actors.calls;

import dev.firn.actors.client.Tasks;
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

/** Manual runs of tasks, and what is running. */
public final class TaskCalls implements Tasks {
    private final Services services;

    public TaskCalls(Services services) {
        this.services = services;
    }

    @Override
    public void runWith(TaskRunner runner) {
        services.taskHost().open(runner);
    }

    @Override
    public Optional<Problem> execute(
            String root, boolean retry, @Nullable String config, boolean await, CompletionStage<?> cancelled) {
        String id = UUID.randomUUID().toString();
        long revision = services.account().current().revision();
        Messenger.Question<TaskMessage.Executed> question =
                replyTo -> new TaskMessage.Execute(id, retry, config, await, revision, replyTo);
        Address actor = Address.task(root);
        return Optional.ofNullable(Await.answer(
                        await
                                ? services.post().waitFor(actor, question)
                                : services.post().ask(actor, question),
                        cancelled)
                .problem());
    }

    @Override
    public void drain(Duration patience) {
        services.taskHost()
                .close()
                .thenApply(all -> true)
                .completeOnTimeout(false, patience.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    @Override
    public void cancel(String root) {
        long now = services.clock().now();
        Await.answer(services.post().<Done>ask(Address.task(root), replyTo -> new TaskMessage.Cancel(now, replyTo)));
    }

    @Override
    public List<TaskRun> active(Collection<String> roots) {
        return Await.each(
                        roots,
                        root -> services.post().<TaskMessage.Active>ask(Address.task(root), TaskMessage.Describe::new))
                .values()
                .stream()
                .flatMap(active -> active.runs().stream())
                .toList();
    }
}

package dev.firn.actors.task;

import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.TaskMessage;
import dev.firn.actors.protocol.TaskMessage.Execute;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.work.TaskRunner;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A root task with all that follows it, or an alert. The catalog says what it is, and whether it is started. */
public final class TaskActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<>(
            TaskState.class,
            id -> TaskState.EMPTY,
            TaskState::apply,
            TaskState.EVENTS,
            TaskActor::new,
            TaskActor::standby);

    /** Of one graph, running and waiting together. */
    static final int MAX_RUNS = 32;

    private static final int MAX_DESCRIBED = 150;

    private final Entity<TaskState> self;
    private final TaskScheduler scheduler;
    private final StartedStatements statements;
    private final Outbox outbox;
    /** The latest sending of each EXECUTE that waits for its run, by its id. */
    private final Map<String, Execute> awaiting = new HashMap<>();

    private @Nullable RootTask known;

    private TaskActor(Entity<TaskState> self) {
        this.self = self;
        scheduler = new TaskScheduler(self, this::advanceRuns);
        statements = new StartedStatements(self, this::advanceRuns);
        outbox = new Outbox(self);
        // Whatever message has started it, a started task has its alarm set.
        self.later(this::advanceRuns);
    }

    /** No run goes on while the journal takes no writes. */
    private static Standby standby(Entity<TaskState> self) {
        return () -> new Dispatch<TaskMessage>()
                .on(
                        TaskMessage.Describe.class,
                        describe -> self.replyIfCurrent(describe, new TaskMessage.Active(List.of())))
                .refuse(Execute.class, TaskMessage.Cancel.class);
    }

    @Override
    public Dispatch<TaskMessage> dispatch() {
        return new Dispatch<TaskMessage>()
                .on(Execute.class, this::execute)
                .on(TaskMessage.Cancel.class, this::cancel)
                .on(TaskMessage.Describe.class, this::describe);
    }

    @Override
    public void catalogChanged() {
        advanceRuns();
    }

    private void execute(Execute request) {
        self.atRevision(request.revision(), () -> {
            RootTask.of(self)
                    .ifPresentOrElse(root -> execute(root, request), () -> self.refuse(request, Problems.DROPPED));
            advanceRuns();
        });
    }

    private void execute(RootTask root, Execute request) {
        TaskState state = self.state();
        if (receipt(request).isEmpty()
                && state.runs().stream().noneMatch(run -> request.id().equals(run.request()))) {
            GraphRun unfinished = state.past().unfinished();
            if (state.runs().size() >= MAX_RUNS) {
                self.refuse(
                        request,
                        ErrorCode.LIMIT_EXCEEDED,
                        self.name() + " already has " + MAX_RUNS + " runs going or waiting. Let them end first.");
                return;
            } else if (!request.retry()) {
                self.record(new TaskState.Opened(GraphRun.of(
                        root.firstAttempt(self.now(), TaskRun.Cause.EXECUTE_TASK), request.id(), request.config())));
            } else if (unfinished != null) {
                self.record(new TaskState.Retried(unfinished.id(), request.id(), finalizers(root)));
            } else {
                self.refuse(
                        request,
                        ErrorCode.INVALID_STATEMENT,
                        "RETRY LAST needs the last run of " + self.name() + " to have failed or been cancelled.");
                return;
            }
        }
        if (request.await()) {
            awaiting.put(request.id(), request);
        } else {
            self.reply(request, new TaskMessage.Executed(null));
        }
    }

    private Optional<TaskState.Receipt> receipt(Execute request) {
        return Lists.find(
                self.state().past().receipts(), receipt -> receipt.request().equals(request.id()));
    }

    private static List<String> finalizers(RootTask root) {
        return Lists.map(new TaskGraph(root.catalog(), root.object()).finalizers(root.object()), CatalogObject::id);
    }

    private void cancel(TaskMessage.Cancel request) {
        for (GraphRun run : Lists.filter(
                self.state().runs(),
                open -> !open.cancelled() && open.occasion().scheduledAt() <= request.before())) {
            self.record(new TaskState.Cancelled(run.id()));
            statements.cancel(run);
        }
        self.reply(request, new Done());
        advanceRuns();
    }

    private void describe(TaskMessage.Describe request) {
        Stream<TaskRun> waiting = self.state().runs().stream()
                .filter(run -> run.members().isEmpty() && !run.cancelled())
                .map(run -> run.openRow(run.id(), self.id(), null, null));
        List<TaskRun> active = Stream.concat(StartedStatements.executing(self.state()).stream(), waiting)
                .limit(MAX_DESCRIBED)
                .toList();
        outbox.whenSent(() -> self.replyIfCurrent(request, new TaskMessage.Active(active)));
        advanceRuns();
    }

    /** Does whatever has become possible. */
    private void advanceRuns() {
        RootTask.of(self).ifPresent(root -> {
            known = root;
            TaskRunner runner = self.services().taskHost().runner();
            if (runner != null && !self.state().runs().isEmpty()) {
                TaskGraph graph = new TaskGraph(root.catalog(), root.object());
                Lists.map(self.state().runs(), GraphRun::id).forEach(id -> advance(runner, root, graph, id));
            }
            scheduler.plan(root);
            awaiting.values().removeIf(this::answerIfEnded);
            outbox.send(root);
        });
    }

    private boolean answerIfEnded(Execute request) {
        Optional<TaskState.Receipt> receipt = receipt(request);
        receipt.ifPresent(
                ended -> outbox.whenSent(() -> self.reply(request, new TaskMessage.Executed(ended.problem()))));
        return receipt.isPresent();
    }

    private void advance(TaskRunner runner, RootTask root, TaskGraph graph, String id) {
        GraphRun run = self.state().run(id);
        List<GraphRun> earlier = self.state().runs().stream()
                .takeWhile(other -> !other.id().equals(id))
                .toList();
        if (!run.cancelled() && !root.admitsBeside(earlier)) {
            return;
        }
        List<CatalogObject> next = run.ready(graph, root.object());
        if (next.isEmpty() && !run.isExecuting()) {
            if (run.mayRetry(root.settings())) {
                self.record(new TaskState.Retried(id, null, finalizers(root)));
                advance(runner, root, graph, id);
                return;
            }
            next = run.finalizers(graph, root.object());
            if (next.isEmpty()) {
                self.record(new TaskState.Closed(id));
            }
        }
        next.forEach(task -> statements.start(runner, root, graph, run, task));
    }

    @Override
    public void stop() {
        List<TaskRun> abandoned = statements.abandon();
        RootTask last = known;
        if (last != null && RootTask.of(self).isEmpty()) {
            Lists.concat(self.state().outbox(), abandoned)
                    .forEach(row -> self.services().histories().add(Outbox.logOf(last), row));
        }
    }
}

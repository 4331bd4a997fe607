package dev.firn.actors.task;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.protocol.TaskRun.Outcome;
import dev.firn.actors.protocol.TaskRun.State;
import dev.firn.actors.protocol.TaskRun.Subject;
import dev.firn.actors.work.TaskRunner;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The statements that this run of the actor has started. Each is journaled first, so none starts twice. */
final class StartedStatements {
    private static final Problem INTERRUPTED = new Problem(
            ErrorCode.UNAVAILABLE,
            "Its node stopped or handed it over during the run, which is not repeated. Each of its transactions took effect whole or not at all.",
            null);

    /** The stop completes with the reason for it. The release tells the node that it need wait no longer. */
    private record Started(TaskRun row, CompletableFuture<Problem> stop, Runnable release) {}

    private final Entity<TaskState> self;
    private final Runnable ended;
    private final Map<String, Started> running = new HashMap<>();

    /** Ends the tasks that an earlier run of the actor left executing. */
    StartedStatements(Entity<TaskState> self, Runnable ended) {
        this.self = self;
        this.ended = ended;
        Catalog catalog = self.services().catalog().cached().catalog();
        for (TaskRun row : executing(self.state())) {
            Subject subject = catalog.byId(row.task())
                    .map(task -> Subject.of(catalog, task))
                    .orElse(null);
            self.record(
                    new TaskState.Ended(finished(row, subject, State.FAILED, Outcome.of(true, INTERRUPTED)), false));
        }
    }

    static List<TaskRun> executing(TaskState state) {
        List<TaskRun> rows = new ArrayList<>();
        state.runs()
                .forEach(run -> run.members().forEach((task, member) -> {
                    if (member.state() == State.EXECUTING) {
                        rows.add(run.openRow(member.queryId(), task, null, member.startedAt()));
                    }
                }));
        return rows;
    }

    void start(TaskRunner runner, RootTask root, TaskGraph graph, GraphRun run, CatalogObject task) {
        String queryId = UUID.randomUUID().toString();
        Started started = new Started(
                run.openRow(queryId, task.id(), Subject.of(root.catalog(), task), self.now()),
                new CompletableFuture<>(),
                self.services().taskHost().begin());
        Map<String, String> returned = new HashMap<>();
        graph.predecessors(task)
                .forEach(before -> Optional.ofNullable(run.members().get(before.id()))
                        .map(GraphRun.Member::returnValue)
                        .ifPresent(value -> returned.put(before.name(), value)));
        TaskRunner.Order order = new TaskRunner.Order(
                task.id(),
                queryId,
                run.occasion(),
                self.state().past().lastSuccess(),
                Optional.ofNullable(run.config())
                        .or(() -> root.settings().get(OptionKey.CONFIG))
                        .orElse(null),
                returned);
        long millis = TaskDefinition.of(task).timeoutMillis(root.settings());
        self.record(new TaskState.Began(run.id(), task.id(), queryId, self.now()));
        running.put(queryId, started);
        self.alarm(
                queryId,
                self.now() + 1000 * millis,
                () -> started.stop()
                        .complete(new Problem(
                                ErrorCode.TIMEOUT,
                                "The run was cancelled after " + millis + " ms. Raise " + OptionKey.TASK_TIMEOUT.name()
                                        + " to let it run.",
                                null)));
        self.work(
                Workers.Pool.TASK,
                () -> runner.run(order, started.stop()),
                outcome -> end(started, outcome),
                problem -> end(started, Outcome.of(true, problem)));
    }

    private void end(Started started, Outcome reported) {
        TaskRun row = started.row();

        self.cancelAlarm(row.id());
        Problem problem = reported.problem();
        if (problem != null && problem.code() == ErrorCode.CANCELLED) {
            problem = started.stop().getNow(problem);
        }
        // A commit that the cluster left unanswered may have taken effect.
        boolean certain = problem == null || problem.code() != ErrorCode.UNAVAILABLE;
        Outcome outcome = new Outcome(reported.acted(), problem, reported.returnValue(), reported.conditionQuery());
        self.record(
                new TaskState.Ended(finished(row, row.subject(), stateOf(row, outcome, certain), outcome), certain));
        // Until its end is journaled, a stop of the actor must still release it.
        self.later(() -> {
            running.remove(row.id());
            started.release().run();
        });
        ended.run();
    }

    private State stateOf(TaskRun row, Outcome outcome, boolean certain) {
        Optional<RootTask> root = RootTask.of(self);
        Problem problem = outcome.problem();
        if (problem == null) {
            // An alert whose condition is false has done its job.
            return outcome.acted() || root.filter(own -> own.settings().alert()).isPresent()
                    ? State.SUCCEEDED
                    : State.SKIPPED;
        } else if (problem.code() == ErrorCode.CANCELLED || problem.code() == ErrorCode.RUN_SKIPPED) {
            return problem.code() == ErrorCode.CANCELLED ? State.CANCELLED : State.SKIPPED;
        }
        GraphRun run = self.state().run(row.occasion().group());
        boolean halts = certain
                && root.filter(own -> run.retries() >= own.settings().retries()
                                && own.version() == run.occasion().version()
                                && own.settings().haltsAfter(self.state().past().failuresUnder(own.version()) + 1))
                        .isPresent();
        return halts ? State.FAILED_AND_AUTO_SUSPENDED : State.FAILED;
    }

    private TaskRun finished(TaskRun row, @Nullable Subject subject, State state, Outcome outcome) {
        return new TaskRun(row.id(), row.task(), subject, row.occasion(), state, row.startedAt(), self.now(), outcome);
    }

    void cancel(GraphRun run) {
        running.values().stream()
                .filter(started -> started.row().occasion().group().equals(run.id()))
                .forEach(started -> started.stop().complete(Problems.CANCELLED));
    }

    /** Cancels all, and gives their rows as the history should have them if the root was dropped. */
    List<TaskRun> abandon() {
        for (Started started : running.values()) {
            started.stop().complete(Problems.CANCELLED);
            started.release().run();
        }
        Outcome outcome =
                Outcome.of(true, new Problem(ErrorCode.CANCELLED, "It was dropped or replaced during the run.", null));
        return Lists.map(
                running.values(),
                started -> finished(started.row(), started.row().subject(), State.CANCELLED, outcome));
    }
}

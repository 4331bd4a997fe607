package dev.firn.actors.task;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.protocol.TaskRun.State;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the actor of a root task keeps in the journal.
 *
 * @param lastDue the last instant that a schedule or a trigger has been dealt with for. None up to it runs again
 * @param runs those that have not ended, oldest first
 * @param outbox rows of the history that may not have reached it yet
 */
record TaskState(long lastDue, List<GraphRun> runs, Past past, List<TaskRun> outbox) {
    static final TaskState EMPTY = new TaskState(0, List.of(), new Past(null, null, 0, 0, List.of()), List.of());

    static final Map<String, Class<? extends Event>> EVENTS = Map.of(
            "opened/1", Opened.class,
            "passed/1", Passed.class,
            "began/1", Began.class,
            "ended/1", Ended.class,
            "retried/1", Retried.class,
            "cancelled/1", Cancelled.class,
            "closed/1", Closed.class,
            "logged/1", Logged.class);

    private static final int REMEMBERED = 64;

    /**
     * What the runs that have ended leave behind.
     *
     * @param unfinished the last run, if it failed or was cancelled
     * @param failures how many have failed in a row under that version of the root
     */
    record Past(
            @Nullable GraphRun unfinished,
            @Nullable Long lastSuccess,
            long version,
            int failures,
            List<Receipt> receipts) {
        int failuresUnder(long current) {
            return version == current ? failures : 0;
        }

        Past plus(GraphRun run) {
            List<Receipt> known = run.request() == null
                    ? receipts
                    : Lists.plus(
                            receipts.subList(Math.max(0, receipts.size() + 1 - REMEMBERED), receipts.size()),
                            new Receipt(run.request(), run.problem().orElse(null)));
            TaskRun.GraphAttempt occasion = run.occasion();
            if (run.stateOf(occasion.root()).equals(Optional.of(State.SKIPPED))) {
                return new Past(unfinished, lastSuccess, version, failures, known);
            }
            return run.problem().isEmpty()
                    ? new Past(null, occasion.scheduledAt(), occasion.version(), 0, known)
                    : new Past(
                            run,
                            lastSuccess,
                            occasion.version(),
                            failuresUnder(occasion.version()) + (run.failed() ? 1 : 0),
                            known);
        }
    }

    /** How the run that an EXECUTE asked for ended, so that a resent one is recognized. */
    record Receipt(String request, @Nullable Problem problem) {}

    record Opened(GraphRun run) implements Event {}

    /** An instant that was due, and got no run. */
    record Passed(TaskRun row) implements Event {}

    /** Comes before the task's statement does. */
    record Began(String run, String task, String queryId, long at) implements Event {}

    record Ended(TaskRun row, boolean certain) implements Event {}

    /** With a request, the unfinished run is opened again. */
    record Retried(String run, @Nullable String request, List<String> finalizers) implements Event {}

    record Cancelled(String run) implements Event {}

    record Closed(String run) implements Event {}

    /** So many of the outbox's first rows are in the history. */
    record Logged(int rows) implements Event {}

    GraphRun run(String id) {
        return runs.stream().filter(run -> run.id().equals(id)).findFirst().orElseThrow();
    }

    TaskState apply(Event event) {
        if (event instanceof Opened opened) {
            long due = opened.run().request() == null ? opened.run().occasion().scheduledAt() : lastDue;
            return new TaskState(due, Lists.plus(runs, opened.run()), past, outbox);
        } else if (event instanceof Passed passed) {
            return new TaskState(passed.row().occasion().scheduledAt(), runs, past, Lists.plus(outbox, passed.row()));
        } else if (event instanceof Began began) {
            GraphRun.Member member =
                    new GraphRun.Member(began.queryId(), began.at(), State.EXECUTING, null, null, true);
            return with(run(began.run()).with(began.task(), member), outbox);
        } else if (event instanceof Ended ended) {
            return end(ended);
        } else if (event instanceof Retried retried) {
            return retry(retried);
        } else if (event instanceof Cancelled cancelled) {
            return with(run(cancelled.run()).cancel(), outbox);
        } else if (event instanceof Closed closed) {
            return new TaskState(
                    lastDue,
                    Lists.filter(runs, run -> !run.id().equals(closed.run())),
                    past.plus(run(closed.run())),
                    outbox);
        }
        return new TaskState(lastDue, runs, past, List.copyOf(outbox.subList(((Logged) event).rows(), outbox.size())));
    }

    private TaskState end(Ended ended) {
        TaskRun row = ended.row();
        TaskRun.Outcome outcome = requireNonNull(row.outcome());
        GraphRun.Member member = new GraphRun.Member(
                row.id(),
                requireNonNull(row.startedAt()),
                row.state(),
                outcome.problem(),
                outcome.returnValue(),
                ended.certain());
        return with(run(row.occasion().group()).with(row.task(), member), Lists.plus(outbox, row));
    }

    private TaskState retry(Retried retried) {
        if (retried.request() == null) {
            return with(run(retried.run()).again(null, retried.finalizers()), outbox);
        }
        GraphRun again = requireNonNull(past.unfinished()).again(retried.request(), retried.finalizers());
        return new TaskState(
                lastDue,
                Lists.plus(runs, again),
                new Past(null, past.lastSuccess(), past.version(), past.failures(), past.receipts()),
                outbox);
    }

    private TaskState with(GraphRun changed, List<TaskRun> rows) {
        return new TaskState(
                lastDue, Lists.map(runs, run -> run.id().equals(changed.id()) ? changed : run), past, rows);
    }
}

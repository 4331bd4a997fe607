package dev.firn.actors.task;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.work.TaskRunner;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Recurrence;
import dev.firn.planner.time.Ticks;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the runs that nobody asks for: when the schedule says so, or a stream has data. */
final class TaskScheduler {
    private static final String ALARM = "due";

    private final Entity<TaskState> self;
    private final Runnable opened;
    /** The definition that the alarm is set for, or that a stream is being looked at for. */
    private @Nullable TaskDefinition planned;

    TaskScheduler(Entity<TaskState> self, Runnable opened) {
        this.self = self;
        this.opened = opened;
    }

    void plan(RootTask root) {
        TaskDefinition settings = root.settings();
        if (!settings.state().started() || root.isHalted(self.state())) {
            planned = null;
            self.cancelAlarm(ALARM);
        } else if (!settings.equals(planned)) {
            planned = settings;
            self.cancelAlarm(ALARM);
            settings.recurrence().ifPresent(due -> self.alarm(ALARM, due.after(dealtWith(root)), () -> tick(due)));
            if (settings.isTriggered()) {
                self.alarm(
                        ALARM,
                        Math.max(self.now() + Ticks.SECOND, self.state().lastDue() + settings.triggerMicros()),
                        this::poll);
            }
        }
    }

    /** Of the instants that passed while no node ran the task, only the last is made up for. */
    private void tick(Recurrence due) {
        whileUnchanged(root -> {
            long dealtWith = dealtWith(root);
            due.latest(dealtWith, self.now()).ifPresent(instant -> {
                if (due.after(dealtWith) < instant) {
                    pass(
                            root,
                            due.after(dealtWith),
                            "No node was running from this time on. Only the last run that was missed is made up for.");
                }
                if (hasRoom(root)) {
                    open(root, instant, TaskRun.Cause.SCHEDULE);
                } else {
                    pass(root, instant, "An earlier run had not ended.");
                }
            });
        });
    }

    private long dealtWith(RootTask root) {
        return Math.max(self.state().lastDue(), root.settings().state().since());
    }

    private void poll() {
        TaskDefinition asked = planned;
        TaskRunner runner = self.services().taskHost().runner();
        if (runner == null || RootTask.of(self).filter(this::hasRoom).isEmpty()) {
            whileUnchanged(root -> {});
            return;
        }
        Consumer<Boolean> answered = isDue -> {
            if (Objects.equals(asked, planned)) {
                whileUnchanged(root -> {
                    if (isDue && hasRoom(root)) {
                        open(root, self.now(), TaskRun.Cause.TRIGGER);
                    }
                });
            }
        };
        self.work(Workers.Pool.PLANNING, () -> runner.isDue(self.id()), answered, problem -> answered.accept(false));
    }

    /** Acts unless the definition has moved since the alarm was set, and then plans anew. */
    private void whileUnchanged(Consumer<RootTask> action) {
        RootTask.of(self).filter(root -> root.settings().equals(planned)).ifPresent(action);
        planned = null;
        opened.run();
    }

    private boolean hasRoom(RootTask root) {
        return self.state().runs().size() < TaskActor.MAX_RUNS
                && root.admitsBeside(self.state().runs());
    }

    private void open(RootTask root, long instant, TaskRun.Cause cause) {
        self.record(new TaskState.Opened(GraphRun.of(root.firstAttempt(instant, cause), null, null)));
    }

    private void pass(RootTask root, long instant, String reason) {
        self.record(new TaskState.Passed(new TaskRun(
                UUID.randomUUID().toString(),
                self.id(),
                TaskRun.Subject.of(root.catalog(), root.object()),
                root.firstAttempt(instant, TaskRun.Cause.SCHEDULE),
                TaskRun.State.SKIPPED,
                null,
                self.now(),
                TaskRun.Outcome.of(false, new Problem(ErrorCode.RUN_SKIPPED, reason, null)))));
    }
}

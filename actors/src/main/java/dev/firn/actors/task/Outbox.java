package dev.firn.actors.task;

import dev.firn.actors.catalog.replica.CatalogChange;
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Services;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.TaskDefinition;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes ended runs to the history, and an automatic suspension to the catalog, and retries until both are stored. */
final class Outbox {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final int MAX_WAITING = 1000;

    private final Entity<TaskState> self;
    private final List<Runnable> waiting = new ArrayList<>();
    private boolean sending;

    Outbox(Entity<TaskState> self) {
        this.self = self;
    }

    /**
     * Runs the action once all that has happened so far can be seen from any node. If too many wait, it is dropped, and
     * its sender asks again.
     */
    void whenSent(Runnable action) {
        if (waiting.size() < MAX_WAITING) {
            waiting.add(action);
        }
    }

    void send(RootTask root) {
        if (sending) {
            return;
        }
        List<TaskRun> rows = self.state().outbox();
        List<Runnable> actions = List.copyOf(waiting);
        waiting.clear();
        boolean halted = root.isHalted(self.state());
        if (rows.isEmpty() && !halted) {
            actions.forEach(Runnable::run);
            return;
        }
        sending = true;
        Services services = self.services();
        self.work(
                Workers.Pool.PLANNING,
                () -> {
                    if (halted) {
                        services.catalog()
                                .change(state ->
                                        suspension(state, root, services.clock().now()));
                    }
                    rows.forEach(row -> services.histories().add(logOf(root), row));
                    return Await.answer(services.histories().flush());
                },
                done -> {
                    sending = false;
                    self.record(new TaskState.Logged(rows.size()));
                    actions.forEach(Runnable::run);
                    RootTask.of(self).ifPresent(this::send);
                },
                problem -> {
                    LOG.warn("The history of {} is not written yet: {}", self.name(), problem.text());
                    sending = false;
                });
    }

    static HistoryLog<TaskRun> logOf(RootTask root) {
        return root.settings().alert() ? TaskRun.ALERTS : TaskRun.TASKS;
    }

    /** Unless it has been suspended or resumed meanwhile. */
    private static CatalogChange suspension(CatalogState state, RootTask root, long now) {
        Catalog catalog = state.catalog();
        return CatalogChange.between(
                catalog,
                catalog.byId(root.object().id())
                        .filter(task -> TaskDefinition.of(task)
                                .state()
                                .equals(root.settings().state()))
                        .map(task -> catalog.with(
                                task.with(TaskDefinition.of(task).suspended(now, "SUSPENDED_DUE_TO_ERRORS"))))
                        .orElse(catalog));
    }
}

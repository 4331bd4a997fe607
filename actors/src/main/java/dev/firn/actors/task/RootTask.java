package dev.firn.actors.task;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.TaskDefinition;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The actor's own task, under the catalog that its node last heard of. */
record RootTask(Catalog catalog, CatalogObject object) {
    /** None once the task has been dropped. */
    static Optional<RootTask> of(Entity<?> self) {
        Catalog catalog = self.catalogState().catalog();
        return catalog.byId(self.id()).map(object -> new RootTask(catalog, object));
    }

    TaskDefinition settings() {
        return TaskDefinition.of(object);
    }

    long version() {
        return settings().state().resumptions();
    }

    /** Whether it has failed too often, though the catalog may not say so yet. */
    boolean isHalted(TaskState state) {
        return settings().haltsAfter(state.past().failuresUnder(version()));
    }

    TaskRun.GraphAttempt firstAttempt(long scheduledAt, TaskRun.Cause cause) {
        return new TaskRun.GraphAttempt(
                object.id(),
                UUID.randomUUID().toString(),
                version(),
                scheduledAt,
                settings().recurrence().map(due -> due.after(scheduledAt)).orElse(null),
                cause,
                1);
    }

    /** Whether a run may begin beside these. */
    boolean admitsBeside(List<GraphRun> others) {
        return switch (settings().overlap()) {
            case NO_OVERLAP -> others.isEmpty();
            case ALLOW_CHILD_OVERLAP -> others.stream().allMatch(GraphRun::isPastRoot);
            case ALLOW_ALL_OVERLAP -> true;
        };
    }
}

package dev.firn.runtime.node;

import dev.firn.actors.node.Node;
import dev.firn.persistence.backup.CopyMark;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.plan.Lists;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops the tasks and alerts of a backup or a restored copy, which would call the original's webhooks and empty its stages. */
public final class RestoredTasks {
    public static final String ADVICE = "ALTER TASK and ALTER ALERT ... RESUME start them again.";

    private static final Logger LOG = LoggerFactory.getLogger(RestoredTasks.class);
    private static final String REASON = "RESTORED";

    private RestoredTasks() {}

    /** Call it before the node runs any task. The mark goes last, so that the next start finishes what a crash left. */
    static void suspend(Node node, CopyMark mark) {
        if (!mark.isSet()) {
            return;
        }
        long now = node.now();
        Catalog stopped = node.catalogs().update(catalog -> suspended(catalog, now));
        List<CatalogObject> tasks = Lists.concat(stopped.objects(ObjectKind.TASK), stopped.objects(ObjectKind.ALERT));
        // A run that was waiting when the copy was made would start even under a suspended root.
        tasks.stream()
                .filter(task -> !TaskDefinition.of(task).followsOthers())
                .forEach(root -> node.tasks().cancel(root.id()));
        mark.clear();
        if (!tasks.isEmpty()) {
            LOG.warn("This data is a copy, so its tasks and alerts have been suspended. {}", ADVICE);
        }
    }

    private static Catalog suspended(Catalog catalog, long now) {
        Catalog changed = catalog;
        for (CatalogObject account : catalog.objects(ObjectKind.ACCOUNT)) {
            changed = changed.withEach(
                    account.id(),
                    object -> object.definition() instanceof TaskDefinition task
                            ? object.with(task.suspended(now, REASON))
                            : object);
        }
        return changed;
    }
}

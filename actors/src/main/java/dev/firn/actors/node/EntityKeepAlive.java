package dev.firn.actors.node;

import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.PlanStamp;
import dev.firn.planner.catalog.TaskDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Keeps alive the actors that must act without being asked: warehouses, root tasks, and dynamic tables that have a lag
 * of their own or may need a refresh for a new definition.
 */
final class EntityKeepAlive {
    private static final int WOKEN_PER_PASS = 1000;
    private static final int LAG_SECONDS_PER_PASS = 10;
    private static final int START_SECONDS = 2;

    /** The lag that a redefined DOWNSTREAM table is taken to have. Only a crash makes it depend on being woken. */
    private static final double REDEFINED_LAG_SECONDS = 600;

    private final Messenger messenger;
    private long passes;

    EntityKeepAlive(Messenger messenger) {
        this.messenger = messenger;
    }

    /** Where there are very many tables, one with a long lag is left out of some passes. */
    void wake(CatalogState state) {
        Catalog catalog = state.catalog();
        Lifecycle.Wake wake = new Lifecycle.Wake(state.revision());
        List<CatalogObject> tables = new ArrayList<>();
        for (CatalogObject object : catalog.objects()) {
            if (lagSeconds(object) > 0) {
                tables.add(object);
            } else if (object.kind() == ObjectKind.WAREHOUSE || isRootTask(catalog, object)) {
                messenger.send(Address.of(object).orElseThrow(), wake);
            }
        }
        long pass = passes++;
        if (pass == 0) {
            start(tables);
        }
        long spread = tables.size() / WOKEN_PER_PASS;
        for (CatalogObject table : tables) {
            long stride = Math.max(1, Math.min(spread, (long) lagSeconds(table) / LAG_SECONDS_PER_PASS));
            if (Math.floorMod(pass + table.id().hashCode(), stride) == 0) {
                messenger.send(Address.of(table).orElseThrow(), wake);
            }
        }
    }

    /**
     * Starts the tables a few at a time, the shortest lag first. Akka recovers actors in the order of their start, so a
     * client's table would otherwise wait for all of them. One that is slow or fails to start holds up no other.
     */
    private void start(List<CatalogObject> tables) {
        Await.each(
                tables.stream()
                        .sorted(Comparator.comparingDouble(EntityKeepAlive::lagSeconds))
                        .map(CatalogObject::id)
                        .toList(),
                table -> messenger
                        .waitFor(Address.dynamicTable(table).lifecycle(), Lifecycle.AwaitIdle::new)
                        .orTimeout(START_SECONDS, TimeUnit.SECONDS)
                        .handle((idle, failure) -> new Done()));
    }

    /** 0 unless it is a dynamic table that must be woken. */
    private static double lagSeconds(CatalogObject object) {
        return object.definition() instanceof DynamicTableDefinition table
                ? Objects.requireNonNullElse(
                        table.lagSeconds(), PlanStamp.of(table).isPresent() ? REDEFINED_LAG_SECONDS : 0.0)
                : 0;
    }

    /** Suspended roots too, which may have been in the middle of a manual run. */
    private static boolean isRootTask(Catalog catalog, CatalogObject object) {
        return object.definition() instanceof TaskDefinition task
                && task.after().stream().allMatch(id -> catalog.byId(id).isEmpty());
    }
}

package dev.firn.actors.node;

import dev.firn.actors.catalog.CatalogActor;
import dev.firn.actors.dynamic.DynamicTableActor;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.history.HistoryActor;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.sequence.SequenceActor;
import dev.firn.actors.table.TableActor;
import dev.firn.actors.task.TaskActor;
import dev.firn.actors.transaction.CoordinatorActor;
import dev.firn.actors.warehouse.WarehouseActor;

/** What each kind of actor stores, and how it behaves. */
public final class EntityTypes {
    private EntityTypes() {}

    public static EntityType<?> of(Address.Kind kind) {
        return switch (kind) {
            case CATALOG -> CatalogActor.TYPE;
            case COORDINATOR -> CoordinatorActor.TYPE;
            case HISTORY -> HistoryActor.TYPE;
            case TABLE -> TableActor.TYPE;
            case DYNAMIC -> DynamicTableActor.TYPE;
            case TASK -> TaskActor.TYPE;
            case WAREHOUSE -> WarehouseActor.TYPE;
            case SEQUENCE -> SequenceActor.TYPE;
        };
    }
}

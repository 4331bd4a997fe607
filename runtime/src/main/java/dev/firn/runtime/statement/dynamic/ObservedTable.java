package dev.firn.runtime.statement.dynamic;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Obstacle;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.OperationContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dynamic table with the current status from its actor. */
record ObservedTable(CatalogObject object, List<String> path, DynamicTableStatus status) {
    /** The dynamic tables among the objects, in order, less any that another session has just dropped. */
    static List<ObservedTable> all(Node node, OperationContext context, List<CatalogObject> objects) {
        List<CatalogObject> tables = Lists.filter(objects, object -> object.kind() == ObjectKind.DYNAMIC_TABLE);
        Map<String, DynamicTableStatus> statuses = node.dynamicTables().status(Lists.map(tables, CatalogObject::id));
        List<ObservedTable> observed = new ArrayList<>();
        for (CatalogObject table : tables) {
            DynamicTableStatus status = statuses.get(table.id());
            if (status != null) {
                observed.add(new ObservedTable(
                        withPresentMode(context, table), context.catalog().path(table), status));
            }
        }
        return observed;
    }

    /** An earlier release may have stored an obstacle that is none any more. */
    private static CatalogObject withPresentMode(OperationContext context, CatalogObject table) {
        DynamicTableDefinition stored = (DynamicTableDefinition) table.definition();
        if (stored.fullReason() == null || stored.mode() == RefreshMode.FULL) {
            return table;
        }
        try {
            MaintainedQuery query =
                    DynamicTableBinder.query(context.view().lasting().seenByOwnerOf(table), stored);
            return table.with(
                    stored.withFullReason(query.obstacle().map(Obstacle::reason).orElse(null)));
        } catch (SqlException unresolved) {
            return table;
        }
    }

    DynamicTableDefinition definition() {
        return (DynamicTableDefinition) object.definition();
    }

    String database() {
        return path.get(0);
    }

    String schema() {
        return path.get(1);
    }

    /** The effective mode. AUTO shows as the mode that was chosen. */
    RefreshMode mode() {
        if (definition().fullReason() != null) {
            return RefreshMode.FULL;
        }
        return definition().mode() == RefreshMode.AUTO
                ? RefreshMode.INCREMENTAL
                : definition().mode();
    }

    @Nullable
    String targetLag() {
        return definition().isScheduled() ? TargetLag.text(definition().lagSeconds()) : null;
    }

    String state() {
        return status.suspension() == null ? "ACTIVE" : "SUSPENDED";
    }
}

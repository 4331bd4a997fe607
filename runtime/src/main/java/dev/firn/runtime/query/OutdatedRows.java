package dev.firn.runtime.query;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Rights;
import dev.firn.runtime.session.OperationContext;
import java.util.List;
import java.util.Optional;

/** Tells a reader that a dynamic table's rows are still those of an earlier definition, and what will end that. */
final class OutdatedRows {
    private OutdatedRows() {}

    static void notice(Node node, OperationContext context, CatalogObject table) {
        Rights rights = context.catalog().rights();
        String subject = rights.sees(table)
                ? "The dynamic table " + context.names().qualified(table)
                : "A dynamic table beneath a view";
        context.notice(subject + " has been redefined, and its rows are still those of the earlier definition."
                + (rights.showsDefinition(table) ? " " + outlook(node, table) : ""));
    }

    private static String outlook(Node node, CatalogObject table) {
        if (!((DynamicTableDefinition) table.definition()).isScheduled()) {
            return "Its SCHEDULER is DISABLE: run ALTER DYNAMIC TABLE ... REFRESH.";
        }
        Optional<DynamicTableStatus> status = Optional.ofNullable(
                node.dynamicTables().status(List.of(table.id())).get(table.id()));
        Optional<Suspension> suspension = status.map(DynamicTableStatus::suspension);
        if (suspension.isPresent() && suspension.get().problem() == null) {
            return "It is suspended: RESUME it, or run ALTER DYNAMIC TABLE ... REFRESH.";
        }
        return suspension.isPresent()
                        || status.map(DynamicTableStatus::last)
                                .map(RefreshRecord::problem)
                                .isPresent()
                ? "Its last refresh failed: see DYNAMIC_TABLE_REFRESH_HISTORY."
                : "A refresh is under way, and ALTER DYNAMIC TABLE ... REFRESH waits for it.";
    }
}

package dev.firn.runtime.statement.access;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.OperationContext;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A refresh also refreshes upstream dynamic tables on their own warehouses, so it needs OPERATE on them. */
public final class UpstreamPrivileges {
    private UpstreamPrivileges() {}

    /** For a manual refresh: checks every upstream table that it would refresh. */
    static void checkReached(Node node, OperationContext context, CatalogObject table, Position position) {
        Set<String> reached = new HashSet<>(List.of(table.id()));
        List<String> nearest = List.of(table.id());
        while (!nearest.isEmpty()) {
            List<CatalogObject> next = node.dynamicTables().inputs(nearest).values().stream()
                    .flatMap(List::stream)
                    .filter(input -> !input.insideBoundary() && reached.add(input.id()))
                    .flatMap(input -> pulled(context, input.id()).stream())
                    .toList();
            for (CatalogObject input : next) {
                if (!context.catalog().rights().sees(input)) {
                    throw new SqlException(
                            ErrorCode.INSUFFICIENT_PRIVILEGES,
                            "Insufficient privileges to refresh "
                                    + context.names().qualified(table) + ". Role " + Name.spell(context.role())
                                    + " needs OPERATE on every dynamic table upstream of it.",
                            position);
                }
                context.names().check(Privilege.OPERATE, input, position);
            }
            nearest = Lists.map(next, CatalogObject::id);
        }
    }

    /** For a first load: those of its inputs that the role can name itself. */
    public static void checkInputs(OperationContext context, List<String> inputs, Position position) {
        inputs.stream()
                .flatMap(id -> pulled(context, id).stream())
                .filter(context.catalog().rights()::sees)
                .forEach(input -> context.names().check(Privilege.OPERATE, input, position));
    }

    private static Optional<CatalogObject> pulled(OperationContext context, String id) {
        return context.view()
                .lasting()
                .byId(id)
                .filter(input -> input.definition() instanceof DynamicTableDefinition table
                        && table.isScheduled()
                        && !context.catalog().rights().isForeign(input));
    }
}

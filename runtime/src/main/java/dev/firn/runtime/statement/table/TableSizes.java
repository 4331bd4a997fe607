package dev.firn.runtime.statement.table;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.OperationContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How big tables are, as their actors say. */
public final class TableSizes {
    /** With the stamp of a table's last commit, or a dynamic table's data timestamp; 0 if there is none. */
    public record Size(long rows, long bytes, long asOf) {}

    private TableSizes() {}

    /** By id, for the base and dynamic tables among the objects, less any that another session has just dropped. */
    public static Map<String, Size> of(Node node, OperationContext context, List<CatalogObject> objects) {
        Map<String, Size> sizes = new HashMap<>();
        node.dynamicTables()
                .status(Lists.concat(
                        ids(objects, ObjectKind.DYNAMIC_TABLE), ids(objects, ObjectKind.MATERIALIZED_VIEW)))
                .forEach((id, status) -> sizes.put(
                        id,
                        new Size(
                                status.rows(),
                                status.bytes(),
                                Objects.requireNonNullElse(status.dataTimestamp(), 0L))));
        for (String id : ids(objects, ObjectKind.TABLE)) {
            context.progress().cancellation().check();
            try {
                TableStatus status = node.tables().status(id);
                sizes.put(id, new Size(status.rows(), status.bytes(), status.lastStamp()));
            } catch (SqlException e) {
                if (e.code() != ErrorCode.NOT_FOUND) {
                    throw e;
                }
            }
        }
        return sizes;
    }

    private static List<String> ids(List<CatalogObject> objects, ObjectKind kind) {
        return objects.stream()
                .filter(object -> object.kind() == kind)
                .map(CatalogObject::id)
                .toList();
    }
}

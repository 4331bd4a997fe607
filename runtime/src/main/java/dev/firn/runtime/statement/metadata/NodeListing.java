package dev.firn.runtime.statement.metadata;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.firn.actors.node.NodeStatus;
import dev.firn.actors.node.NodeStatus.Activity;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import java.util.Comparator;
import java.util.function.Predicate;

/** SHOW NODES. */
final class NodeListing {
    private static final long MEGABYTE = 1 << 20;

    private NodeListing() {}

    static Rows of(Context context, Predicate<String> wanted) {

        return new Columns<NodeStatus>()
                .text("name", node -> node.peer().name())
                .text("address", node -> node.peer().hostAndPort())
                .text("status", node -> node.peer().status())
                .add("is_current", SqlType.BOOLEAN, NodeStatus::self)
                .add("is_coordinator", SqlType.BOOLEAN, node -> node.peer().oldest())
                .integer("pid", NodeStatus::activity, Activity::pid)
                .time("started_on", NodeStatus::activity, Activity::startedAt)
                .integer("tables", node -> count(node, ObjectKind.TABLE))
                .integer("dynamic_tables", node -> count(node, ObjectKind.DYNAMIC_TABLE))
                .integer("running_refreshes", NodeStatus::activity, Activity::runningRefreshes)
                .integer("queued_refreshes", NodeStatus::activity, Activity::queuedRefreshes)
                .integer("heap_used_mb", NodeStatus::activity, known -> known.heapUsed() / MEGABYTE)
                .integer("heap_limit_mb", NodeStatus::activity, known -> known.heapLimit() / MEGABYTE)
                .text("objects", node -> objects(context, node))
                .rows(context.node().nodes().stream()
                        .filter(node -> wanted.test(node.peer().name()))
                        .sorted(Comparator.comparing(node -> node.peer().name()))
                        .toList());
    }

    private static ArrayNode objects(Context context, NodeStatus node) {
        ArrayNode objects = JsonNodeFactory.instance.arrayNode();
        node.objects().stream()
                .filter(object -> context.catalog()
                        .byId(object.id())
                        .filter(context.catalog().rights()::sees)
                        .isPresent())
                .map(context.names()::qualified)
                .sorted()
                .forEach(objects::add);
        return objects;
    }

    private static long count(NodeStatus node, ObjectKind kind) {
        return node.objects().stream().filter(object -> object.kind() == kind).count();
    }
}

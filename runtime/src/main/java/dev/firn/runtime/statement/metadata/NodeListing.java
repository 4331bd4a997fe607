package dev.firn.runtime.statement.metadata;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.firn.actors.node.Node;
import dev.firn.actors.node.NodeStatus;
import dev.firn.actors.node.NodeStatus.Activity;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.util.Comparator;
import java.util.function.Predicate;

/** SHOW NODES. */
final class NodeListing {
    private static final long MEGABYTE = 1 << 20;

    private NodeListing() {}

    static Rows of(Node node, OperationContext context, Predicate<String> wanted) {

        return new Columns<NodeStatus>()
                .text("name", member -> member.peer().name())
                .text("address", member -> member.peer().hostAndPort())
                .text("status", member -> member.peer().status())
                .add("is_current", SqlType.BOOLEAN, NodeStatus::self)
                .add("is_coordinator", SqlType.BOOLEAN, member -> member.peer().oldest())
                .integer("pid", NodeStatus::activity, Activity::pid)
                .time("started_on", NodeStatus::activity, Activity::startedAt)
                .integer("tables", member -> count(member, ObjectKind.TABLE))
                .integer("dynamic_tables", member -> count(member, ObjectKind.DYNAMIC_TABLE))
                .integer("running_refreshes", NodeStatus::activity, Activity::runningRefreshes)
                .integer("queued_refreshes", NodeStatus::activity, Activity::queuedRefreshes)
                .integer("heap_used_mb", NodeStatus::activity, known -> known.heapUsed() / MEGABYTE)
                .integer("heap_limit_mb", NodeStatus::activity, known -> known.heapLimit() / MEGABYTE)
                .text("objects", member -> objects(context, member))
                .rows(node.nodes().stream()
                        .filter(member -> wanted.test(member.peer().name()))
                        .sorted(Comparator.comparing(member -> member.peer().name()))
                        .toList());
    }

    private static ArrayNode objects(OperationContext context, NodeStatus member) {
        ArrayNode objects = JsonNodeFactory.instance.arrayNode();
        member.objects().stream()
                .filter(object -> context.catalog()
                        .byId(object.id())
                        .filter(context.catalog().rights()::sees)
                        .isPresent())
                .map(context.names()::qualified)
                .sorted()
                .forEach(objects::add);
        return objects;
    }

    private static long count(NodeStatus member, ObjectKind kind) {
        return member.objects().stream().filter(object -> object.kind() == kind).count();
    }
}

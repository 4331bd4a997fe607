package dev.firn.runtime.statement.metadata;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.firn.actors.node.NodeStatus;
import dev.firn.cluster.Peer;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** SHOW NODES. */
final class NodeListing {
    private static final long MEGABYTE = 1 << 20;

    private NodeListing() {}

    static Rows of(Context context, Predicate<String> wanted) {

        Rows.Builder rows = Rows.builder("name address status is_current:boolean is_coordinator:boolean pid:number"
                + " started_on:time tables:number dynamic_tables:number running_refreshes:number"
                + " queued_refreshes:number heap_used_mb:number heap_limit_mb:number objects");
        List<NodeStatus> nodes = new ArrayList<>(context.node().nodes());
        nodes.sort(Comparator.comparing(node -> node.peer().name()));
        for (NodeStatus node : Lists.filter(nodes, one -> wanted.test(one.peer().name()))) {
            Peer peer = node.peer();
            Optional<NodeStatus.Activity> activity = Optional.ofNullable(node.activity());
            ArrayNode objects = JsonNodeFactory.instance.arrayNode();
            node.objects().stream()
                    .filter(object -> context.catalog()
                            .byId(object.id())
                            .filter(context.catalog().rights()::sees)
                            .isPresent())
                    .map(context.names()::qualified)
                    .sorted()
                    .forEach(objects::add);
            rows.add(
                    peer.name(),
                    peer.hostAndPort(),
                    peer.status(),
                    node.self(),
                    peer.oldest(),
                    activity.map(NodeStatus.Activity::pid).orElse(null),
                    activity.map(NodeStatus.Activity::startedAt).orElse(null),
                    count(node, ObjectKind.TABLE),
                    count(node, ObjectKind.DYNAMIC_TABLE),
                    activity.map(NodeStatus.Activity::runningRefreshes).orElse(null),
                    activity.map(NodeStatus.Activity::queuedRefreshes).orElse(null),
                    activity.map(known -> known.heapUsed() / MEGABYTE).orElse(null),
                    activity.map(known -> known.heapLimit() / MEGABYTE).orElse(null),
                    objects);
        }
        return rows.build();
    }

    private static long count(NodeStatus node, ObjectKind kind) {
        return node.objects().stream().filter(object -> object.kind() == kind).count();
    }
}

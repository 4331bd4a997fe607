package dev.firn.runtime.frontend.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.frontend.protocol.Protocol;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.BasicProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Places a graph's boxes in layers from left to right, with the Eclipse Layout Kernel. One at a time, on one thread. */
final class Layouts {
    static final int MAX_NODES = 1500;

    private static final int MAX_EDGES = 5000;
    private static final int WIDTH = 216;
    private static final int HEIGHT = 64;
    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

    private final ThreadPoolExecutor worker = new ThreadPoolExecutor(
            0, 1, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(16), Threads.named("firn-layout"));

    /** The request has a count of {@code nodes}, and {@code edges} as pairs of their places. */
    CompletionStage<JsonNode> of(String request) {
        try {
            return CompletableFuture.supplyAsync(() -> layOut(request), worker);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(
                    SqlException.causedBy(e, ErrorCode.LIMIT_EXCEEDED, "The console is busy. Try again shortly."));
        }
    }

    private static JsonNode layOut(String request) {
        JsonNode given;
        try {
            given = Protocol.JSON.readTree(request);
        } catch (IOException e) {
            throw SqlException.causedBy(e, ErrorCode.BAD_REQUEST, "The graph is not JSON.");
        }
        int count = given.path("nodes").asInt();
        if (count > MAX_NODES || given.path("edges").size() > MAX_EDGES) {
            throw tooLarge();
        }
        ElkNode graph = graph();
        List<ElkNode> nodes = Stream.generate(() -> ElkGraphUtil.createNode(graph))
                .limit(Math.max(0, count))
                .toList();
        nodes.forEach(node -> node.setDimensions(WIDTH, HEIGHT));
        List<ElkEdge> edges = new ArrayList<>();
        for (JsonNode edge : given.path("edges")) {
            edges.add(ElkGraphUtil.createSimpleEdge(node(nodes, edge.path(0)), node(nodes, edge.path(1))));
        }
        long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        BasicProgressMonitor monitor = new BasicProgressMonitor(0) {
            @Override
            public boolean isCanceled() {
                return System.nanoTime() - deadline > 0;
            }
        };
        new RecursiveGraphLayoutEngine().layout(graph, monitor);
        if (monitor.isCanceled()) {
            throw tooLarge();
        }
        return json(graph, nodes, edges);
    }

    private static ElkNode graph() {
        ElkNode graph = ElkGraphUtil.createGraph();
        graph.setProperty(CoreOptions.ALGORITHM, LayeredOptions.ALGORITHM_ID)
                .setProperty(CoreOptions.DIRECTION, Direction.RIGHT)
                .setProperty(CoreOptions.ASPECT_RATIO, 1.5)
                .setProperty(CoreOptions.SPACING_NODE_NODE, 20.0)
                .setProperty(CoreOptions.SPACING_COMPONENT_COMPONENT, 56.0)
                .setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 56.0)
                .setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 24.0);
        return graph;
    }

    private static ElkNode node(List<ElkNode> nodes, JsonNode index) {
        if (!index.isInt() || index.asInt() < 0 || index.asInt() >= nodes.size()) {
            throw new SqlException(ErrorCode.BAD_REQUEST, "An edge must join two of the graph's nodes.");
        }
        return nodes.get(index.asInt());
    }

    private static SqlException tooLarge() {
        return new SqlException(
                ErrorCode.LIMIT_EXCEEDED,
                "The graph is too large to draw: the limits are " + MAX_NODES + " objects, " + MAX_EDGES + " edges and "
                        + TIME_LIMIT.toSeconds() + " seconds. Choose a schema, or one table's lineage.");
    }

    private static JsonNode json(ElkNode graph, List<ElkNode> nodes, List<ElkEdge> edges) {
        ObjectNode layout = Protocol.object().put("width", graph.getWidth()).put("height", graph.getHeight());
        layout.putArray("box").add(WIDTH).add(HEIGHT);
        ArrayNode corners = layout.putArray("nodes");
        nodes.forEach(node -> point(corners, node.getX(), node.getY()));
        ArrayNode routes = layout.putArray("edges");
        for (ElkEdge edge : edges) {
            ArrayNode route = routes.addArray();
            for (ElkEdgeSection section : edge.getSections()) {
                point(route, section.getStartX(), section.getStartY());
                section.getBendPoints().forEach(bend -> point(route, bend.getX(), bend.getY()));
                point(route, section.getEndX(), section.getEndY());
            }
        }
        return layout;
    }

    private static void point(ArrayNode points, double x, double y) {
        points.addArray().add(Math.round(x)).add(Math.round(y));
    }
}

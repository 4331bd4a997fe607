package dev.firn.runtime.statement.dynamic;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.metadata.Listings;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The account's dynamic tables as a graph. It binds every query, so it is made only when it is first asked. */
final class Dependencies {
    private final Node node;
    private final OperationContext context;
    private final Map<String, Set<String>> consumers = new HashMap<>();
    private final Map<String, Optional<Double>> lags = new HashMap<>();
    private @Nullable Map<String, List<GraphChange.Input>> inputs;

    Dependencies(Node node, OperationContext context) {
        this.node = node;
        this.context = context;
    }

    private Map<String, List<GraphChange.Input>> graph() {
        if (inputs == null) {
            inputs = node.dynamicTables()
                    .inputs(Listings.within(context.view().unguarded(), Catalog.ACCOUNT).stream()
                            .filter(object -> object.kind() == ObjectKind.DYNAMIC_TABLE)
                            .map(CatalogObject::id)
                            .toList());
            inputs.forEach((table, read) -> Lists.filter(read, input -> !input.insideBoundary())
                    .forEach(input -> consumers
                            .computeIfAbsent(input.id(), id -> new HashSet<>())
                            .add(table)));
        }
        return inputs;
    }

    List<GraphChange.Input> inputs(String table) {
        return graph().getOrDefault(table, List.of());
    }

    private Set<String> consumers(String table) {
        graph();
        return consumers.getOrDefault(table, Set.of());
    }

    /** The tables, and the dynamic tables that a path through dynamic tables joins them to. */
    Set<String> connected(Collection<String> tables) {
        Set<String> found = new HashSet<>();
        Deque<String> waiting = new ArrayDeque<>(tables);
        while (!waiting.isEmpty()) {
            String table = waiting.remove();
            if (graph().containsKey(table) && found.add(table)) {
                waiting.addAll(consumers(table));
                waiting.addAll(Lists.map(inputs(table), GraphChange.Input::id));
            }
        }
        return found;
    }

    /** All that reads the table, directly or not. */
    Set<String> downstream(String table) {
        Set<String> found = new LinkedHashSet<>();
        Deque<String> waiting = new ArrayDeque<>(consumers(table));
        while (!waiting.isEmpty()) {
            String consumer = waiting.remove();
            if (found.add(consumer)) {
                waiting.addAll(consumers(consumer));
            }
        }
        return found;
    }

    /** The table's own lag, or under DOWNSTREAM the shortest of its consumers'. */
    Optional<Double> lagSeconds(String table) {
        Optional<Double> lag = lags.get(table);
        if (lag == null) {
            lags.put(table, Optional.empty());
            lag = context.view()
                    .lasting()
                    .byId(table)
                    .map(object -> (DynamicTableDefinition) object.definition())
                    .filter(DynamicTableDefinition::isScheduled)
                    .flatMap(definition -> Optional.ofNullable(definition.lagSeconds())
                            .or(() -> consumers(table).stream()
                                    .flatMap(consumer -> lagSeconds(consumer).stream())
                                    .min(Comparator.naturalOrder())));
            lags.put(table, lag);
        }
        return lag;
    }
}

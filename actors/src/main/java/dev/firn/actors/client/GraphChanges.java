package dev.firn.actors.client;

import dev.firn.actors.catalog.replica.CatalogChange;
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Services;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.time.HybridClock;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Finds what a change of the catalog does to the graph of dynamic tables, for its history. */
final class GraphChanges {
    private static final int MAX_INPUTS = 100;

    private GraphChanges() {}

    static List<GraphChange.Input> inputs(Services services, CatalogState state, String table) {
        Catalog catalog = state.catalog();
        return services.graph().tryBind(state, table).stream()
                .flatMap(binding -> binding.inputs().keySet().stream()
                        .flatMap(input -> catalog.byId(input).stream())
                        .map(input -> new GraphChange.Input(
                                input.id(),
                                Name.spell(catalog.path(input)),
                                input.kind(),
                                binding.boundaries().contains(input.id()))))
                .sorted(Comparator.comparing(GraphChange.Input::name))
                .toList();
    }

    static List<GraphChange> of(
            Services services, CatalogState before, Catalog after, CatalogChange change, HybridClock clock) {
        List<GraphChange> changes = new ArrayList<>();
        for (String id : Lists.concat(Lists.map(change.put(), CatalogObject::id), change.removed())) {
            CatalogObject table = before.catalog()
                    .byId(id)
                    .filter(object -> object.kind() == ObjectKind.DYNAMIC_TABLE)
                    .orElse(null);
            if (table == null) {
                continue;
            }
            GraphChange.Shape old = GraphChange.Shape.of(before.catalog(), table, List.of());
            List<String> triggers = after.byId(id)
                    .map(now -> triggers(old, GraphChange.Shape.of(after, now, List.of())))
                    .orElse(List.of("DROP"));
            if (!triggers.isEmpty()) {
                GraphChange.Shape kept = new GraphChange.Shape(
                        old.account(),
                        old.path(),
                        old.createdOn(),
                        old.owner(),
                        old.lagSeconds(),
                        old.scheduled(),
                        old.warehouse(),
                        HistoryLog.clip(old.query()),
                        inputs(services, before, id).stream().limit(MAX_INPUTS).toList());
                changes.add(new GraphChange(id, clock.next(), triggers, kept, null, null));
            }
        }
        return changes;
    }

    private static List<String> triggers(GraphChange.Shape old, GraphChange.Shape now) {
        List<String> triggers = new ArrayList<>();
        if (!Objects.equals(old.lagSeconds(), now.lagSeconds()) || old.scheduled() != now.scheduled()) {
            triggers.add("ALTER_TARGET_LAG");
        }
        if (!old.warehouse().equals(now.warehouse())) {
            triggers.add("ALTER_WAREHOUSE");
        }
        if (!old.query().equals(now.query())) {
            triggers.add("ALTER_QUERY");
        }
        if (!old.path().equals(now.path())) {
            triggers.add("RENAME");
        }
        return triggers;
    }
}

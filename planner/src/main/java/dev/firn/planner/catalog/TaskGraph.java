package dev.firn.planner.catalog;

import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The dependencies between the tasks of one schema. A dependency on a dropped task is ignored. */
public final class TaskGraph {
    private final Map<String, CatalogObject> tasks = new LinkedHashMap<>();
    private final Map<String, List<CatalogObject>> downstream = new HashMap<>();

    /** The graphs of the task's schema, including tasks that are hidden from the viewer. */
    public TaskGraph(Catalog catalog, CatalogObject task) {
        catalog.held(task.parent()).stream()
                .filter(object -> object.definition() instanceof TaskDefinition)
                .sorted(Comparator.comparing(CatalogObject::name))
                .forEach(object -> tasks.put(object.id(), object));
        for (CatalogObject later : tasks.values()) {
            upstream(later)
                    .forEach(earlier -> downstream
                            .computeIfAbsent(earlier.id(), id -> new ArrayList<>())
                            .add(later));
        }
    }

    public List<CatalogObject> predecessors(CatalogObject task) {
        return Lists.map(Lists.filter(TaskDefinition.of(task).after(), tasks::containsKey), tasks::get);
    }

    /** The root that the task is the finalizer of. */
    public Optional<CatalogObject> finalized(CatalogObject task) {
        return TaskDefinition.of(task).get(OptionKey.FINALIZE).map(tasks::get);
    }

    public List<CatalogObject> children(CatalogObject task) {
        return Lists.filter(downstream(task), later -> finalized(later).isEmpty());
    }

    public List<CatalogObject> finalizers(CatalogObject root) {
        return Lists.minus(downstream(root), children(root));
    }

    public boolean isRoot(CatalogObject task) {
        return upstream(task).isEmpty();
    }

    /** The roots above a task, or the task itself. A sound graph has one. */
    public List<CatalogObject> roots(CatalogObject task) {
        return Lists.filter(upTo(task), this::isRoot);
    }

    /** The task, and all that runs before it. */
    public List<CatalogObject> upTo(CatalogObject task) {
        return reachable(task, this::upstream);
    }

    /** The task, and all that runs after it. */
    public List<CatalogObject> from(CatalogObject task) {
        return reachable(task, this::downstream);
    }

    /** Every task that any chain of links joins to this one. */
    public List<CatalogObject> around(CatalogObject task) {
        return reachable(task, each -> Lists.concat(upstream(each), downstream(each)));
    }

    private List<CatalogObject> upstream(CatalogObject task) {
        return Lists.concat(predecessors(task), finalized(task).stream().toList());
    }

    private List<CatalogObject> downstream(CatalogObject task) {
        return downstream.getOrDefault(task.id(), List.of());
    }

    private static List<CatalogObject> reachable(
            CatalogObject start, Function<CatalogObject, List<CatalogObject>> links) {
        List<CatalogObject> found = new ArrayList<>(List.of(start));
        Set<String> seen = new HashSet<>(Set.of(start.id()));
        for (int i = 0; i < found.size(); i++) {
            found.addAll(Lists.filter(links.apply(found.get(i)), next -> seen.add(next.id())));
        }
        return found;
    }
}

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

/** The links between the tasks of one schema. A link to a task that is gone counts for nothing. */
public final class TaskGraph {
    private final Map<String, CatalogObject> tasks = new LinkedHashMap<>();
    private final Map<String, List<CatalogObject>> followers = new HashMap<>();

    /** Of the schema that holds the task, whoever may see its tasks. */
    public TaskGraph(Catalog catalog, CatalogObject task) {
        catalog.held(task.parent()).stream()
                .filter(object -> object.definition() instanceof TaskDefinition)
                .sorted(Comparator.comparing(CatalogObject::name))
                .forEach(object -> tasks.put(object.id(), object));
        for (CatalogObject follower : tasks.values()) {
            leaders(follower)
                    .forEach(leader -> followers
                            .computeIfAbsent(leader.id(), id -> new ArrayList<>())
                            .add(follower));
        }
    }

    public List<CatalogObject> predecessors(CatalogObject task) {
        return TaskSettings.of(task).task().after().stream()
                .filter(tasks::containsKey)
                .map(tasks::get)
                .toList();
    }

    /** The root that the task is the finalizer of. */
    public Optional<CatalogObject> finalized(CatalogObject task) {
        return TaskSettings.of(task).get(OptionKey.FINALIZE).map(tasks::get);
    }

    public List<CatalogObject> children(CatalogObject task) {
        return Lists.filter(followers(task), follower -> finalized(follower).isEmpty());
    }

    public List<CatalogObject> finalizers(CatalogObject root) {
        return Lists.minus(followers(root), children(root));
    }

    public boolean isRoot(CatalogObject task) {
        return leaders(task).isEmpty();
    }

    /** The roots above a task, or the task itself. A sound graph has one. */
    public List<CatalogObject> roots(CatalogObject task) {
        return Lists.filter(upTo(task), this::isRoot);
    }

    /** The task, and all that runs before it. */
    public List<CatalogObject> upTo(CatalogObject task) {
        return reach(task, this::leaders);
    }

    /** The task, and all that runs after it. */
    public List<CatalogObject> from(CatalogObject task) {
        return reach(task, this::followers);
    }

    /** Every task that any chain of links joins to this one. */
    public List<CatalogObject> around(CatalogObject task) {
        return reach(task, each -> Lists.concat(leaders(each), followers(each)));
    }

    private List<CatalogObject> leaders(CatalogObject task) {
        return Lists.concat(predecessors(task), finalized(task).stream().toList());
    }

    private List<CatalogObject> followers(CatalogObject task) {
        return followers.getOrDefault(task.id(), List.of());
    }

    private static List<CatalogObject> reach(CatalogObject start, Function<CatalogObject, List<CatalogObject>> links) {
        List<CatalogObject> found = new ArrayList<>(List.of(start));
        Set<String> seen = new HashSet<>(Set.of(start.id()));
        for (int i = 0; i < found.size(); i++) {
            found.addAll(Lists.filter(links.apply(found.get(i)), next -> seen.add(next.id())));
        }
        return found;
    }
}

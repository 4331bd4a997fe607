package dev.firn.runtime.statement.task;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.OperationContext;
import java.util.List;
import java.util.Set;

/** The rules that a graph of tasks must keep. */
final class TaskGraphRules {
    private static final int MAX_TASKS = 1000;
    private static final int MAX_NEIGHBOURS = 100;

    private TaskGraphRules() {}

    /** The task that AFTER or FINALIZE names. A name without a schema is looked for in the follower's own. */
    static CatalogObject leader(OperationContext context, String schema, Name name) {
        List<String> path =
                context.catalog().path(context.catalog().byId(schema).orElseThrow());
        CatalogObject task = context.names()
                .require(
                        ObjectKind.TASK,
                        name.qualifier().isEmpty() ? new Name(Lists.plus(path, name.last()), name.position()) : name);
        if (!task.parent().equals(schema)) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    name + " is in another schema. All the tasks of a graph must be in one.",
                    name.position());
        }
        return context.names().check(Privilege.OWNERSHIP, task, name.position());
    }

    /** Refuses to change a graph that may start at any moment. */
    static void requireSuspended(Catalog catalog, CatalogObject task) {
        for (CatalogObject root : new TaskGraph(catalog, task).roots(task)) {
            if (root.kind() == ObjectKind.TASK
                    && TaskDefinition.of(root).state().started()) {
                throw new SqlException(
                        ErrorCode.TASK_NOT_SUSPENDED,
                        "Unable to update the graph with root task " + Name.spell(catalog.path(root))
                                + ", since that task is not suspended. Run ALTER TASK ... SUSPEND first.");
            }
        }
    }

    /** Checks a new or changed task before it enters the catalog. */
    static void checkChange(Catalog catalog, CatalogObject task) {
        catalog.byId(task.id()).ifPresent(before -> requireSuspended(catalog, before));
        Catalog changed = catalog.with(task);
        TaskGraph graph = new TaskGraph(changed, task);
        TaskDefinition settings = TaskDefinition.of(task);
        boolean finalizes = settings.get(OptionKey.FINALIZE).isPresent();
        refuseIf(
                settings.followsOthers() && settings.get(OptionKey.SCHEDULE).isPresent(),
                "A task with AFTER or FINALIZE cannot have a SCHEDULE of its own.");
        refuseIf(finalizes && !settings.after().isEmpty(), "A task takes AFTER or FINALIZE, and not both.");
        refuseIf(
                Lists.concat(
                                settings.after(),
                                settings.get(OptionKey.FINALIZE).stream().toList())
                        .stream()
                        .anyMatch(id ->
                                catalog.byId(id).isPresent() && changed.byId(id).isEmpty()),
                "A task cannot follow the one that it replaces.");
        Set<String> below = Set.copyOf(Lists.map(graph.from(task), CatalogObject::id));
        if (Lists.concat(
                        graph.predecessors(task), graph.finalized(task).stream().toList())
                .stream()
                .anyMatch(leader -> below.contains(leader.id()))) {
            throw new SqlException(
                    ErrorCode.CYCLE, Name.spell(task.name()) + " would run after itself, which is a cycle.");
        }
        checkWhole(graph, task);
        requireSuspended(changed, task);
    }

    /** Checks all the tasks that are linked to one. */
    static void checkWhole(TaskGraph graph, CatalogObject task) {
        List<CatalogObject> all = graph.around(task);
        List<CatalogObject> roots = Lists.filter(all, graph::isRoot);
        refuseIf(
                roots.size() > 1,
                "A graph needs one root, and this has "
                        + String.join(" and ", Lists.map(roots, root -> Name.spell(root.name()))) + ".");
        refuseIf(all.size() > MAX_TASKS, "A graph can have at most " + MAX_TASKS + " tasks.");
        for (CatalogObject member : all) {
            String name = Name.spell(member.name());
            refuseIf(
                    !member.owner().equals(task.owner()),
                    name + " has another owner. All the tasks of a graph must have one.");
            refuseIf(
                    Math.max(
                                    graph.predecessors(member).size(),
                                    graph.children(member).size())
                            > MAX_NEIGHBOURS,
                    name + " can have at most " + MAX_NEIGHBOURS + " predecessors, and as many children.");
            refuseIf(graph.finalizers(member).size() > 1, name + " can have only one finalizer.");
            refuseIf(
                    !graph.finalizers(member).isEmpty() && !graph.isRoot(member),
                    name + " is not a root, so it cannot have a finalizer.");
            refuseIf(
                    graph.finalized(member).isPresent()
                            && !graph.children(member).isEmpty(),
                    name + " is a finalizer, so nothing can run after it.");
        }
    }

    private static void refuseIf(boolean broken, String message) {
        if (broken) {
            throw new SqlException(ErrorCode.INVALID_STATEMENT, message);
        }
    }
}

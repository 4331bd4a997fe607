package dev.firn.runtime.statement.task;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.catalog.TaskSettings;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** SHOW TASKS and SHOW ALERTS. */
final class TaskListings {
    private TaskListings() {}

    static Rows tasks(Context context, List<CatalogObject> tasks) {
        Rows.Builder rows = Rows.builder("""
                created_on:time name id database_name schema_name owner comment warehouse schedule predecessors:array state
                definition condition allow_overlapping_execution error_integration last_committed_on:time
                last_suspended_on:time owner_role_type config task_relations last_suspended_reason overlap_policy""");
        Map<String, TaskGraph> graphs = new HashMap<>();
        for (CatalogObject object : tasks) {
            TaskGraph graph =
                    graphs.computeIfAbsent(object.parent(), schema -> new TaskGraph(context.catalog(), object));
            TaskSettings settings = TaskSettings.of(object);
            TaskDefinition task = settings.task();
            rows.add(
                    object.createdOn(),
                    object.name(),
                    object.id(),
                    ShowValues.database(context, object),
                    ShowValues.schema(context, object),
                    object.owner(),
                    ShowValues.comment(object),
                    settings.get(OptionKey.WAREHOUSE).orElse(null),
                    settings.get(OptionKey.SCHEDULE).orElse(null),
                    Json.write(names(context, graph.predecessors(object))),
                    state(task),
                    task.body(),
                    task.condition(),
                    graph.isRoot(object) ? settings.overlap() != TaskSettings.Overlap.NO_OVERLAP : null,
                    null,
                    task.state().resumptions() == 0 ? null : task.state().since(),
                    task.state().suspendedAt(),
                    "ROLE",
                    settings.get(OptionKey.CONFIG).orElse(null),
                    relations(context, graph, object),
                    task.state().reason(),
                    graph.isRoot(object) ? settings.overlap() : null);
        }
        return rows.build();
    }

    static String state(TaskDefinition task) {
        return task.state().started() ? "started" : "suspended";
    }

    static List<String> names(Context context, List<CatalogObject> tasks) {
        return Lists.map(tasks, context.names()::qualified);
    }

    private static String relations(Context context, TaskGraph graph, CatalogObject task) {
        Map<String, Object> relations = Json.object();
        relations.put("Predecessors", names(context, graph.predecessors(task)));
        names(context, graph.finalizers(task)).forEach(name -> relations.put("FinalizerTask", name));
        graph.finalized(task)
                .ifPresent(root ->
                        relations.put("FinalizedRootTask", context.names().qualified(root)));
        return Json.write(relations);
    }

    static Rows alerts(Context context, List<CatalogObject> alerts) {
        Rows.Builder rows = Rows.builder(
                "created_on:time name database_name schema_name owner comment warehouse schedule state condition action owner_role_type");
        for (CatalogObject object : alerts) {
            TaskSettings settings = TaskSettings.of(object);
            rows.add(
                    object.createdOn(),
                    object.name(),
                    ShowValues.database(context, object),
                    ShowValues.schema(context, object),
                    object.owner(),
                    ShowValues.comment(object),
                    settings.get(OptionKey.WAREHOUSE).orElse(null),
                    settings.get(OptionKey.SCHEDULE).orElse(null),
                    state(settings.task()),
                    settings.task().condition(),
                    settings.task().body(),
                    "ROLE");
        }
        return rows.build();
    }

    /** TASK_DEPENDENTS: a task, then all that run after it or, unless recursive, right after it. */
    static Rows dependents(Context context, Map<String, Object> arguments) {
        if (!(arguments.get("TASK_NAME") instanceof String name)) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENTS, "TASK_DEPENDENTS needs TASK_NAME.");
        }
        CatalogObject first = context.names().require(ObjectKind.TASK, SqlParser.name(name));
        TaskGraph graph = new TaskGraph(context.catalog(), first);
        List<CatalogObject> tasks = Boolean.FALSE.equals(arguments.get("RECURSIVE"))
                ? Lists.concat(List.of(first), graph.children(first))
                : graph.from(first);
        Rows.Builder rows = new Rows.Builder(VirtualTable.TASK_DEPENDENTS.columns());
        for (CatalogObject object : Lists.filter(tasks, context.catalog().rights()::sees)) {
            TaskSettings settings = TaskSettings.of(object);
            rows.add(
                    object.createdOn(),
                    object.name(),
                    ShowValues.database(context, object),
                    ShowValues.schema(context, object),
                    object.owner(),
                    object.comment(),
                    settings.get(OptionKey.WAREHOUSE).orElse(null),
                    settings.get(OptionKey.SCHEDULE).orElse(null),
                    Json.write(names(context, graph.predecessors(object))),
                    state(settings.task()),
                    settings.task().body(),
                    settings.task().condition());
        }
        return rows.build();
    }
}

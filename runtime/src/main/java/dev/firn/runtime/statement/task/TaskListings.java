package dev.firn.runtime.statement.task;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskDefinition.Overlap;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SHOW TASKS and SHOW ALERTS. */
public final class TaskListings {
    private TaskListings() {}

    /** A task or an alert, with the graphs of its schema. */
    public record Row(OperationContext context, CatalogObject object, TaskGraph graph) {
        TaskDefinition task() {
            return (TaskDefinition) object.definition();
        }

        @Nullable
        String option(OptionKey<String> key) {
            return task().options().get(key).orElse(null);
        }

        String predecessors() {
            return Json.write(names(context, graph.predecessors(object)));
        }

        /** Only a root has a policy. */
        @Nullable
        Overlap overlap() {
            return graph.isRoot(object) ? TaskDefinition.of(object).overlap() : null;
        }
    }

    private static List<Row> rows(OperationContext context, List<CatalogObject> tasks) {
        Map<String, TaskGraph> graphs = new HashMap<>();
        return Lists.map(
                tasks,
                task -> new Row(
                        context,
                        task,
                        graphs.computeIfAbsent(task.parent(), schema -> new TaskGraph(context.catalog(), task))));
    }

    static Rows tasks(OperationContext context, List<CatalogObject> tasks) {
        return new Columns<Row>()
                .time("created_on", row -> row.object.createdOn())
                .text("name", row -> row.object.name())
                .text("id", row -> row.object.id())
                .text("database_name", row -> ShowValues.database(context, row.object))
                .text("schema_name", row -> ShowValues.schema(context, row.object))
                .text("owner", row -> row.object.owner())
                .text("comment", row -> ShowValues.comment(row.object))
                .text("warehouse", row -> row.option(OptionKey.WAREHOUSE))
                .text("schedule", row -> row.option(OptionKey.SCHEDULE))
                .add("predecessors", SqlType.ARRAY, Row::predecessors)
                .text("state", row -> state(row.task()))
                .text("definition", row -> row.task().body())
                .text("condition", row -> row.task().condition())
                .text(
                        "allow_overlapping_execution",
                        row -> row.overlap() == null ? null : row.overlap() != Overlap.NO_OVERLAP)
                .unused("error_integration")
                .time(
                        "last_committed_on",
                        row -> row.task().state().resumptions() == 0
                                ? null
                                : row.task().state().since())
                .time("last_suspended_on", row -> row.task().state().suspendedAt())
                .text("owner_role_type", row -> "ROLE")
                .text("config", row -> row.option(OptionKey.CONFIG))
                .text("task_relations", row -> relations(context, row.graph, row.object))
                .text("last_suspended_reason", row -> row.task().state().reason())
                .text("overlap_policy", Row::overlap)
                .rows(rows(context, tasks));
    }

    static String state(TaskDefinition task) {
        return task.state().started() ? "started" : "suspended";
    }

    static List<String> names(OperationContext context, List<CatalogObject> tasks) {
        return Lists.map(tasks, context.names()::qualified);
    }

    private static String relations(OperationContext context, TaskGraph graph, CatalogObject task) {
        Map<String, Object> relations = Json.object();
        relations.put("Predecessors", names(context, graph.predecessors(task)));
        names(context, graph.finalizers(task)).forEach(name -> relations.put("FinalizerTask", name));
        graph.finalized(task)
                .ifPresent(root ->
                        relations.put("FinalizedRootTask", context.names().qualified(root)));
        return Json.write(relations);
    }

    static Rows alerts(OperationContext context, List<CatalogObject> alerts) {
        return ShowValues.located(context, Row::object)
                .text("owner", row -> row.object.owner())
                .text("comment", row -> ShowValues.comment(row.object))
                .text("warehouse", row -> row.option(OptionKey.WAREHOUSE))
                .text("schedule", row -> row.option(OptionKey.SCHEDULE))
                .text("state", row -> state(row.task()))
                .text("condition", row -> row.task().condition())
                .text("action", row -> row.task().body())
                .text("owner_role_type", row -> "ROLE")
                .rows(rows(context, alerts));
    }

    /** TASK_DEPENDENTS: a task, then all that run after it or, unless recursive, right after it. */
    static Rows dependents(OperationContext context, Map<String, Object> arguments) {
        if (!(arguments.get("TASK_NAME") instanceof String name)) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENTS, "TASK_DEPENDENTS needs TASK_NAME.");
        }
        CatalogObject first = context.names().require(ObjectKind.TASK, SqlParser.name(name));
        TaskGraph graph = new TaskGraph(context.catalog(), first);
        List<CatalogObject> tasks = Boolean.FALSE.equals(arguments.get("RECURSIVE"))
                ? Lists.concat(List.of(first), graph.children(first))
                : graph.from(first);
        return dependentColumns()
                .rows(rows(context, Lists.filter(tasks, context.catalog().rights()::sees)));
    }

    public static Columns<Row> dependentColumns() {
        return new Columns<Row>()
                .time("CREATED_ON", row -> row.object.createdOn())
                .text("NAME", row -> row.object.name())
                .text("DATABASE_NAME", row -> ShowValues.database(row.context, row.object))
                .text("SCHEMA_NAME", row -> ShowValues.schema(row.context, row.object))
                .text("OWNER", row -> row.object.owner())
                .text("COMMENT", row -> row.object.comment())
                .text("WAREHOUSE", row -> row.option(OptionKey.WAREHOUSE))
                .text("SCHEDULE", row -> row.option(OptionKey.SCHEDULE))
                .add("PREDECESSORS", SqlType.ARRAY, Row::predecessors)
                .text("STATE", row -> state(row.task()))
                .text("DEFINITION", row -> row.task().body())
                .text("CONDITION", row -> row.task().condition());
    }
}

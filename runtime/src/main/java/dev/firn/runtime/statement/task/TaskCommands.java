package dev.firn.runtime.statement.task;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.util.Map;
import java.util.Optional;

/** RESUME and EXECUTE. */
final class TaskCommands {
    private TaskCommands() {}

    /**
     * The catalog with the task started. A RESUME by its owner also approves a transferred task. One under OPERATE does
     * not.
     */
    static Catalog resumed(OperationContext context, Catalog catalog, TaskGraph graph, CatalogObject task, long now) {
        CatalogObject object = context.catalog().rights().allows(Privilege.OWNERSHIP, task)
                ? task.with(task.provenance().awaitingApproval(false))
                : task;
        TaskDefinition settings = TaskDefinition.of(object);
        TaskSessions.checkOwner(catalog, object);
        if (graph.isRoot(object)) {
            TaskGraphRules.checkWhole(graph, object);
            if (settings.get(OptionKey.SCHEDULE).isEmpty() && !settings.isTriggered()) {
                throw new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        Name.spell(object.name()) + " would never run. "
                                + (settings.alert()
                                        ? "An alert on new data is not supported: set a SCHEDULE, or use EXECUTE ALERT."
                                        : "Give it a SCHEDULE, AFTER, FINALIZE or WHEN " + TaskDefinition.HAS_DATA
                                                + "(...), or use EXECUTE TASK."));
            }
        }
        return catalog.with(object.with(settings.resumed(now)));
    }

    static Rows execute(Node node, OperationContext context, Statement.ExecuteTask statement) {
        CatalogObject task = context.names().require(statement.kind(), statement.name());
        TaskGraph graph = new TaskGraph(context.catalog(), task);
        if (!graph.isRoot(task)) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    statement.name() + " is not a root task. Execute the root of its graph, "
                            + Name.spell(graph.roots(task).get(0).name()) + ".",
                    statement.name().position());
        }
        if (statement.await()
                && context.session()
                        .task()
                        .filter(run -> run.order().occasion().root().equals(task.id()))
                        .isPresent()) {
            throw new SqlException(
                    ErrorCode.CYCLE,
                    "A run cannot AWAIT its own graph. Leave out AWAIT.",
                    statement.name().position());
        }
        TaskGraphRules.checkWhole(graph, task);
        TaskSessions.checkOwner(context.catalog(), task);
        String config = statement.config() == null ? null : merged(TaskDefinition.of(task), statement.config());
        String subject = (task.kind() == ObjectKind.ALERT ? "Alert " : "Task ") + task.name();
        context.progress().activity("Waiting for " + task.name());
        Optional<Problem> problem = node.tasks()
                .execute(
                        task.id(),
                        statement.retry(),
                        config,
                        statement.await(),
                        context.progress().cancelled());
        return Rows.status(subject
                + (statement.await()
                        ? problem.map(found ->
                                        " did not succeed. " + found.code().number() + ": " + found.text())
                                .orElse(" has run.")
                        : " is scheduled to run immediately."));
    }

    private static String merged(TaskDefinition settings, Option given) {
        Object whole =
                merged(Json.parse(settings.get(OptionKey.CONFIG).orElse("{}")), Json.parse(TaskOptions.config(given)));
        return TaskOptions.config(new Option(given.name(), new Option.Text(Json.write(whole)), given.position()));
    }

    private static Object merged(Object standard, Object given) {
        Map<String, Object> fields = Json.asObject(standard);
        Map<String, Object> changes = Json.asObject(given);
        if (fields == null || changes == null) {
            return given;
        }
        changes.forEach((key, value) -> fields.merge(key, value, TaskCommands::merged));
        return fields;
    }
}

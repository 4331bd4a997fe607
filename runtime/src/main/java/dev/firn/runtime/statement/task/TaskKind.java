package dev.firn.runtime.statement.task;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.ddl.Alterations;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.List;

/** Tasks, or alerts: an alert is a task on its own whose condition is a query. */
public record TaskKind(Node node, boolean alert) implements KindHandler {

    public static void register(Node node, QueryExecutor queries, StatementRunner statements, Kinds kinds) {
        kinds.add(ObjectKind.TASK, new TaskKind(node, false));
        kinds.add(ObjectKind.ALERT, new TaskKind(node, true));
        statements.handle(Statement.ExecuteTask.class, (context, task) -> TaskCommands.execute(node, context, task));
        new TaskFunctions(node, queries).register();
        TaskHistory.register(node, queries);
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        Create.Task body = (Create.Task) creation.statement().body();
        TaskDefinition task = new TaskDefinition(
                alert,
                body.statement(),
                body.condition(),
                body.after().stream()
                        .map(name -> TaskGraphRules.leader(context, creation.parent(), name)
                                .id())
                        .distinct()
                        .toList(),
                TaskOptions.read(context, creation.options(), alert, creation.parent(), StoredOptions.NONE),
                creation.altered().map(old -> TaskDefinition.of(old).state()).orElse(TaskDefinition.State.NEW));
        Catalog catalog = context.catalog();
        catalog.find(creation.parent(), task.kind(), creation.statement().name().last())
                .ifPresent(old -> checkRemoval(catalog, old));
        TaskGraphRules.checkChange(catalog, creation.object(task));
        return task;
    }

    /** A root can be dropped at any time. Any other task can be only while its graph is suspended. */
    private static void checkRemoval(Catalog catalog, CatalogObject task) {
        if (!new TaskGraph(catalog, task).isRoot(task)) {
            TaskGraphRules.requireSuspended(catalog, task);
        }
    }

    @Override
    public void drop(OperationContext context, CatalogObject object, Statement.Drop statement) {
        checkRemoval(context.catalog(), object);
        CatalogEdits.remove(context, object);
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        TaskDefinition task = TaskDefinition.of(object);
        TaskDefinition changed =
                task.with(task.after(), TaskOptions.read(context, options, alert, object.parent(), task.options()));
        if (!changed.equals(task)) {
            TaskGraphRules.checkChange(context.catalog(), object.with(changed));
        }
        return changed;
    }

    @Override
    public Rows alter(OperationContext context, CatalogObject object, Alter statement) {
        Alter.Action action = statement.action();
        if (action == Alter.Command.VERIFY
                || !(action instanceof Alter.Command || action instanceof Alter.TaskChange)) {
            throw Alterations.notApplicable(statement);
        }
        long now = node.now();
        CatalogEdits.around(context, object, (catalog, current) -> {
            TaskDefinition task = TaskDefinition.of(current);
            if (action instanceof Alter.TaskChange change) {
                CatalogObject changed = current.with(changed(context, catalog, current, change));
                TaskGraphRules.checkChange(catalog, changed);
                boolean rewritten =
                        change instanceof Alter.SetBody && !current.provenance().awaitsApproval();
                return catalog.with(
                        rewritten ? changed.with(changed.provenance().chosen(catalog.version() + 1)) : changed);
            }
            return action == Alter.Command.SUSPEND
                    ? catalog.with(current.with(task.suspended(now, "USER_SUSPENDED")))
                    : TaskCommands.resumed(context, catalog, new TaskGraph(catalog, current), current, now);
        });
        return Rows.done();
    }

    private static TaskDefinition changed(
            OperationContext context, Catalog catalog, CatalogObject object, Alter.TaskChange change) {
        TaskDefinition task = TaskDefinition.of(object);
        if (change instanceof Alter.SetBody body) {
            return task.doing(body.statement(), task.condition());
        } else if (change instanceof Alter.SetCondition condition) {
            return task.doing(task.body(), condition.condition());
        }
        Alter.Relink relink = (Alter.Relink) change;
        List<String> before = Lists.map(new TaskGraph(catalog, object).predecessors(object), CatalogObject::id);
        List<String> named = Lists.map(
                relink.tasks(),
                name -> TaskGraphRules.leader(context, object.parent(), name).id());
        List<String> after = relink.adds() ? Lists.union(before, named) : Lists.minus(before, named);
        // A child that becomes a root must not start by itself.
        return (after.isEmpty() ? task.suspended(context.startedAt(), "CHILD_BECAME_ROOT") : task)
                .with(after, task.options());
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> objects) {
        return alert ? TaskListings.alerts(context, objects) : TaskListings.tasks(context, objects);
    }

    /** ADD AFTER can put a task behind a younger one. */
    @Override
    public long ddlOrder(OperationContext context, CatalogObject object) {
        List<CatalogObject> before = new TaskGraph(context.catalog(), object).upTo(object);
        return before.stream().mapToLong(CatalogObject::createdOn).max().orElseThrow() + before.size();
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        TaskDefinition task = TaskDefinition.of(object);
        String head = name + TaskOptions.ddl(task.options()) + DdlText.comment(object);
        if (alert) {
            return "create or replace alert " + head + "\nif (exists (" + task.condition() + "))\nthen " + task.body()
                    + ";";
        }
        TaskGraph graph = new TaskGraph(context.catalog(), object);
        List<String> after = Lists.map(graph.predecessors(object), before -> DdlText.name(before.name()));
        return "create or replace task " + head
                + graph.finalized(object)
                        .map(root -> " FINALIZE = " + DdlText.name(root.name()))
                        .orElse("")
                + (after.isEmpty() ? "" : "\nafter " + String.join(", ", after))
                + (task.condition() == null ? "" : "\nwhen " + task.condition())
                + "\nas " + task.body() + ";";
    }
}

package dev.firn.runtime.statement.task;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.protocol.TaskRun.Outcome;
import dev.firn.actors.protocol.TaskRun.State;
import dev.firn.actors.protocol.TaskRun.Subject;
import dev.firn.actors.time.Clock;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.parse.Secrets;
import dev.firn.runtime.query.FunctionRegistry;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import dev.firn.runtime.statement.metadata.RowLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** TASK_HISTORY and ALERT_HISTORY: the runs that have ended, those under way, and the next that is planned. */
public final class TaskHistory {
    private static final Outcome NONE_YET = new Outcome(false, null, null, null);

    private final Node node;
    private final OperationContext context;
    private final MonitoringArguments arguments;
    private final ObjectKind kind;
    private final Catalog catalog;
    private final Map<String, Boolean> visible = new HashMap<>();

    private TaskHistory(Node node, OperationContext context, Map<String, Object> given, ObjectKind kind) {
        this.node = node;
        this.context = context;
        this.arguments = new MonitoringArguments(context, given);
        this.kind = kind;
        catalog = context.view().lasting();
    }

    static void register(Node node, QueryExecutor queries) {
        FunctionRegistry functions = queries.functions();
        functions.virtualTable(
                VirtualTable.TASK_HISTORY,
                (context, arguments) ->
                        taskColumns().rows(new TaskHistory(node, context, arguments, ObjectKind.TASK).runs()));
        functions.virtualTable(
                VirtualTable.ALERT_HISTORY,
                (context, arguments) ->
                        alertColumns().rows(new TaskHistory(node, context, arguments, ObjectKind.ALERT).runs()));
        functions.virtualTable(VirtualTable.TASK_DEPENDENTS, TaskListings::dependents);
    }

    public static Columns<TaskRun> taskColumns() {
        return new Columns<TaskRun>()
                .text("QUERY_ID", run -> outcome(run).acted() || run.state() == State.EXECUTING ? run.id() : null)
                .from(TaskRun::subject, names())
                .text("QUERY_TEXT", TaskRun::subject, task -> Secrets.masked(task.body()))
                .text("CONDITION_TEXT", TaskRun::subject, Subject::condition)
                .text("STATE", TaskRun::state)
                .text(
                        "ERROR_CODE",
                        TaskHistory::taskProblem,
                        problem -> problem.code().number())
                .text("ERROR_MESSAGE", TaskHistory::taskProblem, Problem::text)
                .time("SCHEDULED_TIME", run -> run.occasion().scheduledAt())
                .time("QUERY_START_TIME", TaskRun::startedAt)
                .time("NEXT_SCHEDULED_TIME", run -> run.occasion().next())
                .time("COMPLETED_TIME", TaskRun::endedAt)
                .text("ROOT_TASK_ID", run -> run.occasion().root())
                .integer("GRAPH_VERSION", run -> Math.max(1, run.occasion().version()))
                .integer("RUN_ID", run -> run.occasion().scheduledAt() / 1000)
                .text("RETURN_VALUE", run -> outcome(run).returnValue())
                .text("SCHEDULED_FROM", run -> run.occasion().cause().name().replace("_RETRY", " RETRY"))
                .integer("ATTEMPT_NUMBER", run -> run.occasion().attempt())
                .text(
                        "GRAPH_RUN_GROUP_ID",
                        run -> run.id().isEmpty() ? null : run.occasion().group());
    }

    public static Columns<TaskRun> alertColumns() {
        return new Columns<TaskRun>()
                .from(TaskRun::subject, names())
                .text("CONDITION", TaskRun::subject, Subject::condition)
                .text("CONDITION_QUERY_ID", run -> outcome(run).conditionQuery())
                .text("ACTION", TaskRun::subject, alert -> Secrets.masked(alert.body()))
                .text("ACTION_QUERY_ID", run -> outcome(run).acted() ? run.id() : null)
                .text("STATE", run -> alertState(run.state(), outcome(run)))
                .text(
                        "SQL_ERROR_CODE",
                        run -> outcome(run).problem(),
                        problem -> problem.code().number())
                .text("SQL_ERROR_MESSAGE", run -> outcome(run).problem(), Problem::text)
                .time("SCHEDULED_TIME", run -> run.occasion().scheduledAt())
                .time("COMPLETED_TIME", TaskRun::endedAt)
                .text(
                        "SCHEDULED_FROM",
                        run -> run.occasion().cause() == TaskRun.Cause.SCHEDULE ? "SCHEDULE" : "EXECUTE ALERT");
    }

    private static Columns<Subject> names() {
        return new Columns<Subject>()
                .text("NAME", task -> task.path().get(2))
                .text("DATABASE_NAME", task -> task.path().get(0))
                .text("SCHEMA_NAME", task -> task.path().get(1));
    }

    private static Outcome outcome(TaskRun run) {
        return Objects.requireNonNullElse(run.outcome(), NONE_YET);
    }

    private static @Nullable Problem taskProblem(TaskRun run) {
        return outcome(run).problem() == null && run.state() == State.SKIPPED
                ? new Problem(ErrorCode.RUN_SKIPPED, "Conditional expression for task evaluated to false.", null)
                : outcome(run).problem();
    }

    private static String alertState(State state, Outcome outcome) {
        return switch (state) {
            case SUCCEEDED -> outcome.acted() ? "TRIGGERED" : "CONDITION_FALSE";
            case FAILED, FAILED_AND_AUTO_SUSPENDED ->
                outcome.conditionQuery() == null ? "FAILED" : outcome.acted() ? "ACTION_FAILED" : "CONDITION_FAILED";
            default -> state.name();
        };
    }

    /** Newest first. The actors are asked before the log is read, so that a run which ends meanwhile is not missed. */
    private List<TaskRun> runs() {
        boolean view = arguments.coversAccount();
        RowLimit limit = arguments.historyLimit();
        long from = arguments
                .instant("SCHEDULED_TIME_RANGE_START")
                .orElse(view ? 0 : context.startedAt() - Clock.micros(Duration.ofDays(7)));
        long until = arguments.instant("SCHEDULED_TIME_RANGE_END").orElse(Long.MAX_VALUE);
        Predicate<TaskRun> wanted = run -> run.subject() != null
                && run.occasion().scheduledAt() >= from
                && run.occasion().scheduledAt() <= until
                && matches(run.task(), run.subject())
                && arguments
                        .text("ROOT_TASK_ID")
                        .orElse(run.occasion().root())
                        .equals(run.occasion().root())
                && (!arguments.flag("ERROR_ONLY")
                        || Set.of(State.FAILED, State.FAILED_AND_AUTO_SUSPENDED, State.CANCELLED)
                                .contains(run.state()));
        List<TaskRun> open = open();
        Map<String, TaskRun> runs = new LinkedHashMap<>();
        node.histories()
                .read(
                        kind == ObjectKind.ALERT ? TaskRun.ALERTS : TaskRun.TASKS,
                        from,
                        run -> wanted.test(run) && runs.putIfAbsent(run.id(), run) == null,
                        limit.toRead());
        List<TaskRun> found = Stream.concat(
                        open.stream().filter(run -> !view && wanted.test(run) && !runs.containsKey(run.id())),
                        runs.values().stream())
                .sorted(Comparator.comparingLong((TaskRun run) -> run.occasion().scheduledAt())
                        .thenComparingLong(run -> Objects.requireNonNullElse(run.startedAt(), 0L))
                        .reversed())
                .toList();
        return limit.cut(kind == ObjectKind.ALERT ? VirtualTable.ALERT_HISTORY : VirtualTable.TASK_HISTORY, found);
    }

    /** The runs that have not ended, of the graphs that hold any task asked about. */
    private List<TaskRun> open() {
        Map<String, TaskGraph> graphs = new HashMap<>();
        Map<String, CatalogObject> roots = new HashMap<>();
        for (CatalogObject task : context.view().unguarded().objects()) {
            if (task.kind() == kind && matches(task.id(), Subject.of(catalog, task))) {
                graphs.computeIfAbsent(task.parent(), schema -> new TaskGraph(catalog, task))
                        .roots(task)
                        .forEach(root -> roots.put(root.id(), root));
            }
        }
        List<TaskRun> runs = new ArrayList<>();
        for (TaskRun run : node.tasks().active(roots.keySet())) {
            catalog.byId(run.task())
                    .ifPresent(task -> runs.add(new TaskRun(
                            run.id(),
                            run.task(),
                            Subject.of(catalog, task),
                            run.occasion(),
                            run.state(),
                            run.startedAt(),
                            null,
                            null)));
        }
        roots.values().forEach(root -> planned(root).ifPresent(runs::add));
        return runs;
    }

    private Optional<TaskRun> planned(CatalogObject root) {
        TaskDefinition settings = TaskDefinition.of(root);
        return settings.recurrence().map(due -> {
            long next = due.after(node.now());
            TaskRun.GraphAttempt occasion = new TaskRun.GraphAttempt(
                    root.id(), "", settings.state().resumptions(), next, due.after(next), TaskRun.Cause.SCHEDULE, 1);
            return new TaskRun("", root.id(), Subject.of(catalog, root), occasion, State.SCHEDULED, null, null, null);
        });
    }

    private boolean matches(String task, Subject subject) {
        return named("DATABASE_NAME", subject.path().get(0))
                && named("SCHEMA_NAME", subject.path().get(1))
                && named(kind + "_NAME", subject.path().get(2))
                && visible.computeIfAbsent(task, id -> mayMonitor(id, subject));
    }

    private boolean named(String argument, String name) {
        return !(arguments.given().get(argument) instanceof String given)
                || given.equalsIgnoreCase(name)
                || given.equals('"' + name.replace("\"", "\"\"") + '"');
    }

    /** The history of a task that is gone stays with the role that owned it. */
    private boolean mayMonitor(String task, Subject subject) {
        return subject.account().equals(catalog.account())
                && (arguments.coversAccount()
                        || catalog.rights().allows(Privilege.MONITOR_EXECUTION)
                        || catalog.byId(task)
                                .map(object -> catalog.rights().allows(Privilege.MONITOR, object))
                                .orElseGet(() ->
                                        catalog.viewer().orElseThrow().roles().containsKey(subject.owner())));
    }
}

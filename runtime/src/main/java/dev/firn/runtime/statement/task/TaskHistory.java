package dev.firn.runtime.statement.task;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.protocol.TaskRun.Outcome;
import dev.firn.actors.protocol.TaskRun.State;
import dev.firn.actors.protocol.TaskRun.Subject;
import dev.firn.actors.time.Clock;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.catalog.TaskSettings;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.parse.Secrets;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.Rows;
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

/** TASK_HISTORY and ALERT_HISTORY: the runs that have ended, those under way, and the next that is planned. */
final class TaskHistory {
    private static final Outcome NONE_YET = new Outcome(false, null, null, null);

    private final Context context;
    private final MonitoringArguments arguments;
    private final ObjectKind kind;
    private final Catalog catalog;
    private final Map<String, Boolean> visible = new HashMap<>();

    private TaskHistory(Context context, Map<String, Object> given, ObjectKind kind) {
        this.context = context;
        this.arguments = new MonitoringArguments(context, given);
        this.kind = kind;
        catalog = context.lastingCatalog();
    }

    static void register(Handlers handlers) {
        handlers.virtualTable(
                VirtualTable.TASK_HISTORY.name(),
                (context, arguments) -> new TaskHistory(context, arguments, ObjectKind.TASK).tasks());
        handlers.virtualTable(
                VirtualTable.ALERT_HISTORY.name(),
                (context, arguments) -> new TaskHistory(context, arguments, ObjectKind.ALERT).alerts());
        handlers.virtualTable(VirtualTable.TASK_DEPENDENTS.name(), TaskListings::dependents);
    }

    private Rows tasks() {
        Rows.Builder rows = new Rows.Builder(VirtualTable.TASK_HISTORY.columns());
        for (TaskRun run : runs()) {
            Subject subject = requireNonNull(run.subject());
            Outcome outcome = Objects.requireNonNullElse(run.outcome(), NONE_YET);
            TaskRun.Occasion occasion = run.occasion();
            Optional<Problem> problem = Optional.ofNullable(outcome.problem())
                    .or(() -> run.state() == State.SKIPPED
                            ? Optional.of(new Problem(
                                    ErrorCode.RUN_SKIPPED, "Conditional expression for task evaluated to false.", null))
                            : Optional.empty());
            rows.add(
                    outcome.acted() || run.state() == State.EXECUTING ? run.id() : null,
                    subject.path().get(2),
                    subject.path().get(0),
                    subject.path().get(1),
                    Secrets.masked(subject.body()),
                    subject.condition(),
                    run.state(),
                    problem.map(found -> found.code().number()).orElse(null),
                    problem.map(Problem::text).orElse(null),
                    occasion.scheduledAt(),
                    run.startedAt(),
                    occasion.next(),
                    run.endedAt(),
                    occasion.root(),
                    Math.max(1, occasion.version()),
                    occasion.scheduledAt() / 1000,
                    outcome.returnValue(),
                    occasion.cause().name().replace("_RETRY", " RETRY"),
                    occasion.attempt(),
                    run.id().isEmpty() ? null : occasion.group());
        }
        return rows.build();
    }

    private Rows alerts() {
        Rows.Builder rows = new Rows.Builder(VirtualTable.ALERT_HISTORY.columns());
        for (TaskRun run : runs()) {
            Subject subject = requireNonNull(run.subject());
            Outcome outcome = Objects.requireNonNullElse(run.outcome(), NONE_YET);
            Optional<Problem> problem = Optional.ofNullable(outcome.problem());
            rows.add(
                    subject.path().get(2),
                    subject.path().get(0),
                    subject.path().get(1),
                    subject.condition(),
                    outcome.conditionQuery(),
                    Secrets.masked(subject.body()),
                    outcome.acted() ? run.id() : null,
                    alertState(run.state(), outcome),
                    problem.map(found -> found.code().number()).orElse(null),
                    problem.map(Problem::text).orElse(null),
                    run.occasion().scheduledAt(),
                    run.endedAt(),
                    run.occasion().cause() == TaskRun.Cause.SCHEDULE ? "SCHEDULE" : "EXECUTE ALERT");
        }
        return rows.build();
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
        context.node()
                .histories()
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
        for (CatalogObject task : context.unguardedCatalog().objects()) {
            if (task.kind() == kind && matches(task.id(), Subject.of(catalog, task))) {
                graphs.computeIfAbsent(task.parent(), schema -> new TaskGraph(catalog, task))
                        .roots(task)
                        .forEach(root -> roots.put(root.id(), root));
            }
        }
        List<TaskRun> runs = new ArrayList<>();
        for (TaskRun run : context.node().tasks().active(roots.keySet())) {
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
        TaskSettings settings = TaskSettings.of(root);
        return settings.recurrence().map(due -> {
            long next = due.after(context.node().now());
            TaskRun.Occasion occasion = new TaskRun.Occasion(
                    root.id(),
                    "",
                    settings.task().state().resumptions(),
                    next,
                    due.after(next),
                    TaskRun.Cause.SCHEDULE,
                    1);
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

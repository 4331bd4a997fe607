package dev.firn.runtime.statement.task;

import dev.firn.actors.messaging.Await;
import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.work.TaskRunner;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.query.FunctionArguments;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.RunningTask;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The system functions that tell a run about itself, and those that operate tasks. */
record TaskFunctions(Node node, QueryExecutor queries) {

    void register() {
        text(
                "SYSTEM$CURRENT_USER_TASK_NAME",
                0,
                0,
                (context, arguments) -> context.session()
                        .task()
                        .flatMap(task -> nameOf(context, task.order().task())));
        text("SYSTEM$GET_PREDECESSOR_RETURN_VALUE", 0, 1, TaskFunctions::predecessorValue);
        text("SYSTEM$GET_TASK_GRAPH_CONFIG", 0, 1, this::config);
        text("SYSTEM$TASK_RUNTIME_INFO", 1, 1, TaskFunctions::runtimeInfo);
        text(
                "SNOWFLAKE.ALERT.GET_CONDITION_QUERY_UUID",
                0,
                0,
                (context, arguments) ->
                        Optional.ofNullable(running(context, arguments).conditionQuery()));
        FunctionArguments.register(
                queries,
                "SNOWFLAKE.ALERT.SCHEDULED_TIME",
                0,
                0,
                (context, arguments) ->
                        time(running(context, arguments).order().occasion().scheduledAt()));
        FunctionArguments.register(
                queries, "SNOWFLAKE.ALERT.LAST_SUCCESSFUL_SCHEDULED_TIME", 0, 0, TaskFunctions::lastSuccess);
        FunctionArguments.registerEffect(queries, "SYSTEM$SET_RETURN_VALUE", 1, 1, TaskFunctions::setReturnValue);
        FunctionArguments.registerEffect(queries, "SYSTEM$TASK_DEPENDENTS_ENABLE", 1, 1, this::enableDependents);
        FunctionArguments.registerEffect(queries, "SYSTEM$USER_TASK_CANCEL_ONGOING_EXECUTIONS", 1, 1, this::cancel);
        FunctionArguments.registerEffect(queries, "SYSTEM$WAIT", 1, 2, TaskFunctions::pause);
    }

    private void text(
            String name,
            int least,
            int most,
            BiFunction<OperationContext, FunctionArguments, Optional<String>> answer) {
        FunctionArguments.register(
                queries,
                name,
                least,
                most,
                (context, arguments) ->
                        new Expr.Literal(answer.apply(context, arguments).orElse(null), SqlType.TEXT));
    }

    private static Expr time(long micros) {
        return new Expr.Literal(Micros.toInstant(micros), SqlType.TIMESTAMP_LTZ);
    }

    private static RunningTask running(OperationContext context, FunctionArguments arguments) {
        return context.session()
                .task()
                .orElseThrow(() -> arguments.invalid("It can be called only while a task or an alert runs."));
    }

    private static Optional<String> nameOf(OperationContext context, String task) {
        return context.catalog().byId(task).map(context.names()::qualified);
    }

    /** Before the first success it gives the alert's creation time, so that a range from it misses nothing. */
    private static Expr lastSuccess(OperationContext context, FunctionArguments arguments) {
        TaskRunner.Order order = running(context, arguments).order();
        return time(Optional.ofNullable(order.lastSuccess())
                .or(() -> context.catalog().byId(order.task()).map(CatalogObject::createdOn))
                .orElse(0L));
    }

    private static Optional<String> predecessorValue(OperationContext context, FunctionArguments arguments) {
        TaskRunner.Order order = running(context, arguments).order();
        List<String> names = context.catalog()
                .byId(order.task())
                .map(task -> Lists.map(new TaskGraph(context.catalog(), task).predecessors(task), CatalogObject::name))
                .orElse(List.of());
        List<String> meant = arguments
                .optional(0)
                .map(given -> Lists.filter(
                        names,
                        name -> name.equals(
                                names.contains(given)
                                        ? given
                                        : SqlParser.name(given).last())))
                .orElse(names);
        if (meant.size() != 1) {
            throw arguments.invalid(
                    names.isEmpty() ? "The task has no predecessor." : "Name one of " + String.join(", ", names) + ".");
        }
        return Optional.ofNullable(order.returned().get(meant.get(0)));
    }

    private Optional<String> config(OperationContext context, FunctionArguments arguments) {
        String config = running(context, arguments).order().config();
        if (config == null || arguments.optional(0).isEmpty()) {
            return Optional.ofNullable(config);
        }
        Expr whole = new Expr.Literal(config, SqlType.VARIANT);
        Expr part = Functions.call(
                new CallContext(context.settings(), Map.of(), null),
                "GET_PATH",
                List.of(whole, Expr.Literal.text(arguments.required(0))));
        return Optional.ofNullable(
                (String) queries.constant(context, Casts.explicit(context.settings(), part, SqlType.TEXT), "A path"));
    }

    private static Optional<String> runtimeInfo(OperationContext context, FunctionArguments arguments) {
        TaskRunner.Order order = running(context, arguments).order();
        TaskRun.GraphAttempt occasion = order.occasion();
        return switch (arguments.required(0).toUpperCase(Locale.ROOT)) {
            case "CURRENT_TASK_NAME" -> nameOf(context, order.task());
            case "CURRENT_ROOT_TASK_NAME" -> nameOf(context, occasion.root());
            case "CURRENT_ROOT_TASK_UUID" -> Optional.of(occasion.root());
            case "CURRENT_TASK_GRAPH_RUN_GROUP_ID" -> Optional.of(occasion.group());
            case "CURRENT_TASK_GRAPH_ORIGINAL_SCHEDULED_TIMESTAMP" ->
                Optional.of(Micros.toInstant(occasion.scheduledAt()).toString());
            case "LAST_SUCCESSFUL_TASK_GRAPH_ORIGINAL_SCHEDULED_TIMESTAMP" ->
                Optional.ofNullable(order.lastSuccess())
                        .map(at -> Micros.toInstant(at).toString());
            default ->
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        arguments.function() + "(" + Values.quote(arguments.required(0)) + ") is not supported.");
        };
    }

    private static String setReturnValue(OperationContext context, FunctionArguments arguments) {
        String value = arguments.optional(0).orElse(null);
        if (value != null && value.length() > TaskRun.Outcome.MAX_RETURN_VALUE) {
            throw arguments.invalid(
                    "A return value can have at most " + TaskRun.Outcome.MAX_RETURN_VALUE + " characters.");
        }
        running(context, arguments).returnValue(value);
        return "The return value is set.";
    }

    private static CatalogObject operated(OperationContext context, FunctionArguments arguments) {
        return context.names()
                .check(
                        Privilege.OPERATE,
                        context.names().require(ObjectKind.TASK, SqlParser.name(arguments.required(0))),
                        null);
    }

    /** A root that nothing would start stays suspended, for EXECUTE TASK. */
    private String enableDependents(OperationContext context, FunctionArguments arguments) {
        CatalogObject first = operated(context, arguments);
        long now = node.now();
        CatalogEdits.around(context, first, (catalog, current) -> {
            TaskGraph graph = new TaskGraph(catalog, current);
            Catalog changed = catalog;
            for (CatalogObject task : graph.from(current)) {
                TaskDefinition settings = TaskDefinition.of(context.names().check(Privilege.OPERATE, task, null));
                if (!graph.isRoot(task)
                        || settings.isTriggered()
                        || settings.get(OptionKey.SCHEDULE).isPresent()) {
                    changed = TaskCommands.resumed(context, changed, graph, task, now);
                }
            }
            return changed;
        });
        return "The tasks from " + first.name() + " on are resumed.";
    }

    private String cancel(OperationContext context, FunctionArguments arguments) {
        CatalogObject task = operated(context, arguments);
        for (CatalogObject root : new TaskGraph(context.catalog(), task).roots(task)) {
            node.tasks()
                    .cancel(context.names().check(Privilege.OPERATE, root, null).id());
        }
        return "The runs of the graph of " + task.name() + " are being cancelled.";
    }

    private static String pause(OperationContext context, FunctionArguments arguments) {
        String unit = arguments.optional(1).orElse("SECONDS").toUpperCase(Locale.ROOT);
        if (!arguments.required(0).matches("\\d{1,12}")
                || Stream.of(TimeUnit.values()).noneMatch(known -> known.name().equals(unit))) {
            throw arguments.invalid("It takes a whole number, and a unit such as 'SECONDS' or 'MILLISECONDS'.");
        }
        long amount = Long.parseLong(arguments.required(0));
        Await.answer(
                new CompletableFuture<Boolean>().completeOnTimeout(true, amount, TimeUnit.valueOf(unit)),
                context.progress().cancelled());
        return "waited " + amount + " " + unit.toLowerCase(Locale.ROOT);
    }
}

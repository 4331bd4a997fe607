package dev.firn.runtime.statement.task;

import dev.firn.actors.protocol.TaskMessage;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskDefinition.Overlap;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.time.Recurrence;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.SessionParameters;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The options of a task or an alert, from a statement to the catalog and back. */
final class TaskOptions {
    private static final String ALLOW_OVERLAP = "ALLOW_OVERLAPPING_EXECUTION";
    private static final int MAX_RETRIES = 30;
    private static final List<String> WITHOUT_EFFECT = List.of(
            "USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE",
            "SERVERLESS_TASK_MIN_STATEMENT_SIZE",
            "SERVERLESS_TASK_MAX_STATEMENT_SIZE",
            "TARGET_COMPLETION_INTERVAL");

    private TaskOptions() {}

    /** The stored options after a CREATE, a SET or an UNSET. */
    static StoredOptions read(
            OperationContext context, StatementOptions options, boolean alert, String schema, StoredOptions current) {
        StoredOptions stored = current;
        stored = options.apply(stored, OptionKey.WAREHOUSE, option -> warehouse(context, option));
        stored = options.apply(stored, OptionKey.SCHEDULE, TaskOptions::schedule);
        stored = options.apply(
                stored, TaskDefinition.failureOption(alert), option -> option.integer(0, Integer.MAX_VALUE));
        stored = options.apply(
                stored,
                OptionKey.TASK_TIMEOUT,
                option -> option.integer(0, Duration.ofDays(7).toMillis()));
        for (SessionParameters.Parameter parameter : SessionParameters.Parameter.values()) {
            stored = options.apply(stored, OptionKey.sessionParameter(parameter.name()), parameter::read);
        }
        if (!alert) {
            stored = options.apply(stored, OptionKey.RETRIES, option -> option.integer(0, MAX_RETRIES));
            stored = options.apply(
                    stored,
                    OptionKey.TRIGGER_INTERVAL,
                    option -> option.integer(1, Duration.ofDays(7).toSeconds()));
            stored = options.apply(stored, OptionKey.CONFIG, TaskOptions::config);
            stored = options.apply(
                    stored,
                    OptionKey.FINALIZE,
                    option -> TaskGraphRules.leader(context, schema, StatementOptions.nameIn(option))
                            .id());
            if (options.unsets(ALLOW_OVERLAP)) {
                stored = stored.without(OptionKey.OVERLAP);
            }
            Optional<Option> allowed = options.take(ALLOW_OVERLAP);
            if (allowed.isPresent()) {
                stored = stored.with(
                        OptionKey.OVERLAP, allowed.get().flag() ? Overlap.ALLOW_CHILD_OVERLAP : Overlap.NO_OVERLAP);
            }
            stored = options.apply(stored, OptionKey.OVERLAP, TaskOptions::overlap);
            options.ignore(WITHOUT_EFFECT);
        }
        return stored;
    }

    private static String warehouse(OperationContext context, Option option) {
        return context.catalog()
                .find(Catalog.ACCOUNT, ObjectKind.WAREHOUSE, option.text())
                .orElseGet(() -> context.names().require(ObjectKind.WAREHOUSE, StatementOptions.nameIn(option)))
                .name();
    }

    private static String schedule(Option option) {
        try {
            Recurrence.of(option.text(), 0);
            return option.text();
        } catch (SqlException e) {
            throw e.at(option.position());
        }
    }

    private static Overlap overlap(Option option) {
        return option.choice(
                Overlap.class, "one of " + String.join(", ", Lists.map(List.of(Overlap.values()), Enum::name)));
    }

    static String config(Option option) {
        if (option.text().length() > TaskMessage.MAX_CONFIG) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "CONFIG can have at most " + TaskMessage.MAX_CONFIG + " characters.",
                    option.position());
        }
        try {
            return (String) Values.parse(option.text(), SqlType.OBJECT, null, Settings.DEFAULT);
        } catch (SqlException e) {
            throw option.invalid("a JSON object");
        }
    }

    /** Each with a blank before it, less FINALIZE. */
    static String ddl(StoredOptions stored) {
        return DdlText.options(
                stored.without(OptionKey.FINALIZE),
                (name, value) -> name.equals(OptionKey.WAREHOUSE.name())
                        ? DdlText.name(value)
                        : value.matches("\\d{1,18}") && !name.equals("QUERY_TAG") ? value : DdlText.quote(value));
    }
}

package dev.firn.runtime.statement.dynamic;

import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.DynamicTableDefinition.Scheduling;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.StatementOptions;
import dev.firn.runtime.statement.ddl.StorageOptions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options of a dynamic table that both CREATE and ALTER ... SET take. */
record RefreshOptions(@Nullable Double lagSeconds, String warehouse, Retention retention, StoredOptions options) {
    static RefreshOptions of(DynamicTableDefinition table) {
        return new RefreshOptions(table.lagSeconds(), table.warehouse(), table.retention(), table.options());
    }

    /** This schedule with a statement's options applied. */
    RefreshOptions with(OperationContext context, StatementOptions given, String schema) {
        Optional<Option> oldSpelling = given.take("LAG");
        Optional<Option> lag = given.take("TARGET_LAG");
        if (lag.isPresent() && oldSpelling.isPresent()) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "LAG is the old name of TARGET_LAG. Give one of them.",
                    oldSpelling.get().position());
        }
        lag = lag.or(() -> oldSpelling);
        StoredOptions stored = given.apply(options, OptionKey.REFRESH_ON_QUERY, Option::flag);
        stored = given.apply(stored, OptionKey.INITIALIZATION_WAREHOUSE, option -> warehouse(context, option));
        stored = given.apply(stored, OptionKey.FROZEN_WHERE, Option::text);
        Scheduling scheduling = schedulingAfter(lag, given.take(OptionKey.SCHEDULER.name()));
        return new RefreshOptions(
                lagAfter(lag, scheduling),
                given.take("WAREHOUSE")
                        .map(option -> warehouse(context, option))
                        .orElse(warehouse),
                StorageOptions.retention(given, Retention.inside(context.catalog(), schema), retention),
                stored.with(OptionKey.SCHEDULER, scheduling));
    }

    private @Nullable Scheduling scheduling() {
        return options.get(OptionKey.SCHEDULER).orElse(null);
    }

    /** Setting a lag turns the scheduler back on. */
    private @Nullable Scheduling schedulingAfter(Optional<Option> lag, Optional<Option> scheduler) {
        if (scheduler.isEmpty()) {
            return scheduling() == Scheduling.DISABLE && lag.isPresent() ? Scheduling.ENABLE : scheduling();
        }
        Scheduling chosen = scheduler.get().choice(Scheduling.class, "ENABLE or DISABLE");
        if (chosen == Scheduling.DISABLE && lag.isPresent()) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "A table with SCHEDULER = DISABLE has no TARGET_LAG. Give one of them.",
                    lag.get().position());
        }
        return chosen;
    }

    /** Turning the scheduler off takes the lag away, and turning it on again brings the standard one. */
    private @Nullable Double lagAfter(Optional<Option> lag, @Nullable Scheduling next) {
        if (lag.isPresent()) {
            return TargetLag.seconds(lag.get());
        }
        if (next == Scheduling.DISABLE) {
            return null;
        }
        return scheduling() == Scheduling.DISABLE ? Double.valueOf(TargetLag.STANDARD) : lagSeconds;
    }

    /** A name in a string is folded as a bare one is, unless a warehouse has exactly that name. */
    private static String warehouse(OperationContext context, Option option) {
        Name name = Name.of(option.text(), option.position());
        if (option.value() instanceof Option.Text
                && context.names().find(ObjectKind.WAREHOUSE, name).isEmpty()) {
            name = Name.of(option.keyword(), option.position());
        }
        return context.names().require(ObjectKind.WAREHOUSE, name).name();
    }

    DynamicTableDefinition applyTo(DynamicTableDefinition table) {
        return new DynamicTableDefinition(
                table.query(),
                table.fields(),
                lagSeconds,
                warehouse,
                table.mode(),
                table.fullReason(),
                table.clusterBy(),
                retention,
                options,
                table.text());
    }
}

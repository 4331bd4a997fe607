package dev.firn.runtime.statement.dynamic;

import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.statement.ddl.StatementOptions;
import dev.firn.runtime.statement.ddl.StorageOptions;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The options of a dynamic table that both CREATE and ALTER ... SET take. */
record RefreshOptions(@Nullable Long lagSeconds, String warehouse, Retention retention, Map<String, String> options) {
    private static final String ENABLE = "ENABLE";
    private static final String DISABLE = "DISABLE";

    static RefreshOptions of(DynamicTableDefinition table) {
        return new RefreshOptions(table.lagSeconds(), table.warehouse(), table.retention(), table.options());
    }

    /** This schedule with a statement's options applied. */
    RefreshOptions with(Context context, StatementOptions given, String schema) {
        Optional<Option> oldSpelling = given.take("LAG");
        Optional<Option> lag = given.take("TARGET_LAG");
        if (lag.isPresent() && oldSpelling.isPresent()) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "LAG is the old name of TARGET_LAG. Give one of them.",
                    oldSpelling.get().position());
        }
        lag = lag.or(() -> oldSpelling);
        Map<String, String> stored = new TreeMap<>(options);
        given.store(DynamicTableDefinition.REFRESH_ON_QUERY, Option::flag, stored);
        given.store(DynamicTableDefinition.INITIALIZATION_WAREHOUSE, option -> warehouse(context, option), stored);
        given.store(DynamicTableDefinition.FROZEN_WHERE, Option::text, stored);
        return new RefreshOptions(
                lagAfter(lag, given.take(DynamicTableDefinition.SCHEDULER), stored),
                given.take("WAREHOUSE")
                        .map(option -> warehouse(context, option))
                        .orElse(warehouse),
                StorageOptions.retention(given, StorageOptions.inherited(context.catalog(), schema), retention),
                stored);
    }

    /** A lag turns the scheduler on, and turning it off takes the lag away. The scheduler's value goes to the map. */
    private @Nullable Long lagAfter(Optional<Option> lag, Optional<Option> scheduler, Map<String, String> stored) {
        boolean wasOff = DISABLE.equals(stored.get(DynamicTableDefinition.SCHEDULER));
        if (scheduler.isPresent()) {
            String value = scheduler.get().keyword();
            if (!value.equals(ENABLE) && !value.equals(DISABLE)) {
                throw scheduler.get().invalid("ENABLE or DISABLE");
            }
            if (value.equals(DISABLE) && lag.isPresent()) {
                throw new SqlException(
                        ErrorCode.INVALID_OPTION,
                        "A table with SCHEDULER = DISABLE has no TARGET_LAG. Give one of them.",
                        lag.get().position());
            }
            stored.put(DynamicTableDefinition.SCHEDULER, value);
        } else if (wasOff && lag.isPresent()) {
            stored.put(DynamicTableDefinition.SCHEDULER, ENABLE);
        }
        if (lag.isPresent()) {
            return TargetLag.seconds(lag.get());
        }
        if (DISABLE.equals(stored.get(DynamicTableDefinition.SCHEDULER))) {
            return null;
        }
        return wasOff ? Long.valueOf(TargetLag.STANDARD) : lagSeconds;
    }

    /** A name in a string is folded as a bare one is, unless a warehouse has exactly that name. */
    private static String warehouse(Context context, Option option) {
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

package dev.firn.planner.catalog;

import dev.firn.planner.type.Field;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A query whose result is kept.
 *
 * @param lagSeconds the target lag, to the millisecond; none for DOWNSTREAM
 * @param warehouse the name of the warehouse that runs its refreshes
 * @param fullReason why every refresh recomputes, if it does
 * @param text the whole CREATE statement
 */
public record DynamicTableDefinition(
        StoredQuery query,
        List<Field> fields,
        @Nullable Double lagSeconds,
        String warehouse,
        RefreshMode mode,
        @Nullable String fullReason,
        List<String> clusterBy,
        Retention retention,
        StoredOptions options,
        String text)
        implements Definition.Stored {
    /** The values of the SCHEDULER option. */
    public enum Scheduling {
        ENABLE,
        DISABLE
    }

    @Override
    public ObjectKind kind() {
        return options.has(OptionKey.MATERIALIZED) ? ObjectKind.MATERIALIZED_VIEW : ObjectKind.DYNAMIC_TABLE;
    }

    @Override
    public boolean secure() {
        return options.get(OptionKey.SECURE).orElse(false);
    }

    public DynamicTableDefinition with(List<Field> newFields, List<String> newClusterBy, StoredOptions newOptions) {
        return new DynamicTableDefinition(
                query, newFields, lagSeconds, warehouse, mode, fullReason, newClusterBy, retention, newOptions, text);
    }

    @Override
    public DynamicTableDefinition withOptions(StoredOptions changed) {
        return with(fields, clusterBy, changed);
    }

    @Override
    public DynamicTableDefinition withQueries(UnaryOperator<StoredQuery> change) {
        return new DynamicTableDefinition(
                change.apply(query),
                fields,
                lagSeconds,
                warehouse,
                mode,
                fullReason,
                clusterBy,
                retention,
                options,
                text);
    }

    @Override
    public int lastFieldId() {
        // The option remembers the ids of columns that are gone, and may be lower than those of columns added since.
        return fields.stream()
                .mapToInt(Field::id)
                .reduce(options.get(OptionKey.LAST_FIELD_ID).orElse(0), Math::max);
    }

    public DynamicTableDefinition withFullReason(@Nullable String reason) {
        return new DynamicTableDefinition(
                query, fields, lagSeconds, warehouse, mode, reason, clusterBy, retention, options, text);
    }

    /** The target lag; none for DOWNSTREAM. */
    public Optional<Duration> lag() {
        return Optional.ofNullable(lagSeconds).map(seconds -> Duration.ofMillis(Math.round(seconds * 1000)));
    }

    /** The name of the warehouse for first loads and reinitializations, if it is not the usual one. */
    public Optional<String> initializationWarehouse() {
        return options.get(OptionKey.INITIALIZATION_WAREHOUSE);
    }

    /** The condition, over its own columns, for the rows that refreshes leave alone. */
    public Optional<String> frozenWhere() {
        return options.get(OptionKey.FROZEN_WHERE);
    }

    /** False under SCHEDULER = DISABLE, where it has no lag and only its own REFRESH moves it. */
    public boolean isScheduled() {
        return scheduling() != Scheduling.DISABLE;
    }

    /** Null if SCHEDULER has never been set. */
    public @Nullable Scheduling scheduling() {
        return options.get(OptionKey.SCHEDULER).orElse(null);
    }

    public boolean refreshesOnQuery() {
        return options.get(OptionKey.REFRESH_ON_QUERY).orElse(false);
    }
}

package dev.firn.planner.catalog;

import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A query whose result is kept.
 *
 * @param lagSeconds the target lag; none for DOWNSTREAM
 * @param warehouse the name of the warehouse that runs its refreshes
 * @param fullReason why every refresh recomputes, if it does
 * @param text the whole CREATE statement
 */
public record DynamicTableDefinition(
        StoredQuery query,
        List<Field> fields,
        @Nullable Long lagSeconds,
        String warehouse,
        RefreshMode mode,
        @Nullable String fullReason,
        List<String> clusterBy,
        Retention retention,
        Map<String, String> options,
        String text)
        implements Definition.Stored {
    @Override
    public ObjectKind kind() {
        return options.containsKey(MATERIALIZED) ? ObjectKind.MATERIALIZED_VIEW : ObjectKind.DYNAMIC_TABLE;
    }

    @Override
    public boolean secure() {
        return Boolean.parseBoolean(options.get(SECURE));
    }

    /** The option that makes it a materialized view, which has no warehouse. */
    public static final String MATERIALIZED = "MATERIALIZED";

    public static final String SECURE = "SECURE";

    public static final String REFRESH_ON_QUERY = "REFRESH_ON_QUERY";
    public static final String INITIALIZATION_WAREHOUSE = "INITIALIZATION_WAREHOUSE";
    public static final String SCHEDULER = "SCHEDULER";
    public static final String CLONE = "CLONE";
    public static final String LAST_FIELD_ID = "LAST_FIELD_ID";
    public static final String FROZEN_WHERE = "FROZEN WHERE";

    public DynamicTableDefinition with(
            List<Field> newFields, List<String> newClusterBy, Map<String, String> newOptions) {
        return new DynamicTableDefinition(
                query, newFields, lagSeconds, warehouse, mode, fullReason, newClusterBy, retention, newOptions, text);
    }

    @Override
    public DynamicTableDefinition withOptions(Map<String, String> changed) {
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

    /** The greatest field id that it has ever used. */
    public int lastFieldId() {
        return Integer.parseInt(options.getOrDefault(LAST_FIELD_ID, Integer.toString(fields.size())));
    }

    public DynamicTableDefinition withFullReason(@Nullable String reason) {
        return new DynamicTableDefinition(
                query, fields, lagSeconds, warehouse, mode, reason, clusterBy, retention, options, text);
    }

    /** The name of the warehouse for first loads and reinitializations, if it is not the usual one. */
    public Optional<String> initializationWarehouse() {
        return Optional.ofNullable(options.get(INITIALIZATION_WAREHOUSE));
    }

    /** The condition, over its own columns, for the rows that refreshes leave alone. */
    public Optional<String> frozenWhere() {
        return Optional.ofNullable(options.get(FROZEN_WHERE));
    }

    /** False under SCHEDULER = DISABLE, where it has no lag and only its own REFRESH moves it. */
    public boolean isScheduled() {
        return !"DISABLE".equals(options.get(SCHEDULER));
    }

    public boolean refreshesOnQuery() {
        return Boolean.parseBoolean(options.get(REFRESH_ON_QUERY));
    }
}

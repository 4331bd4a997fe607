package dev.firn.planner.catalog;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a catalog object is. Option maps have upper-case keys and hold only what was set. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Definition.Account.class, name = "account"),
    @JsonSubTypes.Type(value = Definition.User.class, name = "user"),
    @JsonSubTypes.Type(value = Definition.Role.class, name = "role"),
    @JsonSubTypes.Type(value = Definition.Share.class, name = "share"),
    @JsonSubTypes.Type(value = Definition.Database.class, name = "database"),
    @JsonSubTypes.Type(value = Definition.Schema.class, name = "schema"),
    @JsonSubTypes.Type(value = Definition.Warehouse.class, name = "warehouse"),
    @JsonSubTypes.Type(value = Definition.Table.class, name = "table"),
    @JsonSubTypes.Type(value = Definition.View.class, name = "view"),
    @JsonSubTypes.Type(value = Definition.DynamicTable.class, name = "dynamic-table"),
    @JsonSubTypes.Type(value = Definition.Stream.class, name = "stream"),
    @JsonSubTypes.Type(value = Definition.Procedure.class, name = "procedure"),
    @JsonSubTypes.Type(value = Definition.Task.class, name = "task"),
    @JsonSubTypes.Type(value = Definition.Integration.class, name = "integration"),
    @JsonSubTypes.Type(value = Definition.Stage.class, name = "stage"),
    @JsonSubTypes.Type(value = Definition.FileFormat.class, name = "file-format"),
    @JsonSubTypes.Type(value = Definition.Sequence.class, name = "sequence"),
    @JsonSubTypes.Type(value = Definition.SqlFunction.class, name = "function")
})
public sealed interface Definition {
    ObjectKind kind();

    /** Whether only its owner may read its text. */
    default boolean secure() {
        return false;
    }

    /** The definition with each of its stored texts changed. */
    default Definition withQueries(UnaryOperator<StoredQuery> change) {
        return this;
    }

    record Account() implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.ACCOUNT;
        }
    }

    record User(@Nullable String passwordHash, Map<String, String> options) implements Definition {
        public static final String DISABLED = "DISABLED";
        public static final String DEFAULT_WAREHOUSE = "DEFAULT_WAREHOUSE";
        public static final String DEFAULT_NAMESPACE = "DEFAULT_NAMESPACE";

        public boolean disabled() {
            return Boolean.parseBoolean(options.get(DISABLED));
        }

        /** Without the hash, which no log may hold. */
        @Override
        public String toString() {
            return "User" + options;
        }

        @Override
        public ObjectKind kind() {
            return ObjectKind.USER;
        }
    }

    record Role() implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.ROLE;
        }
    }

    /** The ids of the accounts that it is offered to. */
    record Share(List<String> accounts) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.SHARE;
        }
    }

    record Database(Map<String, String> options) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.DATABASE;
        }
    }

    record Schema(Map<String, String> options) implements Definition {
        /** The option under which the schema's owner, and not each object's, makes the grants inside it. */
        public static final String MANAGED_ACCESS = "MANAGED ACCESS";

        public boolean managesAccess() {
            return options.containsKey(MANAGED_ACCESS);
        }

        @Override
        public ObjectKind kind() {
            return ObjectKind.SCHEMA;
        }
    }

    /** The size counts doublings from X-Small, which is 0. */
    record Warehouse(int size, Map<String, String> options) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.WAREHOUSE;
        }
    }

    /** An object with rows of its own. */
    sealed interface Stored extends Definition {
        List<Field> fields();

        /** The text of each CLUSTER BY expression. */
        List<String> clusterBy();

        Retention retention();

        Map<String, String> options();

        Stored withOptions(Map<String, String> changed);
    }

    /** DATA_RETENTION_TIME_IN_DAYS and MAX_DATA_EXTENSION_TIME_IN_DAYS. */
    record Retention(int days, int maxExtensionDays) {
        public static final Retention DEFAULT = new Retention(1, 14);
        public static final String DAYS = "DATA_RETENTION_TIME_IN_DAYS";
        public static final String EXTENSION = "MAX_DATA_EXTENSION_TIME_IN_DAYS";

        /** That of a schema or database, which a new table in it gets. */
        public static Retention inside(Catalog catalog, String container) {
            CatalogObject holder = catalog.byId(container).orElse(null);
            if (holder == null) {
                return DEFAULT;
            }
            Retention above = inside(catalog, holder.parent());
            Map<String, String> own = holder.definition() instanceof Schema schema
                    ? schema.options()
                    : holder.definition() instanceof Database database ? database.options() : Map.of();
            return new Retention(
                    Integer.parseInt(own.getOrDefault(DAYS, Integer.toString(above.days()))),
                    Integer.parseInt(own.getOrDefault(EXTENSION, Integer.toString(above.maxExtensionDays()))));
        }
    }

    /** The last field id is the greatest that the table has ever used. */
    record Table(
            List<Field> fields,
            int lastFieldId,
            List<String> clusterBy,
            Retention retention,
            Map<String, String> options)
            implements Stored {
        @Override
        public ObjectKind kind() {
            return ObjectKind.TABLE;
        }

        @Override
        public Table withOptions(Map<String, String> changed) {
            return new Table(fields, lastFieldId, clusterBy, retention, changed);
        }
    }

    /** The text is the whole CREATE statement. */
    record View(StoredQuery query, List<Field> fields, String text, boolean secure) implements Definition {
        public View withFields(List<Field> changed) {
            return new View(query, changed, text, secure);
        }

        @Override
        public ObjectKind kind() {
            return ObjectKind.VIEW;
        }

        @Override
        public View withQueries(UnaryOperator<StoredQuery> change) {
            return new View(change.apply(query), fields, text, secure);
        }
    }

    enum RefreshMode {
        AUTO,
        ADAPTIVE,
        INCREMENTAL,
        FULL
    }

    /**
     * A query whose result is kept.
     *
     * @param lagSeconds the target lag; none for DOWNSTREAM
     * @param warehouse the name of the warehouse that runs its refreshes
     * @param fullReason why every refresh recomputes, if it does
     * @param text the whole CREATE statement
     */
    record DynamicTable(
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
            implements Stored {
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

        public DynamicTable with(List<Field> newFields, List<String> newClusterBy, Map<String, String> newOptions) {
            return new DynamicTable(
                    query,
                    newFields,
                    lagSeconds,
                    warehouse,
                    mode,
                    fullReason,
                    newClusterBy,
                    retention,
                    newOptions,
                    text);
        }

        @Override
        public DynamicTable withOptions(Map<String, String> changed) {
            return with(fields, clusterBy, changed);
        }

        @Override
        public DynamicTable withQueries(UnaryOperator<StoredQuery> change) {
            return new DynamicTable(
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

        public DynamicTable withFullReason(@Nullable String reason) {
            return new DynamicTable(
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

    /**
     * The changes of a table, a view or a dynamic table that have not been consumed.
     *
     * @param source its id
     * @param tables the ids of the stored tables that it reads, in the order of an offset's versions
     */
    record Stream(String source, List<String> tables, boolean appendOnly, boolean showsInitialRows, StreamOffset offset)
            implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.STREAM;
        }

        public Stream at(StreamOffset moved) {
            return new Stream(source, tables, appendOnly, showsInitialRows, moved);
        }
    }

    /**
     * A task or an alert. See {@link TaskSettings} for its options.
     *
     * @param body the text of its statement
     * @param condition a task's WHEN, or the statement whose rows set an alert off
     * @param after the ids of its predecessors, which may be gone
     */
    record Task(
            boolean alert,
            String body,
            @Nullable String condition,
            List<String> after,
            Map<String, String> options,
            State state)
            implements Definition {
        /**
         * Whether it runs by itself.
         *
         * @param since when it was last resumed, which is where an interval counts from
         * @param reason why it is suspended, unless it has never run
         */
        public record State(
                boolean started,
                long resumptions,
                long since,
                @Nullable Long suspendedAt,
                @Nullable String reason) {
            public static final State NEW = new State(false, 0, 0, null, null);
        }

        @Override
        public ObjectKind kind() {
            return alert ? ObjectKind.ALERT : ObjectKind.TASK;
        }

        public Task doing(String newBody, @Nullable String newCondition) {
            return new Task(alert, newBody, newCondition, after, options, state);
        }

        public Task with(List<String> newAfter, Map<String, String> newOptions) {
            return new Task(alert, body, condition, newAfter, newOptions, state);
        }

        public Task resumed(long now) {
            return state.started()
                    ? this
                    : in(new State(true, state.resumptions() + 1, now, state.suspendedAt(), null));
        }

        public Task suspended(long now, String reason) {
            return state.started() ? in(new State(false, state.resumptions(), state.since(), now, reason)) : this;
        }

        private Task in(State changed) {
            return new Task(alert, body, condition, after, options, changed);
        }
    }

    /** A webhook. Its template has a mark where the message goes. */
    record Integration(
            boolean enabled, String url, @Nullable String template, Map<String, String> headers) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.INTEGRATION;
        }
    }

    /** An internal stage has no URL. */
    record Stage(@Nullable String url, Map<String, List<String>> format, Map<String, List<String>> copyOptions)
            implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.STAGE;
        }
    }

    record FileFormat(Map<String, List<String>> options) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.FILE_FORMAT;
        }
    }

    record Sequence(long start, long increment) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.SEQUENCE;
        }
    }

    /** All the functions, or all the procedures, of one name. */
    sealed interface Routine extends Definition {
        /** How a procedure is called. A strict one gives NULL for a NULL argument, without running. */
        enum Trait {
            CALLERS_RIGHTS,
            SECURE,
            STRICT,
            NOT_NULL
        }

        List<SqlFunction.Overload> overloads();

        /** So is a procedure that runs with its owner's rights. */
        @Override
        default boolean secure() {
            return overloads().stream()
                    .anyMatch(overload -> overload.has(Trait.SECURE)
                            || (kind() == ObjectKind.PROCEDURE && !overload.has(Trait.CALLERS_RIGHTS)));
        }
    }

    /** Each overload's body is a block. */
    record Procedure(List<SqlFunction.Overload> overloads) implements Routine {
        @Override
        public ObjectKind kind() {
            return ObjectKind.PROCEDURE;
        }

        @Override
        public Procedure withQueries(UnaryOperator<StoredQuery> change) {
            return new Procedure(Lists.map(overloads, overload -> overload.withBody(change)));
        }
    }

    record SqlFunction(List<Overload> overloads) implements Routine {
        /** A table function has columns and no result type. */
        public record Overload(
                List<Field> parameters,
                @Nullable SqlType result,
                List<Field> columns,
                StoredQuery body,
                List<Trait> traits) {
            public boolean has(Trait trait) {
                return traits.contains(trait);
            }

            Overload withBody(UnaryOperator<StoredQuery> change) {
                return new Overload(parameters, result, columns, change.apply(body), traits);
            }
        }

        @Override
        public ObjectKind kind() {
            return ObjectKind.FUNCTION;
        }

        @Override
        public SqlFunction withQueries(UnaryOperator<StoredQuery> change) {
            return new SqlFunction(Lists.map(overloads, overload -> overload.withBody(change)));
        }
    }
}

package dev.firn.planner.catalog;

import com.google.common.base.Preconditions;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.function.Function;

/**
 * An option that a definition can hold: its name, its type, and how a value is stored as text. The names and the texts
 * are part of the stored format. Where users set an option, it has the name that they write.
 */
public record OptionKey<T>(String name, Function<String, T> decode, Function<T, String> encode) {
    // Databases, schemas and tables
    public static final OptionKey<Boolean> TRANSIENT = marker("TRANSIENT");
    public static final OptionKey<Long> RETENTION_DAYS = number("DATA_RETENTION_TIME_IN_DAYS");
    public static final OptionKey<Long> EXTENSION_DAYS = number("MAX_DATA_EXTENSION_TIME_IN_DAYS");
    /** The schema's owner, and not each object's, makes the grants inside it. */
    public static final OptionKey<Boolean> MANAGED_ACCESS = flag("MANAGED ACCESS");
    /** The id of the share behind an imported database. */
    public static final OptionKey<String> SHARE = text("SHARE");

    public static final OptionKey<List<List<Integer>>> PRIMARY_KEYS = keys("PRIMARY");
    public static final OptionKey<List<List<Integer>>> UNIQUE_KEYS = keys("UNIQUE");
    public static final OptionKey<SearchedFields> SEARCH_OPTIMIZATION = new OptionKey<>(
            "SEARCH_OPTIMIZATION",
            text -> text.equals("*") ? SearchedFields.ALL : new SearchedFields(false, decodeIds(text)),
            searched -> searched.all() ? "*" : encodeIds(searched.ids()));
    /** For a table that UNDROP has restored, the last version of the catalog that lacked it. */
    public static final OptionKey<Long> DROPPED_THROUGH = number("DROPPED_THROUGH");

    /** The tables that it has replaced, and whose versions some consumer may still have. */
    public static final OptionKey<List<Predecessor>> PREDECESSORS = new OptionKey<>(
            "PREDECESSORS",
            text -> Lists.map(
                    List.of(text.split(";")),
                    one -> new Predecessor(one.split(" ", 2)[0], Long.parseLong(one.split(" ", 2)[1]))),
            tables -> Lists.join(";", tables, one -> one.table() + " " + one.lastShared()));

    // Dynamic tables
    /** It is a materialized view, which has no warehouse. */
    public static final OptionKey<Boolean> MATERIALIZED = marker("MATERIALIZED");

    public static final OptionKey<Boolean> SECURE = flag("SECURE");
    public static final OptionKey<Boolean> CLONE = marker("CLONE");
    public static final OptionKey<Boolean> REFRESH_ON_QUERY = flag("REFRESH_ON_QUERY");
    public static final OptionKey<String> INITIALIZATION_WAREHOUSE = text("INITIALIZATION_WAREHOUSE");
    public static final OptionKey<String> FROZEN_WHERE = text("FROZEN WHERE");
    public static final OptionKey<DynamicTableDefinition.Scheduling> SCHEDULER =
            choice("SCHEDULER", DynamicTableDefinition.Scheduling.class);
    public static final OptionKey<Integer> LAST_FIELD_ID =
            new OptionKey<>("LAST_FIELD_ID", Integer::valueOf, String::valueOf);
    public static final OptionKey<PlanStamp> REDEFINED = new OptionKey<>(
            "REDEFINED",
            text -> new PlanStamp(Long.parseLong(text.split(" ", 2)[0]), text.split(" ", 2)[1]),
            stamp -> stamp.at() + " " + stamp.fingerprint());

    // Users
    public static final OptionKey<String> LOGIN_NAME = text("LOGIN_NAME");
    public static final OptionKey<String> DISPLAY_NAME = text("DISPLAY_NAME");
    public static final OptionKey<String> FIRST_NAME = text("FIRST_NAME");
    public static final OptionKey<String> LAST_NAME = text("LAST_NAME");
    public static final OptionKey<String> EMAIL = text("EMAIL");
    public static final OptionKey<Boolean> DISABLED = flag("DISABLED");
    public static final OptionKey<String> DEFAULT_ROLE = text("DEFAULT_ROLE");
    public static final OptionKey<Boolean> DEFAULT_SECONDARY_ROLES = marker("DEFAULT_SECONDARY_ROLES", "ALL");
    /** A name as SQL spells it, in quotes where it needs them. So is the namespace. */
    public static final OptionKey<String> DEFAULT_WAREHOUSE = text("DEFAULT_WAREHOUSE");

    public static final OptionKey<String> DEFAULT_NAMESPACE = text("DEFAULT_NAMESPACE");

    // Warehouses
    public static final OptionKey<Long> AUTO_SUSPEND = number("AUTO_SUSPEND");
    public static final OptionKey<Boolean> AUTO_RESUME = flag("AUTO_RESUME");
    public static final OptionKey<Boolean> INITIALLY_SUSPENDED = flag("INITIALLY_SUSPENDED");
    public static final OptionKey<Long> MIN_CLUSTERS = number("MIN_CLUSTER_COUNT");
    public static final OptionKey<Long> MAX_CLUSTERS = number("MAX_CLUSTER_COUNT");
    public static final OptionKey<WarehouseSettings.ScalingPolicy> SCALING_POLICY =
            choice("SCALING_POLICY", WarehouseSettings.ScalingPolicy.class);
    public static final OptionKey<Long> CONCURRENCY = number("MAX_CONCURRENCY_LEVEL");
    public static final OptionKey<Long> STATEMENT_TIMEOUT = number("STATEMENT_TIMEOUT_IN_SECONDS");
    public static final OptionKey<Long> QUEUED_TIMEOUT = number("STATEMENT_QUEUED_TIMEOUT_IN_SECONDS");

    // Tasks and alerts
    public static final OptionKey<String> WAREHOUSE = text("WAREHOUSE");
    public static final OptionKey<String> SCHEDULE = text("SCHEDULE");
    /** The id of the root task whose graph it finalizes. */
    public static final OptionKey<String> FINALIZE = text("FINALIZE");

    public static final OptionKey<String> CONFIG = text("CONFIG");
    public static final OptionKey<TaskDefinition.Overlap> OVERLAP =
            choice("OVERLAP_POLICY", TaskDefinition.Overlap.class);
    public static final OptionKey<Long> TASK_TIMEOUT = number("USER_TASK_TIMEOUT_MS");
    public static final OptionKey<Long> RETRIES = number("TASK_AUTO_RETRY_ATTEMPTS");
    public static final OptionKey<Long> TRIGGER_INTERVAL = number("USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS");
    public static final OptionKey<Long> TASK_FAILURES = number("SUSPEND_TASK_AFTER_NUM_FAILURES");
    public static final OptionKey<Long> ALERT_FAILURES = number("SUSPEND_ALERT_AFTER_NUM_FAILURES");

    /** The fields that have search optimization: those with the given ids, or all that the table has now or gains later. */
    public record SearchedFields(boolean all, List<Integer> ids) {
        public static final SearchedFields ALL = new SearchedFields(true, List.of());
        public static final SearchedFields NONE = new SearchedFields(false, List.of());
    }

    /** A session parameter that a task sets for its runs. */
    public static OptionKey<String> sessionParameter(String name) {
        return text(name);
    }

    private static OptionKey<String> text(String name) {
        return new OptionKey<>(name, text -> text, text -> text);
    }

    private static OptionKey<Long> number(String name) {
        return new OptionKey<>(name, Long::valueOf, String::valueOf);
    }

    private static OptionKey<Boolean> flag(String name) {
        return new OptionKey<>(name, Boolean::valueOf, String::valueOf);
    }

    private static OptionKey<Boolean> marker(String name) {
        return marker(name, "TRUE");
    }

    /** An option that is stored only while it is true. */
    private static OptionKey<Boolean> marker(String name, String text) {
        return new OptionKey<>(name, stored -> true, value -> {
            Preconditions.checkArgument(value, "%s is removed, not set to false", name);
            return text;
        });
    }

    private static <E extends Enum<E>> OptionKey<E> choice(String name, Class<E> type) {
        return new OptionKey<>(name, text -> Enum.valueOf(type, text), Enum::name);
    }

    /** The field ids of each key, stored as {@code 1,2;3}. */
    private static OptionKey<List<List<Integer>>> keys(String name) {
        return new OptionKey<>(
                name,
                text -> Lists.map(List.of(text.split(";")), OptionKey::decodeIds),
                keys -> Lists.join(";", keys, OptionKey::encodeIds));
    }

    private static List<Integer> decodeIds(String text) {
        return Lists.map(List.of(text.split(",")), Integer::valueOf);
    }

    private static String encodeIds(List<Integer> ids) {
        return Lists.join(",", ids, String::valueOf);
    }
}

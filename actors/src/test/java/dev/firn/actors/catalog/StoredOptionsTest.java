package dev.firn.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.actors.messaging.Cbor;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition.Scheduling;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.OptionKey.SearchedFields;
import dev.firn.planner.catalog.PlanStamp;
import dev.firn.planner.catalog.Predecessor;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.TaskDefinition.Overlap;
import dev.firn.planner.catalog.WarehouseSettings.ScalingPolicy;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The names and texts here are those in released catalogs, so a change to one is a change of the stored format. */
class StoredOptionsTest {
    private final Set<OptionKey<?>> pinned = new HashSet<>();

    @Test
    void everyOptionKeepsItsStoredNameAndText() throws IllegalAccessException {
        pin(OptionKey.TRANSIENT, true, "TRANSIENT", "TRUE");
        pin(OptionKey.RETENTION_DAYS, 3L, "DATA_RETENTION_TIME_IN_DAYS", "3");
        pin(OptionKey.EXTENSION_DAYS, 0L, "MAX_DATA_EXTENSION_TIME_IN_DAYS", "0");
        pin(OptionKey.MANAGED_ACCESS, true, "MANAGED ACCESS", "true");
        pin(OptionKey.SHARE, "a1", "SHARE", "a1");
        pin(OptionKey.PRIMARY_KEYS, List.of(List.of(1)), "PRIMARY", "1");
        pin(OptionKey.UNIQUE_KEYS, List.of(List.of(2, 1), List.of(3)), "UNIQUE", "2,1;3");
        pin(OptionKey.SEARCH_OPTIMIZATION, SearchedFields.ALL, "SEARCH_OPTIMIZATION", "*");
        pin(OptionKey.SEARCH_OPTIMIZATION, new SearchedFields(false, List.of(4, 2)), "SEARCH_OPTIMIZATION", "4,2");
        pin(OptionKey.DROPPED_THROUGH, 17L, "DROPPED_THROUGH", "17");
        pin(
                OptionKey.PREDECESSORS,
                List.of(new Predecessor("a1", 2), new Predecessor("b2", 5)),
                "PREDECESSORS",
                "a1 2;b2 5");
        pin(OptionKey.MATERIALIZED, true, "MATERIALIZED", "TRUE");
        pin(OptionKey.SECURE, false, "SECURE", "false");
        pin(OptionKey.CLONE, true, "CLONE", "TRUE");
        pin(OptionKey.REFRESH_ON_QUERY, true, "REFRESH_ON_QUERY", "true");
        pin(OptionKey.INITIALIZATION_WAREHOUSE, "big", "INITIALIZATION_WAREHOUSE", "big");
        pin(OptionKey.FROZEN_WHERE, "a < 1", "FROZEN WHERE", "a < 1");
        pin(OptionKey.SCHEDULER, Scheduling.ENABLE, "SCHEDULER", "ENABLE");
        pin(OptionKey.SCHEDULER, Scheduling.DISABLE, "SCHEDULER", "DISABLE");
        pin(OptionKey.LAST_FIELD_ID, 9, "LAST_FIELD_ID", "9");
        pin(OptionKey.REDEFINED, new PlanStamp(5, "ab cd"), "REDEFINED", "5 ab cd");
        pin(OptionKey.REDEFINED, new PlanStamp(5, ""), "REDEFINED", "5 ");
        pin(OptionKey.LOGIN_NAME, "ANN", "LOGIN_NAME", "ANN");
        pin(OptionKey.DISPLAY_NAME, "Ann", "DISPLAY_NAME", "Ann");
        pin(OptionKey.FIRST_NAME, "Ann", "FIRST_NAME", "Ann");
        pin(OptionKey.LAST_NAME, "Li", "LAST_NAME", "Li");
        pin(OptionKey.EMAIL, "", "EMAIL", "");
        pin(OptionKey.DISABLED, true, "DISABLED", "true");
        pin(OptionKey.DEFAULT_ROLE, "r", "DEFAULT_ROLE", "r");
        pin(OptionKey.DEFAULT_SECONDARY_ROLES, true, "DEFAULT_SECONDARY_ROLES", "ALL");
        pin(OptionKey.DEFAULT_WAREHOUSE, "W", "DEFAULT_WAREHOUSE", "W");
        pin(OptionKey.DEFAULT_NAMESPACE, "D.S", "DEFAULT_NAMESPACE", "D.S");
        pin(OptionKey.AUTO_SUSPEND, 60L, "AUTO_SUSPEND", "60");
        pin(OptionKey.AUTO_RESUME, false, "AUTO_RESUME", "false");
        pin(OptionKey.INITIALLY_SUSPENDED, true, "INITIALLY_SUSPENDED", "true");
        pin(OptionKey.MIN_CLUSTERS, 1L, "MIN_CLUSTER_COUNT", "1");
        pin(OptionKey.MAX_CLUSTERS, 2L, "MAX_CLUSTER_COUNT", "2");
        pin(OptionKey.SCALING_POLICY, ScalingPolicy.STANDARD, "SCALING_POLICY", "STANDARD");
        pin(OptionKey.SCALING_POLICY, ScalingPolicy.ECONOMY, "SCALING_POLICY", "ECONOMY");
        pin(OptionKey.CONCURRENCY, 8L, "MAX_CONCURRENCY_LEVEL", "8");
        pin(OptionKey.STATEMENT_TIMEOUT, 5L, "STATEMENT_TIMEOUT_IN_SECONDS", "5");
        pin(OptionKey.QUEUED_TIMEOUT, 6L, "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS", "6");
        pin(OptionKey.WAREHOUSE, "W", "WAREHOUSE", "W");
        pin(OptionKey.SCHEDULE, "1 minute", "SCHEDULE", "1 minute");
        pin(OptionKey.FINALIZE, "a1", "FINALIZE", "a1");
        pin(OptionKey.CONFIG, "{}", "CONFIG", "{}");
        pin(OptionKey.OVERLAP, Overlap.NO_OVERLAP, "OVERLAP_POLICY", "NO_OVERLAP");
        pin(OptionKey.OVERLAP, Overlap.ALLOW_CHILD_OVERLAP, "OVERLAP_POLICY", "ALLOW_CHILD_OVERLAP");
        pin(OptionKey.OVERLAP, Overlap.ALLOW_ALL_OVERLAP, "OVERLAP_POLICY", "ALLOW_ALL_OVERLAP");
        pin(OptionKey.TASK_TIMEOUT, 100L, "USER_TASK_TIMEOUT_MS", "100");
        pin(OptionKey.RETRIES, 2L, "TASK_AUTO_RETRY_ATTEMPTS", "2");
        pin(OptionKey.TRIGGER_INTERVAL, 10L, "USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS", "10");
        pin(OptionKey.TASK_FAILURES, 3L, "SUSPEND_TASK_AFTER_NUM_FAILURES", "3");
        pin(OptionKey.ALERT_FAILURES, 4L, "SUSPEND_ALERT_AFTER_NUM_FAILURES", "4");
        pin(OptionKey.sessionParameter("TIMEZONE"), "UTC", "TIMEZONE", "UTC");

        for (java.lang.reflect.Field constant : OptionKey.class.getFields()) {
            assertThat(pinned.contains(constant.get(null)))
                    .as("%s is pinned", constant.getName())
                    .isTrue();
        }
    }

    @Test
    void optionsAreStoredAsOneMapInTheOrderOfTheirNames() {
        StoredOptions options = StoredOptions.NONE
                .with(OptionKey.TRANSIENT, true)
                .with(OptionKey.SHARE, "x")
                .with(OptionKey.RETENTION_DAYS, 2L)
                .without(OptionKey.SHARE);
        assertThat(stored(new Definition.Schema(options)))
                .hasToString(
                        "{\"kind\":\"schema\",\"options\":{\"DATA_RETENTION_TIME_IN_DAYS\":\"2\",\"TRANSIENT\":\"TRUE\"}}");
        assertThat(stored(new Definition.Schema(StoredOptions.NONE)))
                .hasToString("{\"kind\":\"schema\",\"options\":{}}");
    }

    private <T> void pin(OptionKey<T> key, T value, String name, String text) {
        pinned.add(key);
        byte[] released = Cbor.encode(Map.of("kind", "database", "options", Map.of(name, text)));
        assertThat(stored(new Definition.Database(StoredOptions.NONE.with(key, value))))
                .isEqualTo(Cbor.decode(released, JsonNode.class));
        assertThat(((Definition.Database) Cbor.decode(released, Definition.class))
                        .options()
                        .get(key))
                .contains(value);
    }

    private static JsonNode stored(Definition definition) {
        return Cbor.decode(Cbor.encode(definition), JsonNode.class);
    }
}

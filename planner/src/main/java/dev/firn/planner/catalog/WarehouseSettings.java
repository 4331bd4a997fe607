package dev.firn.planner.catalog;

import java.util.List;

/** A warehouse's options, with their defaults. Durations are seconds, where 0 means never. */
public record WarehouseSettings(Definition.Warehouse warehouse) {
    public static final String AUTO_SUSPEND = "AUTO_SUSPEND";
    public static final String AUTO_RESUME = "AUTO_RESUME";
    public static final String INITIALLY_SUSPENDED = "INITIALLY_SUSPENDED";
    public static final String MIN_CLUSTERS = "MIN_CLUSTER_COUNT";
    public static final String MAX_CLUSTERS = "MAX_CLUSTER_COUNT";
    public static final String SCALING_POLICY = "SCALING_POLICY";
    public static final String CONCURRENCY = "MAX_CONCURRENCY_LEVEL";
    public static final String TIMEOUT = "STATEMENT_TIMEOUT_IN_SECONDS";
    public static final String QUEUED_TIMEOUT = "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS";

    private static final int SMALLEST_SLOTS = 4;
    private static final List<String> SIZES = List.of(
            "X-Small",
            "Small",
            "Medium",
            "Large",
            "X-Large",
            "2X-Large",
            "3X-Large",
            "4X-Large",
            "5X-Large",
            "6X-Large");

    public enum ScalingPolicy {
        STANDARD,
        ECONOMY
    }

    public static WarehouseSettings of(CatalogObject warehouse) {
        return new WarehouseSettings((Definition.Warehouse) warehouse.definition());
    }

    /** As SHOW and the histories spell it. */
    public String size() {
        return SIZES.get(warehouse.size());
    }

    /** Of one cluster. */
    public long creditsPerHour() {
        return 1L << warehouse.size();
    }

    /** At least two, since long work never holds every slot. */
    public int slotsPerCluster() {
        return Math.max(2, number(CONCURRENCY, SMALLEST_SLOTS << warehouse.size()));
    }

    public int autoSuspend() {
        return number(AUTO_SUSPEND, 600);
    }

    public boolean autoResume() {
        return Boolean.parseBoolean(warehouse.options().getOrDefault(AUTO_RESUME, "true"));
    }

    public boolean initiallySuspended() {
        return Boolean.parseBoolean(warehouse.options().get(INITIALLY_SUSPENDED));
    }

    public int minClusters() {
        return number(MIN_CLUSTERS, 1);
    }

    public int maxClusters() {
        return number(MAX_CLUSTERS, 1);
    }

    public ScalingPolicy scalingPolicy() {
        return ScalingPolicy.valueOf(warehouse.options().getOrDefault(SCALING_POLICY, "STANDARD"));
    }

    public int timeout() {
        return number(TIMEOUT, 172_800);
    }

    public int queuedTimeout() {
        return number(QUEUED_TIMEOUT, 0);
    }

    private int number(String option, int standard) {
        String value = warehouse.options().get(option);
        return value == null ? standard : Integer.parseInt(value);
    }
}

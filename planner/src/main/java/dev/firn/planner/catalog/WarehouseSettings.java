package dev.firn.planner.catalog;

import java.util.List;

/** A warehouse's options, with their defaults. Durations are seconds, where 0 means never. */
public record WarehouseSettings(Definition.Warehouse warehouse) {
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

    /** The credits that one cluster uses in an hour. */
    public long creditsPerHour() {
        return 1L << warehouse.size();
    }

    /** At least two, because one slot is always kept free of long work. */
    public int slotsPerCluster() {
        return Math.max(2, number(OptionKey.CONCURRENCY, SMALLEST_SLOTS << warehouse.size()));
    }

    public int autoSuspend() {
        return number(OptionKey.AUTO_SUSPEND, 600);
    }

    public boolean autoResume() {
        return warehouse.options().get(OptionKey.AUTO_RESUME).orElse(true);
    }

    public boolean initiallySuspended() {
        return warehouse.options().get(OptionKey.INITIALLY_SUSPENDED).orElse(false);
    }

    public int minClusters() {
        return number(OptionKey.MIN_CLUSTERS, 1);
    }

    public int maxClusters() {
        return number(OptionKey.MAX_CLUSTERS, 1);
    }

    public ScalingPolicy scalingPolicy() {
        return warehouse.options().get(OptionKey.SCALING_POLICY).orElse(ScalingPolicy.STANDARD);
    }

    public int timeout() {
        return number(OptionKey.STATEMENT_TIMEOUT, 172_800);
    }

    public int queuedTimeout() {
        return number(OptionKey.QUEUED_TIMEOUT, 0);
    }

    private int number(OptionKey<Long> key, int standard) {
        return warehouse.options().get(key).map(Math::toIntExact).orElse(standard);
    }
}

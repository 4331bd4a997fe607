package dev.firn.actors.warehouse;

import dev.firn.planner.catalog.WarehouseSettings;

/** How many clusters a running warehouse has. */
final class Scaling {
    /** ECONOMY starts a cluster only for so much work. */
    private static final long WORTH_A_CLUSTER = 6 * Meter.MINUTE;

    private static final long STANDARD_LINGER = 2 * Meter.MINUTE;
    private static final long ECONOMY_LINGER = 5 * Meter.MINUTE;

    private final Slots slots;
    private int clusters;

    /** When the newest cluster last had work that the others had no room for. */
    private long neededAt;

    Scaling(Slots slots) {
        this.slots = slots;
    }

    int clusters() {
        return clusters;
    }

    void stop() {
        clusters = 0;
    }

    /** Grants slots, starting and stopping clusters as the policy says. */
    void serve(WarehouseSettings settings, long now) {
        int each = settings.slotsPerCluster();
        boolean economy = settings.scalingPolicy() == WarehouseSettings.ScalingPolicy.ECONOMY;
        clusters = Math.max(settings.minClusters(), Math.min(clusters, settings.maxClusters()));
        slots.grant(clusters, each);
        while (slots.queued() > 0 && clusters < settings.maxClusters() && (!economy || isWorthACluster(each, now))) {
            clusters++;
            neededAt = now;
            slots.grant(clusters, each);
        }
        if (slots.leases().size() + slots.queued() >= (clusters - 1) * each) {
            neededAt = now;
        } else if (clusters > settings.minClusters()
                && now - neededAt >= (economy ? ECONOMY_LINGER : STANDARD_LINGER)) {
            clusters--;
        }
    }

    private boolean isWorthACluster(int slotsPerCluster, long now) {
        return slots.queuedMicros() / slotsPerCluster >= WORTH_A_CLUSTER
                || now - slots.queuedSince().orElse(now) >= WORTH_A_CLUSTER;
    }
}

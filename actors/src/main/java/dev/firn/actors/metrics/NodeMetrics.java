package dev.firn.actors.metrics;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The measurements of the actors that live on this node, and of its journal. */
public final class NodeMetrics {
    private final Set<TableMetrics> tables = ConcurrentHashMap.newKeySet();
    private final Map<String, WarehouseMetrics> warehouses = new ConcurrentHashMap<>();
    private final LongAdder journalWrites = new LongAdder();
    private final LongAdder journalNanos = new LongAdder();
    private final DamageMetrics damage = new DamageMetrics();

    /** Each actor adds its own when it starts, and removes it when it stops. */
    public Set<TableMetrics> tables() {
        return tables;
    }

    /** By id. */
    public Map<String, WarehouseMetrics> warehouses() {
        return warehouses;
    }

    public DamageMetrics damage() {
        return damage;
    }

    /** Notes how long an actor waited for its events to be synced. */
    public void journalWritten(long nanos) {
        journalWrites.increment();
        journalNanos.add(nanos);
    }

    public long journalWrites() {
        return journalWrites.sum();
    }

    public long journalNanos() {
        return journalNanos.sum();
    }
}

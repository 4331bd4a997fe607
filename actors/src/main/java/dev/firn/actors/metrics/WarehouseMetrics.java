package dev.firn.actors.metrics;

/** One warehouse as it is now, with the credits that it has used since its actor started on this node. */
public record WarehouseMetrics(int clusters, int slots, int running, int queued, double credits) {}

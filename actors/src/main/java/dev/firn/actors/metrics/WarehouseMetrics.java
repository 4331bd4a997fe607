package dev.firn.actors.metrics;

/** One warehouse, since its actor started on this node. */
public final class WarehouseMetrics {
    public record Sample(int clusters, int slots, int running, int queued, double credits) {}

    private final String id;
    private volatile Sample sample = new Sample(0, 0, 0, 0, 0);

    public WarehouseMetrics(String id) {
        this.id = id;
    }

    public String id() {
        return id;
    }

    public void update(Sample latest) {
        sample = latest;
    }

    public Sample sample() {
        return sample;
    }
}

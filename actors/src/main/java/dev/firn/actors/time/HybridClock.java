package dev.firn.actors.time;

import java.util.concurrent.atomic.AtomicLong;

/** A node's clock, moved forward past every stamp that it has seen, so that what follows a write is later than it. */
public final class HybridClock {
    private final Clock clock;
    private final AtomicLong seen = new AtomicLong();

    public HybridClock(Clock clock) {
        this.clock = clock;
    }

    public long now() {
        return Math.max(clock.now(), seen.get());
    }

    /** An instant later than any that this method has returned, or that the clock has seen. */
    public long next() {
        return seen.updateAndGet(latest -> Math.max(latest + 1, clock.now()));
    }

    /** The latest stamp seen. */
    public long latest() {
        return seen.get();
    }

    /** Notes a stamp, and gives it back. */
    public long observe(long stamp) {
        seen.accumulateAndGet(stamp, Math::max);
        return stamp;
    }
}

package dev.firn.actors.metrics;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * What a node has learned of damage since it started.
 *
 * @param reports how often anything has met damage
 * @param damagedObjects those that the scrub's last pass found on any node, or its present one if they are more
 */
public record DamageMetrics(
        LongAdder reports, LongAdder scrubbedBytes, LongAdder scrubPasses, AtomicLong damagedObjects) {
    DamageMetrics() {
        this(new LongAdder(), new LongAdder(), new LongAdder(), new AtomicLong());
    }
}

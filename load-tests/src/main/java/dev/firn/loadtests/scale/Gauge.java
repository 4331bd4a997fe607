package dev.firn.loadtests.scale;

import com.google.common.math.Quantiles;
import java.util.Collections;
import java.util.List;

/** Something that must not grow without end. */
enum Gauge {
    HEAP_MB(8),
    /** What is resident beyond the heap, on Linux. A heap that is touched at the start keeps it from counting twice. */
    NATIVE_MB(32),
    THREADS(10),
    DESCRIPTORS(20),
    /** The files of the table that has the most. */
    FILES(20),
    INBOXES_KB(4096),
    /** What the journal holds beside the histories, which grow until they reach their own limits. */
    JOURNAL_KB(4096),
    /** The descriptions of tables that have been read since the reading before, a restart included. */
    DESCRIBED_KB(256, true),
    /** What merges have read since the reading before. It grows with the logarithm of the tables' sizes. */
    MERGED_MB(8, true),
    RESTART_MS(100, true),
    REFRESH_MS(10, true);

    /** How much it may rise by chance, beside a share of itself. */
    private final long slack;

    /** Whether a single reading says little. */
    private final boolean uneven;

    Gauge(long slack) {
        this(slack, false);
    }

    Gauge(long slack, boolean uneven) {
        this.slack = slack;
        this.uneven = uneven;
    }

    /**
     * Whether the last third of the readings is close to the third before: its greatest within a tenth, or for an uneven
     * gauge its median within a quarter.
     */
    boolean levelsOff(List<Long> readings) {
        int third = readings.size() / 3;
        double before = level(readings.subList(readings.size() - 2 * third, readings.size() - third));
        double last = level(readings.subList(readings.size() - third, readings.size()));
        return last <= before + Math.abs(before) / (uneven ? 4 : 10) + slack;
    }

    private double level(List<Long> readings) {
        return uneven ? Quantiles.median().compute(readings) : Collections.max(readings);
    }
}

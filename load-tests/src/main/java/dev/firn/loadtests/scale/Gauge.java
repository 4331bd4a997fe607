package dev.firn.loadtests.scale;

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
    INBOXES_KB(8192),
    /** What the journal holds beside the histories, which grow until they reach their own limits. */
    JOURNAL_KB(1024),
    /** What housekeeping has read since the reading before. */
    UPKEEP_KB(1024),
    RESTART_MS(250),
    REFRESH_MS(20);

    /** How much it may rise by chance, beside a share of itself. */
    private final long slack;

    Gauge(long slack) {
        this.slack = slack;
    }

    /** Whether the greatest reading of the last third is close to that of the third before. */
    boolean levelsOff(List<Long> readings) {
        int third = readings.size() / 3;
        long before = Collections.max(readings.subList(readings.size() - 2 * third, readings.size() - third));
        long last = Collections.max(readings.subList(readings.size() - third, readings.size()));
        return last <= before + Math.abs(before) / 10 + slack;
    }
}

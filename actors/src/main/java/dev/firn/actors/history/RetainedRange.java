package dev.firn.actors.history;

import dev.firn.planner.plan.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Which of a log's events are still wanted.
 *
 * @param stretches oldest first; a log is trimmed by whole segments
 * @param recent the ids of the latest batches, so that a resent one is recognized
 */
record RetainedRange(List<Segment> stretches, List<String> recent) {
    static final RetainedRange EMPTY = new RetainedRange(List.of(), List.of());
    static final long MAX_BYTES = Math.max(1, Long.getLong("firn.history.log-mb", 128)) << 20;

    private static final int SEGMENTS = 64;
    private static final int REMEMBERED = 256;

    /** What the journal spends on an event, beside its entries. */
    private static final int EVENT_BYTES = 192;

    /** Consecutive batches, from the event after a sequence number on. */
    record Segment(long after, long firstAt, long lastAt, long bytes) {}

    /** The events before this sequence number may go. */
    long start() {
        return stretches.isEmpty() ? 0 : stretches.get(0).after();
    }

    RetainedRange plus(HistoryActor.Batch batch) {
        long bytes = EVENT_BYTES
                + batch.entries().stream().mapToLong(entry -> entry.length).sum();
        Deque<Segment> kept = new ArrayDeque<>(stretches);
        Segment last = kept.peekLast();
        if (last != null
                && last.bytes() < MAX_BYTES / SEGMENTS
                && batch.at() - last.firstAt() < batch.retentionMicros() / SEGMENTS) {
            kept.removeLast();
            kept.add(new Segment(last.after(), last.firstAt(), batch.at(), last.bytes() + bytes));
        } else {
            kept.add(new Segment(batch.after(), batch.at(), batch.at(), bytes));
        }
        long total = kept.stream().mapToLong(Segment::bytes).sum();
        while (total > MAX_BYTES || kept.getFirst().lastAt() < batch.at() - batch.retentionMicros()) {
            total -= kept.removeFirst().bytes();
        }
        List<String> ids = recent.subList(Math.max(0, recent.size() + 1 - REMEMBERED), recent.size());
        return new RetainedRange(List.copyOf(kept), Lists.plus(ids, batch.id()));
    }
}

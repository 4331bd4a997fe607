package dev.firn.persistence.index;

import dev.firn.persistence.executor.Cancellation;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One index, from the first scan that wanted it until it is dropped. {@link KeyIndexes} changes its state. */
final class KeyIndex {
    final Coverage coverage;
    final Cancellation dropped = new Cancellation();
    final AtomicBoolean tending = new AtomicBoolean();
    final AtomicLong rows = new AtomicLong();
    final LongAdder lookups = new LongAdder();
    final LongAdder rowsFound = new LongAdder();
    final LongAdder scans = new LongAdder();

    volatile IndexShape shape;
    volatile IndexStatus.State state = IndexStatus.State.WANTED;
    volatile @Nullable String reason;
    volatile @Nullable IndexEntries entries;
    volatile long bytes;

    /** After a lookup that found too many, about how many it expects for each key. */
    volatile double entriesPerKey;

    volatile long usedAtNanos = System.nanoTime();

    /** Of an index from before this start, until a reader's table has been found to have that version. */
    volatile Standpoint.@Nullable Witness unchecked;

    /** The rows that scans have read for want of it. */
    long scanned;

    KeyIndex(IndexShape shape, Duration grace) {
        this.shape = shape;
        coverage = new Coverage(grace);
    }

    /** The keys of that lookup may have been unusual ones, so it expects fewer each time. */
    synchronized double expectedEntries(int keys) {
        entriesPerKey = entriesPerKey * 0.9;
        return entriesPerKey * keys;
    }

    boolean is(IndexStatus.State other) {
        return state == other;
    }

    IndexStatus status() {
        return new IndexStatus(
                shape.table(),
                shape.part(),
                shape.keyText(),
                shape.names(),
                state,
                reason,
                rows.get(),
                bytes,
                lookups.sum(),
                rowsFound.sum(),
                scans.sum());
    }
}

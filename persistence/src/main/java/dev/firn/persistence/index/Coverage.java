package dev.firn.persistence.index;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which rows an index has, for which readers. A position's row never changes, so an entry is never wrong: it can only be
 * of a row that has since been removed, which its reader can tell. What matters is that no entry is missing.
 */
final class Coverage {
    /** Every row below the position that was live after that commit has an entry. */
    record Mark(long sequence, long position, long nanos) {}

    /** The entry of a row that a reader found removed. */
    @SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
    private record Dead(byte[] key, Standpoint seenFrom, long nanos) {}

    private static final int MOST_DEAD = 32_768;
    private static final int PURGED_TOGETHER = 256;

    private final long graceNanos;
    private final Deque<Mark> marks = new ArrayDeque<>();
    private final Map<Long, Dead> dead = new LinkedHashMap<>();

    /** A reader from before this commit may need entries that have been purged. */
    private long purgedAt;

    private long provenBy;
    private Standpoint.@Nullable Witness witness;

    Coverage(Duration grace) {
        graceNanos = grace.toNanos();
    }

    /** The position below which it has all rows that are live for a reader; 0 if none. */
    synchronized long reach(Standpoint reader) {
        for (Iterator<Mark> newest = marks.descendingIterator(); newest.hasNext() && reader.sequence() >= purgedAt; ) {
            Mark mark = newest.next();
            if (mark.sequence <= reader.sequence()) {
                return mark.position;
            }
        }
        return 0;
    }

    synchronized Mark last() {
        return marks.isEmpty() ? new Mark(0, 0, 0) : marks.getLast();
    }

    synchronized void filledFrom(Standpoint state) {
        long now = System.nanoTime();
        marks.add(new Mark(state.sequence(), state.nextPosition(), now));
        while (marks.size() > 2 && now - Objects.requireNonNull(Iterables.get(marks, 1)).nanos > graceNanos) {
            marks.remove();
        }
        provenBy = Math.max(provenBy, state.provenBy());
        seenFrom(state);
    }

    synchronized void seenFrom(Standpoint state) {
        if (state.committed()
                && (witness == null || witness.version() < state.latest().version())) {
            witness = state.latest();
        }
    }

    synchronized void foundDead(long position, byte[] key, int length, Standpoint reader) {
        if (reader.committed() && dead.size() < MOST_DEAD) {
            dead.computeIfAbsent(position, absent -> new Dead(Arrays.copyOf(key, length), reader, System.nanoTime()));
        }
    }

    synchronized boolean isPurgeDue() {
        return dead.size() >= (graceNanos == 0 ? 1 : PURGED_TOGETHER)
                && isRipe(dead.values().iterator().next());
    }

    private boolean isRipe(Dead entry) {
        return System.nanoTime() - entry.nanos >= graceNanos;
    }

    /** The keys that may be deleted now. Readers that could need them are turned away from here on. */
    synchronized List<byte[]> purge() {
        List<byte[]> keys = new ArrayList<>();
        for (Iterator<Dead> oldest = dead.values().iterator(); oldest.hasNext(); oldest.remove()) {
            Dead entry = oldest.next();
            if (!isRipe(entry)) {
                break;
            }
            keys.add(entry.key);
            purgedAt = Math.max(purgedAt, entry.seenFrom.sequence());
            provenBy = Math.max(provenBy, entry.seenFrom.provenBy());
        }
        return keys;
    }

    /** What a later start needs to trust the entries. */
    record Proof(long sequence, long position, Standpoint.Witness witness) {}

    /** Nothing if no version that it has seen vouches for all that was done to the entries. */
    synchronized Optional<Proof> proof() {
        return Optional.ofNullable(witness)
                .filter(seen -> seen.version() >= provenBy)
                .map(seen -> new Proof(Math.max(purgedAt, last().sequence), last().position, seen));
    }

    synchronized void restore(Proof proof) {
        marks.add(new Mark(proof.sequence, proof.position, System.nanoTime()));
        witness = proof.witness;
        provenBy = proof.witness.version();
    }
}

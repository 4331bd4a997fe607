package dev.firn.persistence.inbox;

import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.PendingChanges;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One consumer's change batches. Calls take effect in order on the inboxes' one thread, so a read finds every batch that
 * was added before it, and only a read waits.
 */
public final class Inbox implements PendingChanges, AutoCloseable {
    private final Inboxes owner;
    private final Path folder;
    private final Deque<Segment> segments = new ArrayDeque<>();
    private Map<String, Long> consumed = Map.of();
    private final Map<String, Long> arrived = new HashMap<>();
    private long segmentsMade;
    private volatile long depth;

    /** The batches that are on their way to the thread or were stored, less those known to be gone. */
    private final AtomicLong mayHold = new AtomicLong();

    Inbox(Inboxes owner, Path folder) {
        this.owner = owner;
        this.folder = folder;
    }

    /** Keeps the batch, unless it has no rows, has been applied already, or the inbox is full. */
    public void add(ChangeBatch batch) {
        owner.offer(this, Segment.size(batch), () -> append(batch));
    }

    /** Drops the batches up to these versions, and all batches of tables that are not listed. */
    public void release(Map<String, Long> versions) {
        owner.later(this, () -> {
            consumed = versions;
            arrived.keySet().retainAll(versions.keySet());
            measure();
            segments.forEach(segment -> segment.release(versions));
            for (Segment segment : List.copyOf(segments)) {
                if (segment.allApplied() && isFull(segment)) {
                    remove(segment);
                }
            }
        });
    }

    @Override
    public List<ChangeBatch> between(String table, long after, long upTo) {
        if (mayHold.get() == 0) {
            return List.of();
        }
        return owner.read(this, () -> {
            Map<Long, ChangeBatch> byVersion = new TreeMap<>();
            segments.forEach(
                    segment -> segment.read(table, after, upTo, batch -> byVersion.put(batch.version(), batch)));
            return List.copyOf(byVersion.values());
        });
    }

    /** How many of its inputs' commits have arrived and wait to be applied, as of a moment ago. */
    public long depth() {
        return depth;
    }

    private void measure() {
        depth = arrived.entrySet().stream()
                .mapToLong(input ->
                        Math.max(0, input.getValue() - consumed.getOrDefault(input.getKey(), input.getValue())))
                .sum();
    }

    /** Discards the inbox. */
    @Override
    public void close() {
        owner.later(this, this::discard);
    }

    void offered() {
        mayHold.incrementAndGet();
    }

    private void append(ChangeBatch batch) {
        long size = Segment.size(batch);
        arrived.merge(batch.table(), batch.version(), Math::max);
        measure();
        long held = segments.stream().mapToLong(Segment::bytes).sum();
        if (batch.commit() == null
                || batch.version() <= consumed.getOrDefault(batch.table(), 0L)
                || !owner.admit(this, held, size)) {
            mayHold.decrementAndGet();
            return;
        }
        if (segments.isEmpty()
                || isFull(segments.getLast())
                || !segments.getLast().takes(batch)) {
            closeQueues();
            segments.add(new Segment(folder.resolve(Long.toString(++segmentsMade)), batch));
        }
        segments.getLast().append(batch);
        owner.account(size);
    }

    private boolean isFull(Segment segment) {
        return segment.isFull(owner.limits().segmentBytes());
    }

    private void remove(Segment segment) {
        segments.remove(segment);
        owner.account(-segment.bytes());
        mayHold.addAndGet(-segment.batches());
        segment.delete();
    }

    boolean hasOpenQueue() {
        return segments.stream().anyMatch(Segment::isOpen);
    }

    /** Closes the queues, and deletes those with nothing left to read. */
    void closeQueues() {
        for (Segment segment : List.copyOf(segments)) {
            if (segment.allApplied()) {
                remove(segment);
            } else {
                segment.close();
            }
        }
    }

    void discard() {
        List.copyOf(segments).forEach(this::remove);
        Inboxes.deleteFolder(folder);
    }
}

package dev.firn.actors.history;

import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Event;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.protocol.AppendHistory;
import dev.firn.actors.protocol.Done;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The actor of one history. Its events are the history's batches of entries, and are trimmed by age and by size. */
public final class HistoryActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<>(
            RetainedRange.class,
            id -> RetainedRange.EMPTY,
            (range, event) -> range.plus((Batch) event),
            Map.of("batch/1", Batch.class),
            Integer.MAX_VALUE,
            HistoryActor::new,
            self -> () -> new Dispatch<AppendHistory>().refuse(AppendHistory.class));

    private static final Logger LOG = LoggerFactory.getLogger(HistoryActor.class);

    /**
     * Entries that one node sent together.
     *
     * @param after the sequence number of the event before it, or of an earlier one
     */
    record Batch(String id, long after, long at, int format, long retentionMicros, List<byte[]> entries)
            implements Event {}

    private final Entity<RetainedRange> self;
    private long trimmedTo;

    private HistoryActor(Entity<RetainedRange> self) {
        this.self = self;
    }

    @Override
    public Dispatch<AppendHistory> dispatch() {
        return new Dispatch<AppendHistory>().on(AppendHistory.class, this::append);
    }

    private void append(AppendHistory append) {
        if (!self.state().recent().contains(append.id())) {
            self.record(new Batch(
                    append.id(),
                    self.sequence(),
                    self.now(),
                    append.format(),
                    append.retentionMicros(),
                    append.entries()));
        }
        self.reply(append, new Done());
        trim();
    }

    private void trim() {
        long start = self.state().start();
        if (start > trimmedTo) {
            trimmedTo = start;
            int spare = Math.toIntExact(self.sequence() - start);
            self.work(
                    Workers.Pool.UPKEEP,
                    () -> Await.answer(self.services()
                            .journal()
                            .trim(self.address().toString(), spare)
                            .thenApply(synced -> start)),
                    done -> {},
                    problem -> LOG.warn("Cannot trim {}: {}", self.address(), problem.text()));
        }
    }
}

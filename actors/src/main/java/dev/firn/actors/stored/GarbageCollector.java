package dev.firn.actors.stored;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.protocol.Done;
import dev.firn.persistence.version.Pin;
import dev.firn.planner.time.Ticks;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the files and commits that checkpoints have let go of, as soon as no reader can need them. */
final class GarbageCollector {
    private static final Logger LOG = LoggerFactory.getLogger(GarbageCollector.class);
    private static final long RETRY_TIME = 10 * Ticks.SECOND;

    private final Entity<?> self;
    private final Supplier<TableFiles> files;
    private final Supplier<Pin> pinned;
    private final long notBefore;
    private boolean running;

    /** Nothing is deleted before the given instant. */
    GarbageCollector(Entity<?> self, Supplier<TableFiles> files, Supplier<Pin> pinned, long notBefore) {
        this.self = self;
        this.files = files;
        this.pinned = pinned;
        this.notBefore = notBefore;
    }

    /** Collects what it can now, and the rest later. What a crash or a failure leaves behind, the daily sweep finds. */
    void collect() {
        TableFiles table = files.get();
        long latest = table.version().pin().checkpoint();
        if (running || table.collected() == latest) {
            return;
        }
        long upTo = Math.min(latest, pinned.get().checkpoint());
        if (self.now() < notBefore || upTo <= table.collected()) {
            self.alarm("collect", Math.max(notBefore, self.now() + RETRY_TIME), this::collect);
            return;
        }
        running = true;
        self.record(new TableFiles.Collecting(table.horizon(), upTo, table.sweptBefore()));
        self.work(
                Workers.Pool.UPKEEP,
                () -> {
                    self.services().storage().collect(table.version(), table.collected(), upTo);
                    return new Done();
                },
                done -> ended(),
                problem -> {
                    LOG.warn("Cannot delete the old files of {}: {}", self.address(), problem.text());
                    ended();
                });
    }

    private void ended() {
        running = false;
        collect();
    }
}

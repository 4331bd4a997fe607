package dev.firn.actors.stored;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Services;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StreamOffset;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the files that no reader, consumer or retention period needs any more, and those of abandoned writes. */
final class FileCollector {
    private static final Logger LOG = LoggerFactory.getLogger(FileCollector.class);
    private static final long MINUTE = 60 * Ticks.SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    /** How long a write attempt may take before its files are swept and its commit refused. */
    private static final long ATTEMPT_TIME = DAY;

    private final Entity<?> self;
    private final Supplier<TableFiles> files;
    private final Subscriptions subscriptions;
    private final LongSupplier oldestHeld;
    private final BooleanSupplier hasUnlistedEdits;
    /** No collection starts before this instant, so that the readers of an earlier run can renew their holds. */
    private long notBefore;

    private long due = Long.MAX_VALUE;
    private boolean running;

    FileCollector(
            Entity<?> self,
            Supplier<TableFiles> files,
            Subscriptions subscriptions,
            LongSupplier oldestHeld,
            BooleanSupplier hasUnlistedEdits) {
        this.self = self;
        this.files = files;
        this.subscriptions = subscriptions;
        this.oldestHeld = oldestHeld;
        this.hasUnlistedEdits = hasUnlistedEdits;
        notBefore = self.services().mayHaveUnknownReaders() ? self.now() + ReadHolds.TIME : 0;
        plan(self.now() + MINUTE);
    }

    /** Collects soon, and no more than once a minute. */
    void suggest() {
        plan(self.now());
    }

    private void plan(long instant) {
        long at = Math.max(instant, notBefore);
        if (at < due && !running) {
            due = at;
            self.alarm("collect", at, this::begin);
        }
    }

    private void begin() {
        running = true;
        Set<String> known = Set.copyOf(subscriptions.consumers());
        self.work(
                Workers.Pool.UPKEEP,
                () -> self.services().catalog().current(),
                state -> findHorizon(consumer ->
                        !known.contains(consumer) || state.find(consumer).isPresent()),
                this::failed);
    }

    private void findHorizon(Predicate<String> exists) {
        Retention retention = self.definition(Definition.Stored.class)
                .map(Definition.Stored::retention)
                .orElse(Retention.DEFAULT);
        long now = self.now();
        subscriptions.recordProgress(exists, now - Math.max(retention.days(), retention.maxExtensionDays()) * DAY);
        Version version = files.get().version();
        long keepVersion = oldestNeeded();
        // Even without retention, a refresh may ask for a timestamp that is a little in the past.
        long keepStamp = now - Math.max(retention.days() * DAY, MINUTE);
        self.work(
                Workers.Pool.UPKEEP,
                () -> horizon(version, keepVersion, keepStamp, now - retention.maxExtensionDays() * DAY),
                this::collect,
                this::failed);
    }

    /** On a worker. Streams hold the horizon back, but no further than the instant at which they go stale. */
    private Optional<Checkpoint> horizon(Version version, long keepVersion, long keepStamp, long staleBefore) {
        Services services = self.services();
        long unconsumed = oldestUnreadByStreams();
        if (unconsumed >= keepVersion) {
            return services.storage().horizon(version, keepVersion, keepStamp);
        }
        return Stream.of(
                        services.storage().horizon(version, unconsumed, keepStamp),
                        services.storage().horizon(version, keepVersion, Math.min(keepStamp, staleBefore)))
                .flatMap(Optional::stream)
                .max(Comparator.comparingLong(Checkpoint::sequence));
    }

    /** On a worker. The catalog names the streams, and each knows its offset, so the table stores no hold for them. */
    private long oldestUnreadByStreams() {
        long oldest = Long.MAX_VALUE;
        for (CatalogObject object :
                self.services().catalog().current().catalog().objects(ObjectKind.STREAM)) {
            if (object.definition() instanceof Definition.Stream stream
                    && stream.tables().contains(self.id())) {
                Offset moved = self.services()
                        .messenger()
                        .call(
                                Address.table(object.id()),
                                replyTo -> new TableMessage.ReadOffset(Offset.STREAM, replyTo));
                StreamOffset offset = stream.offset().orLater(moved.value());
                oldest = Math.min(oldest, offset.versions().get(stream.tables().indexOf(self.id())));
            }
        }
        return oldest;
    }

    private void collect(Optional<Checkpoint> found) {
        TableFiles before = files.get();
        Checkpoint old = before.horizon();
        Checkpoint horizon = found.filter(checkpoint -> checkpoint.version() <= oldestNeeded())
                .filter(checkpoint -> old == null || checkpoint.sequence() >= old.sequence())
                .orElse(old);
        long sweepBefore = Math.max(before.sweptBefore(), self.now() - ATTEMPT_TIME);
        if (hasUnlistedEdits.getAsBoolean()) {
            end(MINUTE);
        } else if (Objects.equals(horizon, old) && sweepBefore < before.sweptBefore() + DAY) {
            end(HOUR);
        } else {
            self.record(new TableFiles.Collecting(horizon, sweepBefore));
            self.work(
                    Workers.Pool.UPKEEP,
                    () -> {
                        self.services().storage().collect(before.version(), horizon, sweepBefore);
                        return HOUR;
                    },
                    this::end,
                    this::failed);
        }
    }

    private long oldestNeeded() {
        return Math.min(oldestHeld.getAsLong(), subscriptions.oldest().orElse(Long.MAX_VALUE));
    }

    private void failed(Problem problem) {
        LOG.warn("Cannot collect the files of {}: {}", self.address(), problem.text());
        end(HOUR);
    }

    private void end(long pause) {
        running = false;
        due = Long.MAX_VALUE;
        notBefore = self.now() + MINUTE;
        plan(self.now() + pause);
    }
}

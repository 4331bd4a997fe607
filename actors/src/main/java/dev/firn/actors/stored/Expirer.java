package dev.firn.actors.stored;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.persistence.version.Pin;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StreamOffset;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a table's horizon past the versions that nothing needs any more, and daily sweeps up the files of abandoned writes. */
final class Expirer {
    private static final Logger LOG = LoggerFactory.getLogger(Expirer.class);
    private static final long MINUTE = 60 * Ticks.SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    /** How long a write attempt may take before its files are swept and its commit refused. */
    private static final long ATTEMPT_TIME = DAY;

    private final Entity<?> self;
    private final Supplier<TableFiles> files;
    private final Supplier<Pin> pinned;
    private final BooleanSupplier hasUnlistedEdits;
    private final Runnable horizonMoved;
    private final Subscriptions subscriptions;
    private long notBefore;
    private long due = Long.MAX_VALUE;

    /** The checkpoint that a run reads, while there is one. */
    private Pin reading = Pin.NOTHING;

    /** Nothing expires before the given instant. */
    Expirer(
            Entity<?> self,
            Supplier<TableFiles> files,
            Subscriptions subscriptions,
            Supplier<Pin> pinned,
            BooleanSupplier hasUnlistedEdits,
            Runnable horizonMoved,
            long notBefore) {
        this.self = self;
        this.files = files;
        this.pinned = pinned;
        this.hasUnlistedEdits = hasUnlistedEdits;
        this.horizonMoved = horizonMoved;
        this.subscriptions = subscriptions;
        this.notBefore = notBefore;
        plan(self.now() + MINUTE);
    }

    Pin pinned() {
        return reading;
    }

    /** Runs soon, and no more than once a minute. */
    void suggest() {
        plan(self.now());
    }

    private void plan(long instant) {
        long at = Math.max(instant, notBefore);
        if (at < due && reading.equals(Pin.NOTHING)) {
            due = at;
            self.alarm("expire", at, this::begin);
        }
    }

    private void begin() {
        reading = files.get().version().pin().filesOnly();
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
        TableFiles table = files.get();
        // Even without retention, a refresh may ask for a timestamp that is a little in the past.
        long keepStamp = now - Math.max(retention.days() * DAY, MINUTE);
        self.work(
                Workers.Pool.UPKEEP,
                () -> horizon(table, keepStamp, now - retention.maxExtensionDays() * DAY),
                this::expire,
                this::failed);
    }

    /** On a worker. Streams hold the horizon back, but no further than the instant at which they go stale. */
    private long horizon(TableFiles table, long keepStamp, long staleBefore) {
        Storage storage = self.services().storage();
        Version version = table.version();
        long retained = table.horizon() == version.number() ? table.horizon() : storage.versionAt(version, keepStamp);
        if (retained <= table.horizon()) {
            return table.horizon();
        }
        long unconsumed = oldestUnreadByStreams();
        return unconsumed >= retained
                ? retained
                : Math.min(retained, Math.max(unconsumed, storage.versionAt(version, staleBefore)));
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

    private void expire(long found) {
        TableFiles before = files.get();
        long needed = Math.min(pinned.get().version(), subscriptions.oldest().orElse(Long.MAX_VALUE));
        long horizon = Math.max(before.horizon(), Math.min(found, needed));
        long sweepBefore = self.now() - ATTEMPT_TIME;
        boolean sweepDue = sweepBefore >= before.sweptBefore() + DAY;
        boolean sweeps = sweepDue && !hasUnlistedEdits.getAsBoolean();
        if (sweeps || horizon > before.horizon()) {
            self.record(new TableFiles.Collecting(
                    horizon, before.collected(), sweeps ? sweepBefore : before.sweptBefore()));
            horizonMoved.run();
        }
        if (sweeps) {
            self.work(
                    Workers.Pool.UPKEEP,
                    () -> {
                        self.services().storage().sweep(before.version(), sweepBefore, before.collected());
                        return HOUR;
                    },
                    this::end,
                    this::failed);
        } else {
            end(sweepDue ? MINUTE : HOUR);
        }
    }

    private void failed(Problem problem) {
        LOG.warn("Cannot expire the history of {}: {}", self.address(), problem.text());
        end(HOUR);
    }

    private void end(long pause) {
        reading = Pin.NOTHING;
        due = Long.MAX_VALUE;
        notBefore = self.now() + MINUTE;
        plan(self.now() + pause);
    }
}

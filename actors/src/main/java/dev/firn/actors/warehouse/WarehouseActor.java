package dev.firn.actors.warehouse;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Event;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.metrics.WarehouseMetrics;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.WarehouseSettings;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts, scales and suspends a warehouse, leases its slots, and meters it. Leases are not journaled. */
public final class WarehouseActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<>(
            RunState.class,
            id -> RunState.NEW,
            (state, event) -> (RunState) event,
            Map.of("power/1", RunState.class),
            self -> new WarehouseActor(self, true),
            WarehouseActor::standby);

    /**
     * Whether the warehouse runs. It is both the event and the state.
     *
     * @param busyAt when it last had work or was resumed, to the minute
     */
    record RunState(boolean running, long busyAt, @Nullable Long resumedAt) implements Event {
        static final RunState NEW = new RunState(false, 0, null);
    }

    private final Entity<RunState> self;
    private final Meter meter;
    private final Slots slots;
    private final Scaling scaling;
    private final Map<String, WarehouseStatus> answered = BoundedMaps.map(64);
    private final boolean journaled;
    private RunState runState;
    private long busyAt;
    private long settledAt;
    private long alarmAt = Long.MAX_VALUE;

    private WarehouseActor(Entity<RunState> self, boolean journaled) {
        this.self = self;
        this.journaled = journaled;
        runState = self.state();
        meter = new Meter(self);
        slots = new Slots(self, meter);
        scaling = new Scaling(slots);
        publish(new WarehouseMetrics(0, 0, 0, 0, 0));
        busyAt = runState.busyAt();
        settledAt = self.now();
        if (runState.equals(RunState.NEW)) {
            setRunning(!settings().initiallySuspended());
        } else if (runState.running() && suspendsAt() > self.now()) {
            // The time in which no node ran it is free, and so is this start.
            meter.setRate(settings().minClusters() * settings().creditsPerHour(), false);
        }
    }

    /** Queries need slots, so the standby runs as usual. It only does not record when it resumes or suspends itself. */
    private static Standby standby(Entity<RunState> self) {
        WarehouseActor warehouse = new WarehouseActor(self, false);
        return new Standby() {
            @Override
            public Dispatch<WarehouseMessage> dispatch() {
                return warehouse.dispatch().refuse(WarehouseMessage.SetRunning.class);
            }

            @Override
            public void stop() {
                warehouse.stop();
            }
        };
    }

    private void change(RunState next) {
        runState = next;
        if (journaled) {
            self.record(next);
        }
    }

    @Override
    public Dispatch<WarehouseMessage> dispatch() {
        return new Dispatch<WarehouseMessage>()
                .on(WarehouseMessage.Acquire.class, metered(slots::ask))
                .on(WarehouseMessage.Renew.class, metered(slots::renew))
                .on(WarehouseMessage.ReleaseSlot.class, metered(slots::release))
                .on(WarehouseMessage.SetRunning.class, metered(this::setRunningOnce))
                .on(WarehouseMessage.Describe.class, this::describe);
    }

    /** Meters the time up to a change, and afterwards grants the slots that the change has made available. */
    private <M> Consumer<M> metered(Consumer<M> change) {
        return message -> {
            catchUp();
            change.accept(message);
            serve();
        };
    }

    private void describe(WarehouseMessage.Describe request) {
        review();
        self.reply(request, status());
    }

    @Override
    public void catalogChanged() {
        review();
    }

    @Override
    public void flush() {
        catchUp();
        settle();
        serve();
    }

    private void setRunningOnce(WarehouseMessage.SetRunning request) {
        WarehouseStatus before = answered.get(request.id());
        if (before == null) {
            before = status();
            answered.put(request.id(), before);
            if (request.running() != runState.running()) {
                setRunning(request.running());
            }
        }
        self.reply(request, before);
    }

    private void review() {
        catchUp();
        serve();
    }

    /** Meters the time since the last turn, in which the warehouse may have suspended itself. */
    private void catchUp() {
        long now = self.now();
        if (!slots.isIdle()) {
            busyAt = now;
        } else if (runState.running() && suspendsAt() <= now) {
            meter.advance(suspendsAt(), slots.leases());
            setRunning(false);
            stopClusters();
        }
        meter.advance(now, slots.leases());
        slots.lapse();
        if (now - settledAt >= Meter.MINUTE) {
            settle();
        }
    }

    private void serve() {
        WarehouseSettings settings = settings();
        long now = self.now();
        if (!runState.running() && slots.queued() > 0) {
            if (settings.autoResume()) {
                setRunning(true);
            } else {
                slots.refuse(Long.MAX_VALUE, this::suspended);
            }
        }
        if (runState.running()) {
            scaling.serve(settings, now);
            if (meter.setRate(scaling.clusters() * settings.creditsPerHour(), true)) {
                settle();
            }
        } else if (slots.isIdle() && scaling.clusters() > 0) {
            stopClusters();
        }
        long timeout = settings.queuedTimeout() * Ticks.SECOND;
        if (timeout > 0) {
            slots.refuse(now - timeout, this::timedOut);
        }
        publish(new WarehouseMetrics(
                scaling.clusters(),
                scaling.clusters() * settings.slotsPerCluster(),
                slots.leases().size(),
                slots.queued(),
                meter.total()));
        if (scaling.clusters() > 0) {
            reviewBy(settledAt + Meter.MINUTE);
            reviewBy(slots.isIdle() ? suspendsAt() : Long.MAX_VALUE);
            slots.queuedSince().ifPresent(since -> reviewBy(timeout > 0 ? since + timeout : Long.MAX_VALUE));
        }
    }

    private void publish(WarehouseMetrics latest) {
        self.services().metrics().warehouses().put(self.id(), latest);
    }

    private void reviewBy(long instant) {
        if (instant < alarmAt) {
            alarmAt = instant;
            self.alarm("review", instant, () -> {
                alarmAt = Long.MAX_VALUE;
                review();
            });
        }
    }

    private void setRunning(boolean running) {
        busyAt = self.now();
        change(new RunState(running, busyAt, running ? Long.valueOf(busyAt) : runState.resumedAt()));
    }

    private void stopClusters() {
        scaling.stop();
        meter.setRate(0, false);
        settle();
    }

    @SuppressWarnings(
            "FutureReturnValueIgnored") // Flushed at once, so that no node misses what is no longer unsettled.
    private void settle() {
        settledAt = self.now();
        if (meter.unsettled().credits() + meter.unsettled().attributed() > 0 || scaling.clusters() > 0) {
            meter.settle();
            self.services().histories().flush();
        }
        if (busyAt != runState.busyAt()) {
            change(new RunState(runState.running(), busyAt, runState.resumedAt()));
        }
    }

    private long suspendsAt() {
        long seconds = settings().autoSuspend();
        return seconds == 0 ? Long.MAX_VALUE : busyAt + seconds * Ticks.SECOND;
    }

    private WarehouseStatus status() {
        WarehouseSettings settings = settings();
        WarehouseStatus.State state = runState.running()
                ? WarehouseStatus.State.STARTED
                : slots.isIdle() ? WarehouseStatus.State.SUSPENDED : WarehouseStatus.State.SUSPENDING;
        return new WarehouseStatus(
                state,
                scaling.clusters(),
                Math.max(scaling.clusters(), settings.minClusters()) * settings.slotsPerCluster(),
                slots.leases().size(),
                slots.queued(),
                runState.resumedAt(),
                meter.unsettled());
    }

    private WarehouseSettings settings() {
        return new WarehouseSettings(self.definition(Definition.Warehouse.class)
                .orElseGet(() -> new Definition.Warehouse(0, StoredOptions.NONE)));
    }

    private Problem suspended() {
        return new Problem(
                ErrorCode.NO_WAREHOUSE,
                "The warehouse " + self.name()
                        + " is suspended, and its AUTO_RESUME is FALSE. Run ALTER WAREHOUSE ... RESUME.",
                null);
    }

    private Problem timedOut() {
        return new Problem(
                ErrorCode.TIMEOUT,
                "No slot of the warehouse " + self.name() + " came free in "
                        + settings().queuedTimeout()
                        + " s. Make it larger, or raise its STATEMENT_QUEUED_TIMEOUT_IN_SECONDS.",
                null);
    }

    @Override
    public void stop() {
        meter.advance(self.now(), slots.leases());
        meter.settle();
        self.services().metrics().warehouses().remove(self.id());
    }
}

package dev.firn.actors.warehouse;

import dev.firn.actors.entity.Blueprint;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Event;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.entity.Recent;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.actors.protocol.WarehouseMessage.Acquire;
import dev.firn.actors.protocol.WarehouseMessage.Describe;
import dev.firn.actors.protocol.WarehouseMessage.Renew;
import dev.firn.actors.protocol.WarehouseMessage.Vacate;
import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.actors.time.Clock;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.time.Ticks;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Leases slots to the earliest deadline. Only the time that they were in use is journaled, about once a minute. */
public final class WarehouseActor implements Handler {
    public static final Blueprint<?> BLUEPRINT = new Blueprint<>(
            Used.class,
            id -> new Used(0),
            (state, event) -> (Used) event,
            Map.of("used/1", Used.class),
            WarehouseActor::new);

    private static final int SMALLEST_SLOTS = 4;
    private static final long LEASE_TIME = Clock.micros(WarehouseMessage.LEASE_TIME);
    private static final long METERING_PERIOD = 60 * Ticks.SECOND;

    /** Both the event and the state: the sum of the lengths of all ended leases. */
    record Used(long micros) implements Event {}

    private record Lease(long grantedAt, long lapsesAt, boolean lengthy) {}

    private record Waiter(Acquire request, long deadline, long lapsesAt) {}

    private final Entity<Used> self;
    private final Map<String, Lease> leases = new HashMap<>();
    private final Map<String, Waiter> waiters = new LinkedHashMap<>();
    private final Set<String> vacated = Recent.set(1024);
    private long usedMicros;

    private WarehouseActor(Entity<Used> self) {
        this.self = self;
        this.usedMicros = self.state().micros();
    }

    @Override
    public void receive(Message message) {
        if (message instanceof Acquire acquire) {
            acquire(acquire);
        } else if (message instanceof Renew renew) {
            renew(renew.holder(), renew.lengthy());
        } else if (message instanceof Vacate vacate) {
            vacated.add(vacate.holder());
            waiters.remove(vacate.holder());
            end(vacate.holder());
        } else if (message instanceof Lifecycle.Wake wake) {
            self.atRevision(wake.revision(), this::grant);
        }
        grant();
        if (message instanceof Describe describe) {
            self.reply(describe, new WarehouseStatus(slots(), leases.size(), waiters.size(), usedMicros));
        }
    }

    private void acquire(Acquire request) {
        String holder = request.holder();
        if (leases.containsKey(holder)) {
            renew(holder, request.lengthy());
            self.reply(request, new Done());
        } else if (!vacated.contains(holder)) {
            Waiter earlier = waiters.get(holder);
            long deadline = earlier == null ? request.deadline() : Math.min(earlier.deadline(), request.deadline());
            waiters.put(holder, new Waiter(request, deadline, self.now() + LEASE_TIME));
        }
    }

    private void renew(String holder, boolean lengthy) {
        if (!vacated.contains(holder)) {
            Lease held = leases.get(holder);
            long now = self.now();
            leases.put(holder, new Lease(held == null ? now : held.grantedAt(), now + LEASE_TIME, lengthy));
        }
    }

    private void end(String holder) {
        Lease lease = leases.remove(holder);
        if (lease == null) {
            return;
        }
        if (usedMicros == self.state().micros()) {
            self.alarm("meter", self.now() + METERING_PERIOD, () -> self.record(new Used(usedMicros)));
        }
        usedMicros += Math.max(0, self.now() - lease.grantedAt());
    }

    /** Waiters resend their requests, so lapsed leases are found without an alarm. */
    private void grant() {
        long now = self.now();
        waiters.values().removeIf(waiter -> waiter.lapsesAt() <= now);
        Map.copyOf(leases).forEach((holder, lease) -> {
            if (lease.lapsesAt() <= now) {
                end(holder);
            }
        });
        int slots = slots();
        while (leases.size() < slots) {
            boolean lengthyFits =
                    leases.values().stream().filter(Lease::lengthy).count() < slots - 1;
            Optional<Waiter> next = waiters.values().stream()
                    .filter(waiter -> lengthyFits || !waiter.request().lengthy())
                    .min(Comparator.comparingLong(Waiter::deadline));
            if (next.isEmpty()) {
                return;
            }
            Acquire request = next.get().request();
            waiters.remove(request.holder());
            renew(request.holder(), request.lengthy());
            self.reply(request, new Done());
        }
    }

    private int slots() {
        return self.definition(Definition.Warehouse.class)
                .map(warehouse -> SMALLEST_SLOTS << warehouse.size())
                .orElse(SMALLEST_SLOTS);
    }
}

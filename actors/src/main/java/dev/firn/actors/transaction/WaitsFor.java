package dev.firn.actors.transaction;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.CoordinatorMessage.Waiting;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which transactions wait for which, to find deadlocks. The wait that closes a cycle fails. Nothing is journaled:
 * waiters resend their requests.
 */
final class WaitsFor {
    private static final long LAPSE = Clock.micros(TableMessage.LEASE_TIME);

    private record Wait(Waiting request, long lapsesAt) {}

    private final Entity<?> self;
    private final Map<String, Wait> waits = new HashMap<>();
    private final Set<String> ended = BoundedMaps.set(4096);

    WaitsFor(Entity<?> self) {
        this.self = self;
    }

    void waiting(Waiting request) {
        if (ended.contains(request.holder())) {
            return;
        }
        waits.values().removeIf(wait -> wait.lapsesAt() <= self.now());
        Optional<String> cycle = waits.containsKey(request.holder()) ? Optional.empty() : cycle(request);
        if (cycle.isPresent()) {
            self.reply(request, new CoordinatorMessage.Deadlock(cycle.get()));
        } else {
            waits.put(request.holder(), new Wait(request, self.now() + LAPSE));
        }
    }

    void ended(String holder) {
        ended.add(holder);
        waits.remove(holder);
    }

    /** Follows the chain of holders from the wanted table. Gives the waiter's own table that it leads to, if any. */
    private Optional<String> cycle(Waiting request) {
        Set<String> seen = new HashSet<>();
        Optional<String> table = Optional.of(request.wanted());
        while (table.isPresent() && !request.held().contains(table.get())) {
            table = table.filter(seen::add).flatMap(this::wantedByHolderOf);
        }
        return table;
    }

    private Optional<String> wantedByHolderOf(String table) {
        return waits.values().stream()
                .map(Wait::request)
                .filter(request -> request.held().contains(table))
                .map(Waiting::wanted)
                .findAny();
    }
}

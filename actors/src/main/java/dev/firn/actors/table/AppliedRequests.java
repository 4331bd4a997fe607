package dev.firn.actors.table;

import dev.firn.actors.protocol.RequestId;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** The writes that a table has applied and that their nodes might send again. */
record AppliedRequests(Map<String, Client> clients) {
    static final AppliedRequests NONE = new AppliedRequests(Map.of());

    /** Far longer than any client goes on resending. */
    private static final long RETENTION = 3600 * Ticks.SECOND;

    /** One client's stamps by request number, and its latest stamp. */
    record Client(long settledBelow, Map<Long, Long> stamps, long lastStamp) {}

    /** Whether the request has been applied, or its client has given it up. */
    boolean settled(RequestId id) {
        Client client = clients.get(id.client());
        return client != null
                && (id.number() < client.settledBelow() || client.stamps().containsKey(id.number()));
    }

    Optional<Long> stampOf(RequestId id) {
        return Optional.ofNullable(clients.get(id.client()))
                .map(client -> client.stamps().get(id.number()));
    }

    AppliedRequests plus(List<RequestId> applied, long stamp) {
        PMap<String, Client> next = HashTreePMap.from(clients)
                .minusAll(Lists.filter(
                        clients.keySet(),
                        name -> Objects.requireNonNull(clients.get(name)).lastStamp() < stamp - RETENTION));
        for (RequestId id : applied) {
            Client before = next.getOrDefault(id.client(), new Client(0, Map.of(), 0));
            long settledBelow = Math.max(before.settledBelow(), id.settledBelow());
            Map<Long, Long> stamps = new TreeMap<>(before.stamps());
            stamps.put(id.number(), stamp);
            stamps.keySet().removeIf(number -> number < settledBelow);
            next = next.plus(id.client(), new Client(settledBelow, stamps, stamp));
        }
        return new AppliedRequests(next);
    }
}

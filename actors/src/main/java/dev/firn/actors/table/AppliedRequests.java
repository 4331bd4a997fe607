package dev.firn.actors.table;

import dev.firn.actors.protocol.RequestId;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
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

    /** One client's requests in a commit. */
    record Numbers(long settledBelow, List<Long> numbers) {
        Numbers plus(Numbers more) {
            return new Numbers(Math.max(settledBelow, more.settledBelow), Lists.concat(numbers, more.numbers));
        }
    }

    static Map<String, Numbers> byClient(List<RequestId> requests) {
        Map<String, Numbers> numbers = new TreeMap<>();
        requests.forEach(
                id -> numbers.merge(id.client(), new Numbers(id.settledBelow(), List.of(id.number())), Numbers::plus));
        return numbers;
    }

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

    AppliedRequests plus(Map<String, Numbers> applied, long stamp) {
        PMap<String, Client> next = HashTreePMap.from(clients)
                .minusAll(Lists.filter(
                        clients.keySet(),
                        name -> Objects.requireNonNull(clients.get(name)).lastStamp() < stamp - RETENTION));
        for (Map.Entry<String, Numbers> of : applied.entrySet()) {
            Client before = next.getOrDefault(of.getKey(), new Client(0, Map.of(), 0));
            long settledBelow = Math.max(before.settledBelow(), of.getValue().settledBelow());
            NavigableMap<Long, Long> stamps = new TreeMap<>(before.stamps());
            of.getValue().numbers().forEach(number -> stamps.put(number, stamp));
            stamps.headMap(settledBelow).clear();
            next = next.plus(of.getKey(), new Client(settledBelow, stamps, stamp));
        }
        return new AppliedRequests(next);
    }
}

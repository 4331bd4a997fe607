package dev.firn.actors.client;

import dev.firn.actors.protocol.RequestId;
import dev.firn.planner.catalog.CatalogObject;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** Numbers a node's writes, and knows which of them it still waits for on each table. */
final class RequestIds {
    private final String client = CatalogObject.newId();
    private final Map<String, TreeSet<Long>> pending = new HashMap<>();
    private long issued;

    synchronized RequestId open(String table) {
        TreeSet<Long> numbers = pending.computeIfAbsent(table, key -> new TreeSet<>());
        numbers.add(++issued);
        return new RequestId(client, issued, numbers.first());
    }

    synchronized void settle(String table, RequestId id) {
        pending.computeIfPresent(table, (key, numbers) -> {
            numbers.remove(id.number());
            return numbers.isEmpty() ? null : numbers;
        });
    }
}

package dev.firn.actors.entity;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Maps that forget their oldest entries, used to recognize late duplicates of messages. */
public final class BoundedMaps {
    private BoundedMaps() {}

    public static <K, V> Map<K, V> map(int capacity) {
        return new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > capacity;
            }
        };
    }

    public static <K> Set<K> set(int capacity) {
        return Collections.newSetFromMap(map(capacity));
    }
}

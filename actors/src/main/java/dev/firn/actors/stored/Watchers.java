package dev.firn.actors.stored;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.ReadMessage;
import java.util.Map;

/** Those who wait for a table to move on. They are not journaled: one that is forgotten asks again. */
final class Watchers {
    private static final int MAX_WATCHERS = 10_000;

    private final Entity<?> self;
    private final Map<String, ReadMessage.Watch> waiting = BoundedMaps.map(MAX_WATCHERS);

    Watchers(Entity<?> self) {
        this.self = self;
    }

    void add(ReadMessage.Watch watch) {
        waiting.put(watch.watcher(), watch);
    }

    void wake(long version, long dataTimestamp) {
        waiting.values().removeIf(watch -> {
            boolean due = version >= watch.version() || dataTimestamp >= watch.dataTimestamp();
            if (due) {
                self.reply(watch, new Done());
            }
            return due;
        });
    }
}

package dev.firn.actors.stored;

import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.time.Clock;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;

/** Readers' expiring holds. They are not journaled: their readers renew them. */
final class ReadHolds {
    static final long TIME = Clock.micros(ReadMessage.HOLD_TIME);

    private record Hold(long keepFrom, long lapsesAt) {}

    /** The one that lapses first comes first. */
    private final Map<String, Hold> holds = new LinkedHashMap<>();

    void take(String name, long keepFrom, long now) {
        lapse(now);
        Hold earlier = holds.remove(name);
        holds.put(name, new Hold(earlier == null ? keepFrom : Math.min(keepFrom, earlier.keepFrom()), now + TIME));
    }

    void release(String name) {
        holds.remove(name);
    }

    /** The oldest version that is held, if any is. */
    OptionalLong oldest(long now) {
        lapse(now);
        return holds.values().stream().mapToLong(Hold::keepFrom).min();
    }

    private void lapse(long now) {
        for (Iterator<Hold> rest = holds.values().iterator();
                rest.hasNext() && rest.next().lapsesAt() <= now; ) {
            rest.remove();
        }
    }
}

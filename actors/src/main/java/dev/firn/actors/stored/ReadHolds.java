package dev.firn.actors.stored;

import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.time.Clock;
import dev.firn.persistence.version.Pin;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Readers' expiring holds. They are not journaled: their readers renew them. */
final class ReadHolds {
    static final long TIME = Clock.micros(ReadMessage.HOLD_TIME);

    private record Hold(Pin pin, long lapsesAt) {}

    /** The one that lapses first comes first. */
    private final Map<String, Hold> holds = new LinkedHashMap<>();

    /** A read that is answered twice may use either answer, so it holds both. */
    void take(String name, Pin pin, long now) {
        Hold earlier = holds.get(name);
        renew(name, earlier == null ? pin : pin.and(earlier.pin()), now);
    }

    void renew(String name, Pin pin, long now) {
        holds.remove(name);
        lapse(now);
        holds.put(name, new Hold(pin, now + TIME));
    }

    void release(String name) {
        holds.remove(name);
    }

    /** All that is held, if anything is. */
    Optional<Pin> all(long now) {
        lapse(now);
        return holds.values().stream().map(Hold::pin).reduce(Pin::and);
    }

    private void lapse(long now) {
        for (Iterator<Hold> rest = holds.values().iterator();
                rest.hasNext() && rest.next().lapsesAt() <= now; ) {
            rest.remove();
        }
    }
}

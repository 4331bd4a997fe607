package dev.firn.actors.entity;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Cbor;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One kind of actor: what it stores, and how it behaves.
 *
 * @param empty the state of a new actor, given its id
 * @param events each event's format in the journal. A change that old events do not fit takes a new version
 * @param spareEvents how many events stay in the journal behind the latest snapshot
 */
public record EntityType<S>(
        Class<S> stateType,
        Function<String, S> empty,
        BiFunction<S, Event, S> apply,
        Map<String, Class<? extends Event>> events,
        int spareEvents,
        Function<Entity<S>, Handler> handler,
        Function<Entity<S>, Standby> standby) {
    private static final String STATE_FORMAT = "state/2";

    /** For an actor whose old events only matter to a stale copy that is still recovering from the previous snapshot. */
    public EntityType(
            Class<S> stateType,
            Function<String, S> empty,
            BiFunction<S, Event, S> apply,
            Map<String, Class<? extends Event>> events,
            Function<Entity<S>, Handler> handler,
            Function<Entity<S>, Standby> standby) {
        this(stateType, empty, apply, events, EntityBehavior.SNAPSHOT_EVERY, handler, standby);
    }

    /** Decodes an event; none if it is a start event, which changes no state. It throws for any that it cannot read. */
    public Optional<Event> decode(String format, byte[] payload) {
        if (format.equals(Entity.STARTED.format())) {
            return Optional.empty();
        }
        Class<? extends Event> type = events.get(format);
        if (type == null) {
            throw JournalEntry.unknown(format);
        }
        return Optional.of(Cbor.decode(payload, type));
    }

    /** Reads an actor's events from the journal, newest first, one page at a time as they are consumed. It blocks. */
    public Stream<Event> eventsNewestFirst(Journal journal, Address<?> actor, int firstPageSize, int pageSize) {
        String name = actor.toString();
        return Stream.iterate(
                        journal.eventsBefore(name, Long.MAX_VALUE, firstPageSize),
                        page -> !page.isEmpty(),
                        page -> journal.eventsBefore(
                                name, page.get(page.size() - 1).sequence(), pageSize))
                .flatMap(List::stream)
                .flatMap(entry -> decode(entry.format(), entry.payload()).stream());
    }

    /** An actor's state as the journal has it, read without starting the actor. It blocks. */
    public S read(Journal journal, Address<?> actor) {
        String name = actor.toString();
        while (true) {
            Optional<JournalEntry> snapshot = journal.snapshot(name);
            long covered = snapshot.map(JournalEntry::sequence).orElse(0L);
            List<JournalEntry> later = journal.events(name, covered + 1, journal.highest(name));
            // Otherwise a newer snapshot has let events be trimmed meanwhile.
            if (later.isEmpty() || later.get(0).sequence() == covered + 1) {
                S state = snapshot.map(entry -> decodeState(Stored.of(entry))).orElseGet(() -> empty.apply(actor.id()));
                for (JournalEntry entry : later) {
                    Optional<Event> event = decode(entry.format(), entry.payload());
                    state = event.isPresent() ? apply.apply(state, event.get()) : state;
                }
                return state;
            }
        }
    }

    Stored encode(Event event) {
        for (Map.Entry<String, Class<? extends Event>> format : events.entrySet()) {
            if (format.getValue().isInstance(event)) {
                return new Stored(format.getKey(), Cbor.encode(event));
            }
        }
        throw new IllegalArgumentException(event.getClass() + " has no format.");
    }

    Stored encodeState(S state) {
        return new Stored(STATE_FORMAT, Cbor.encode(state));
    }

    S decodeState(Stored stored) {
        if (!stored.format().equals(STATE_FORMAT)) {
            throw JournalEntry.unknown(stored.format());
        }
        return Cbor.decode(stored.payload(), stateType);
    }
}

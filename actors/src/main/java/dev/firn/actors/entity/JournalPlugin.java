package dev.firn.actors.entity;

import akka.actor.ActorRef;
import akka.persistence.AtomicWrite;
import akka.persistence.PersistentRepr;
import akka.persistence.journal.japi.AsyncWriteJournal;
import dev.firn.persistence.journal.JournalEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;

/** Lets Akka Persistence keep events in Firn's {@link Journal}. */
public final class JournalPlugin extends AsyncWriteJournal {
    private final JournalAccess access = JournalAccess.of(context().system());

    @Override
    public Future<Iterable<Optional<Exception>>> doAsyncWriteMessages(Iterable<AtomicWrite> writes) {
        List<Optional<Exception>> accepted = new ArrayList<>();
        List<JournalEntry> entries = new ArrayList<>();
        for (AtomicWrite write : writes) {
            accepted.add(Optional.empty());
            for (PersistentRepr event : CollectionConverters.asJava(write.payload())) {
                entries.add(((Stored) event.payload()).at(event.sequenceNr()));
            }
        }
        String actor = writes.iterator().next().persistenceId();
        return access.write(actor, journal -> journal.append(actor, entries).thenApply(synced -> accepted));
    }

    @Override
    @SuppressWarnings("NullAway") // Akka's signature asks for a future of Void.
    public Future<Void> doAsyncReplayMessages(
            String actor, long from, long to, long max, Consumer<PersistentRepr> replay) {
        return access.recover(actor, null, journal -> {
            List<JournalEntry> events = journal.events(actor, from, to);
            if (events.size() != to - from + 1) {
                throw new IllegalStateException("Events of " + actor + " were trimmed while it recovered.");
            }
            events.stream()
                    .limit(max)
                    .forEach(event -> replay.accept(PersistentRepr.apply(
                            Stored.of(event), event.sequence(), actor, "", false, ActorRef.noSender(), "")));
            return null;
        });
    }

    @Override
    public Future<Long> doAsyncReadHighestSequenceNr(String actor, long from) {
        return access.recover(actor, 0L, journal -> journal.highest(actor));
    }

    @Override
    public Future<Void> doAsyncDeleteMessagesTo(String actor, long to) {
        throw new UnsupportedOperationException("Actors trim the journal themselves.");
    }
}

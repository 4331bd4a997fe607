package dev.firn.actors.entity;

import dev.firn.actors.catalog.replica.CatalogReplica;
import dev.firn.actors.catalog.replica.DependencyGraph;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.metrics.NodeMetrics;
import dev.firn.actors.time.Clock;
import dev.firn.actors.time.PacedClock;
import dev.firn.actors.time.Turns;
import dev.firn.cluster.Membership;
import dev.firn.persistence.inbox.Inboxes;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.work.Storage;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What a node gives its actors.
 *
 * @param alarms the clock for the actors' own alarms
 * @param checkpointTurns spaces out the checkpoints that only their age calls for
 * @param restarted whether any actor has stopped on this node while its object still existed
 */
public record Services(
        Clock clock,
        PacedClock alarms,
        Turns checkpointTurns,
        Messenger messenger,
        Journal journal,
        JournalOutage outage,
        Attachments catalogFiles,
        CatalogReplica catalog,
        DependencyGraph graph,
        Storage storage,
        Inboxes inboxes,
        Workers workers,
        TaskHost taskHost,
        Histories histories,
        NodeMetrics metrics,
        Membership membership,
        AtomicBoolean restarted) {
    /** Whether an actor that starts now may have readers that only an earlier run of it knew about. */
    public boolean mayHaveUnknownReaders() {
        return membership.everShared() || restarted.get();
    }
}

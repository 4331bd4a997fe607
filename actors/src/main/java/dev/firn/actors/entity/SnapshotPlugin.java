package dev.firn.actors.entity;

import akka.persistence.SelectedSnapshot;
import akka.persistence.SnapshotMetadata;
import akka.persistence.SnapshotSelectionCriteria;
import akka.persistence.snapshot.japi.SnapshotStore;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import scala.concurrent.Future;

/** Lets Akka Persistence keep each actor's latest snapshot in Firn's {@link Journal}. */
public final class SnapshotPlugin extends SnapshotStore {
    private final JournalAccess access = JournalAccess.of(context().system());

    @Override
    public Future<Optional<SelectedSnapshot>> doLoadAsync(String actor, SnapshotSelectionCriteria criteria) {
        return access.recover(
                actor,
                Optional.empty(),
                journal -> journal.snapshot(actor)
                        .map(entry -> SelectedSnapshot.create(
                                new SnapshotMetadata(actor, entry.sequence(), 0), Stored.of(entry))));
    }

    @Override
    public Future<Void> doSaveAsync(SnapshotMetadata metadata, Object snapshot) {
        return access.write(
                metadata.persistenceId(),
                journal ->
                        journal.saveSnapshot(metadata.persistenceId(), ((Stored) snapshot).at(metadata.sequenceNr())));
    }

    /** Akka asks for this after a failed save, which has left nothing to delete. */
    @Override
    public Future<Void> doDeleteAsync(SnapshotMetadata metadata) {
        return access.write(metadata.persistenceId(), journal -> CompletableFuture.allOf());
    }

    @Override
    public Future<Void> doDeleteAsync(String actor, SnapshotSelectionCriteria criteria) {
        throw new UnsupportedOperationException("A new snapshot replaces the old one.");
    }
}

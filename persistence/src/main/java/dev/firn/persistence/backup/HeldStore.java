package dev.firn.persistence.backup;

import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.store.ForwardingStore;
import dev.firn.persistence.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * A store that deletes nothing while a backup runs. A deletion checks for a hold only after the event that made its file
 * obsolete. So if it finds none, any later backup includes that event, and does not need the file.
 */
public record HeldStore(Store store, Supplier<Journal> journal) implements ForwardingStore {
    /** A file that a hold keeps is deleted by a later sweep. */
    @Override
    public void delete(Path file) throws IOException {
        if (!BackupHold.stands(journal.get())) {
            store.delete(file);
        }
    }

    @Override
    public void drop(Path folder) throws IOException {
        if (BackupHold.stands(journal.get())) {
            throw new IOException("a backup is running");
        }
        store.drop(folder);
    }
}

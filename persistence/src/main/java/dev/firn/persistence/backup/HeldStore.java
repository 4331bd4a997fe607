package dev.firn.persistence.backup;

import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * A store that deletes nothing while a backup runs. A deletion checks for a hold only after the event that made its file
 * obsolete. So if it finds none, any later backup includes that event, and does not need the file.
 */
public record HeldStore(Store store, Supplier<Journal> journal) implements Store {
    @Override
    public void keep(Path written) throws IOException {
        store.keep(written);
    }

    @Override
    public Runnable borrow(List<Path> files) throws IOException {
        return store.borrow(files);
    }

    @Override
    public List<String> list(Path folder) throws IOException {
        return store.list(folder);
    }

    @Override
    public List<Path> walk(Path folder) throws IOException {
        return store.walk(folder);
    }

    @Override
    public void share(Path file, Path name) throws IOException {
        store.share(file, name);
    }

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

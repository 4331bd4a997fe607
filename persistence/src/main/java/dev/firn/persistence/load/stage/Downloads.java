package dev.firn.persistence.load.stage;

import dev.firn.persistence.store.Buckets;
import dev.firn.persistence.store.FolderStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement's local copies of staged objects. They are deleted when it is closed. */
public final class Downloads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Downloads.class);

    private final Path folder;
    private final Map<Buckets.Entry, Path> copies = new HashMap<>();
    private int files;

    /** Makes nothing in the scratch folder until it is needed. */
    public Downloads(Path scratch) {
        folder = scratch.resolve("staged-" + UUID.randomUUID());
    }

    synchronized Path newFile() throws IOException {
        return Files.createDirectories(folder).resolve(Integer.toString(++files));
    }

    synchronized Path of(Buckets buckets, Buckets.Entry entry) throws IOException {
        Path copy = copies.get(entry);
        if (copy == null) {
            copy = newFile();
            if (!buckets.get(entry.url(), copy)) {
                throw new NoSuchFileException(entry.url().toString());
            }
            copies.put(entry, copy);
        }
        return copy;
    }

    @Override
    public void close() {
        try {
            new FolderStore().drop(folder);
        } catch (IOException e) {
            LOG.warn("The folder {} was not deleted", folder, e);
        }
    }
}

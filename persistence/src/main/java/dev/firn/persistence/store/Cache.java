package dev.firn.persistence.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which local copies to keep: the most recently used that fit, and all that are in use. */
final class Cache {
    private static final Logger LOG = LoggerFactory.getLogger(Cache.class);

    /** The least disk space that a file takes. */
    private static final long BLOCK = 4096;

    private final long capacity;
    private final Map<Path, Long> sizes = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Path, Integer> users = new HashMap<>();
    private long used;

    Cache(long capacity) {
        this.capacity = capacity;
    }

    synchronized void pin(List<Path> files) {
        for (Path file : files) {
            users.merge(file, 1, Integer::sum);
            sizes.computeIfPresent(file, (touched, size) -> size);
        }
    }

    synchronized void unpin(List<Path> files) {
        files.forEach(file -> users.computeIfPresent(file, (key, count) -> count == 1 ? null : count - 1));
        evict();
    }

    /** Notes a copy of a file that the store has, and that can therefore be deleted. */
    synchronized void add(Path file, long bytes) {
        forget(file);
        sizes.put(file, Math.max(BLOCK, bytes));
        used += Math.max(BLOCK, bytes);
        evict();
    }

    synchronized void forget(Path file) {
        used -= Objects.requireNonNullElse(sizes.remove(file), 0L);
    }

    private void evict() {
        for (var oldest = sizes.entrySet().iterator(); used > capacity && oldest.hasNext(); ) {
            Map.Entry<Path, Long> copy = oldest.next();
            if (!users.containsKey(copy.getKey())) {
                try {
                    Files.deleteIfExists(copy.getKey());
                } catch (IOException e) {
                    LOG.warn("Cannot delete the cached file {}", copy.getKey(), e);
                }
                used -= copy.getValue();
                oldest.remove();
            }
        }
    }
}

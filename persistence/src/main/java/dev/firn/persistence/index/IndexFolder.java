package dev.firn.persistence.index;

import com.google.common.io.MoreFiles;
import dev.firn.planner.plan.Lists;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder of a node's indexes, with one inside it for each. RocksDB is not loaded until there is one. */
final class IndexFolder {
    private static final Logger LOG = LoggerFactory.getLogger(IndexFolder.class);

    private final Path root;
    private final IndexSettings settings;
    private @Nullable RocksMemory memory;

    IndexFolder(Path root, IndexSettings settings) {
        this.root = root;
        this.settings = settings;
    }

    private synchronized RocksMemory memory() throws IOException {
        if (memory == null) {
            memory = RocksMemory.of(settings.memoryBytes(), root);
        }
        return memory;
    }

    IndexEntries create() throws IOException, RocksDBException {
        Files.createDirectories(root);
        return IndexEntries.open(Files.createTempDirectory(root, "index-"), memory().optionsToBuild());
    }

    /** The entries of a finished build, which nobody may be using, fit for lookups. */
    IndexEntries reopen(IndexEntries built) throws IOException, RocksDBException {
        built.close(true);
        try {
            return IndexEntries.open(built.folder(), memory().options());
        } catch (RocksDBException e) {
            IndexEntries.delete(built.folder());
            throw e;
        }
    }

    /** Those that the last stop kept. The others are deleted. */
    List<KeyIndex> restore() {
        try {
            List<Path> all = Files.exists(root) ? MoreFiles.listFiles(root) : List.of();
            return Lists.mapNonNull(Lists.filter(all, Files::isDirectory), this::restore);
        } catch (IOException e) {
            LOG.warn("Cannot list the indexes in {}", root, e);
            return List.of();
        }
    }

    private @Nullable KeyIndex restore(Path folder) {
        try {
            KeptIndex kept = KeptIndex.take(folder).orElse(null);
            if (kept != null) {
                IndexEntries entries = IndexEntries.open(folder, memory().options());
                if (entries.lastWrite() == kept.lastWrite()) {
                    KeyIndex index = kept.restored(settings.grace());
                    index.entries = entries;
                    return index;
                }
                entries.close(false);
            }
        } catch (IOException | RocksDBException | RuntimeException | UnsatisfiedLinkError e) {
            LOG.warn("The index {} cannot be opened, and is built again when it is needed", folder, e);
        }
        IndexEntries.delete(folder);
        return null;
    }

    /** Closes an index, so that the next start can use it if that is safe. */
    void keep(KeyIndex index, IndexEntries entries) {
        boolean written = false;
        if (index.is(IndexStatus.State.READY) && entries.enter()) {
            try {
                KeptIndex kept = KeptIndex.of(index, entries).orElse(null);
                if (kept != null) {
                    entries.flush();
                    kept.write(entries.folder());
                    written = true;
                }
            } catch (IOException | RocksDBException e) {
                LOG.warn("The index {} cannot be kept", entries.folder(), e);
            } finally {
                entries.leave();
            }
        }
        entries.close(written);
    }

    /** How many bytes the indexes may take in all, given what they take now. */
    long budget(long taken) {
        File disk = root.toFile();
        long total = disk.getTotalSpace();
        long share = (long) (total * settings.diskShare());
        long room = taken + disk.getUsableSpace() - (long) (total * settings.freeShare());
        return Math.min(settings.diskBytes(), Math.min(share, room));
    }

    synchronized void close() {
        if (memory != null) {
            memory.close();
        }
    }
}

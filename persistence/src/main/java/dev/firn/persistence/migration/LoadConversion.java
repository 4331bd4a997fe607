package dev.firn.persistence.migration;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.persistence.load.memory.LoadEntry;
import dev.firn.persistence.load.memory.LoadMemory;
import dev.firn.persistence.load.stage.StagedVersion;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns a table's list of loaded files, which format 1 kept in one JSON file, into a {@link LoadMemory}.
 *
 * @param root of the store
 * @param staged the files of internal stages, by the paths that they had
 */
record LoadConversion(Store store, Path root, Map<Path, StagedVersion> staged) {
    private static final Logger LOG = LoggerFactory.getLogger(LoadConversion.class);
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Format 1 took a file for unchanged if it had its size, and a modification time at least so long before the load. */
    private static final long SETTLED_MICROS = 2_000_000;

    record OldLoad(long size, long modified, long checksum, long loadedAt) {}

    record OldLoads(int format, String previous, long firstLoad, Map<String, OldLoad> files) {}

    /**
     * Gives the table's offset.
     *
     * @param name of the old file
     * @param stamp no earlier than the table's last commit
     */
    byte[] run(String table, String name, long stamp) {
        Optional<OldLoads> old = read(oldFolder(table).resolve(name));
        if (old.isEmpty()) {
            LOG.error("The list of the files that the table with the id {} has loaded is missing or damaged.", table);
            return lost(table, stamp);
        }
        return memory(table, new byte[0], old.get().firstLoad())
                .plus(Lists.map(
                        old.get().files().entrySet(), file -> entry(table, file.getKey(), file.getValue(), stamp)));
    }

    private Optional<OldLoads> read(Path file) {
        Optional<byte[]> bytes = Io.get(() -> store.read(file), e -> failure(file, e));
        try {
            return bytes.isEmpty() ? Optional.empty() : Optional.of(JSON.readValue(bytes.get(), OldLoads.class));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Format 1 has no stamp of a load's commit, so its start stands in. */
    private LoadEntry entry(String table, String identity, OldLoad load, long stamp) {
        return new LoadEntry(
                LoadEntry.Key.ofFile(0, identity),
                Math.min(load.loadedAt(), stamp),
                load.size(),
                checksum(table, identity, load),
                expiry(load.loadedAt()));
    }

    /** A bucket's tag, from which the old checksum came, need not survive the copy that has renamed a staged file. */
    private long checksum(String table, String identity, OldLoad load) {
        StagedVersion now = staged.get(
                identity.startsWith("stage/")
                        ? folder(table).resolve(identity)
                        : root.resolve("stages").resolve(identity));
        return now != null
                        && now.size() == load.size()
                        && now.written() == load.modified()
                        && load.modified() + SETTLED_MICROS < load.loadedAt()
                ? now.checksum()
                : load.checksum();
    }

    private static long expiry(long loadedAt) {
        return Micros.of(Micros.toInstant(loadedAt).plus(LoadMemory.SPAN));
    }

    /** A memory whose file is missing. So COPY reports the damage, and loads nothing twice. */
    private byte[] lost(String table, long stamp) {
        byte[] offset = memory(table, new byte[0], 0)
                .plus(List.of(new LoadEntry(new LoadEntry.Key(0, 0), stamp, 0, 0, expiry(stamp))));
        memory(table, offset, stamp).files().forEach(this::delete);
        return offset;
    }

    private LoadMemory memory(String table, byte[] offset, long now) {
        Instant instant = Micros.toInstant(now);
        return new LoadMemory(store, folder(table), offset, 0, instant);
    }

    /** No file of format 2 has such a name, so this is safe once the table is converted. */
    void deleteOldFiles(String table) {
        Path folder = oldFolder(table);
        Lists.filter(Io.get(() -> store.list(folder), e -> failure(folder, e)), name -> name.endsWith(".json"))
                .forEach(name -> delete(folder.resolve(name)));
    }

    private void delete(Path file) {
        Io.run(() -> store.delete(file), e -> failure(file, e));
    }

    private Path folder(String table) {
        return root.resolve("tables").resolve(table);
    }

    private Path oldFolder(String table) {
        return folder(table).resolve("loaded");
    }

    private static SqlException failure(Path path, IOException cause) {
        return Io.failure(
                cause, "Could not use " + path + " (" + cause.getMessage() + "). Check the store, and start again.");
    }
}

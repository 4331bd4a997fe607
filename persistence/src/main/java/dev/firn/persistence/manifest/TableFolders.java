package dev.firn.persistence.manifest;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.StoredCbor;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** The store: a folder of immutable files for each table. Those that describe it are {@link StoredCbor}, and are cached. */
public final class TableFolders {
    /** Of the files' own bytes. Decoded, they take a few times as much. */
    private static final long CACHED_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 64);

    private record Cached(Object body, int bytes) {}

    private final Store store;
    private final Path root;
    private final LongSupplier clock;
    private final LongAdder bytesRead = new LongAdder();
    private final LongAdder bytesMerged = new LongAdder();
    private final Cache<Path, Cached> cache = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHED_BYTES)
            .<Path, Cached>weigher((path, cached) -> cached.bytes())
            .build();

    /** The clock gives microseconds since the epoch. */
    public TableFolders(Store store, Path root, LongSupplier clock) {
        this.store = store;
        this.root = root.toAbsolutePath().normalize();
        this.clock = clock;
    }

    public Store store() {
        return store;
    }

    public Path folder(String table) {
        return root.resolve(table);
    }

    public WriteAttempt begin(String table) {
        long now = clock.getAsLong();
        return new WriteAttempt(
                this,
                table,
                now,
                now + "-"
                        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + "-");
    }

    /** Goes on with the attempt of an edit that has no file of its own name. Closing it unfinished would discard the edit. */
    public WriteAttempt resume(String table, Edit edit) {
        return new WriteAttempt(this, table, edit.startedAt(), edit.name());
    }

    /** How many bytes of descriptions it has read from the store. */
    public long bytesRead() {
        return bytesRead.sum();
    }

    /** Counts the bytes of files that a merge has read. */
    public LongAdder bytesMerged() {
        return bytesMerged;
    }

    public <T> T read(String table, String name, Class<T> type) {
        Path path = folder(table).resolve(name);
        Cached cached = cache.getIfPresent(path);
        if (cached != null) {
            return type.cast(cached.body());
        }
        byte[] bytes = Io.get(() -> store.require(path), e -> failure(path, e));
        bytesRead.add(bytes.length);
        T body = StoredCbor.decode(bytes, type);
        cache.put(path, new Cached(body, bytes.length));
        return body;
    }

    /** Writes a description, without a sync, and gives its path. */
    Path write(String table, String plainName, Object body) throws IOException {
        byte[] bytes = StoredCbor.encode(body);
        Path path = folder(table).resolve(FileChecksum.named(plainName, bytes));
        // A check that ran meanwhile would take half a file for a damaged one, if its name had a checksum.
        Files.move(Files.write(path.resolveSibling(plainName), bytes, StandardOpenOption.CREATE_NEW), path);

        cache.put(path, new Cached(body, bytes.length));
        return path;
    }

    /** All the removed positions of a slice. */
    public Positions removed(String table, Slice slice) {
        String file = slice.removedFile();
        return file == null
                ? slice.removed()
                : read(table, file, Positions.class).plus(slice.removed());
    }

    public List<String> list(String table) {
        return Io.get(() -> store.list(folder(table)), e -> failure(folder(table), e));
    }

    public void delete(String table, String name) {
        Path path = folder(table).resolve(name);
        cache.invalidate(path);
        Io.run(() -> store.delete(path), e -> failure(path, e));
    }

    public void drop(String table) {
        Io.run(() -> store.drop(folder(table)), e -> failure(folder(table), e));
    }

    static SqlException failure(Path path, Throwable cause) {
        return Io.failure(
                cause,
                "Could not use " + path + " (" + cause.getMessage() + "). Check the data folder and its free space.");
    }
}

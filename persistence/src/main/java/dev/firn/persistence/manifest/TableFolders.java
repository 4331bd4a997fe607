package dev.firn.persistence.manifest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.version.CarriedRows;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/** The store: a folder of immutable files for each table. Descriptions are JSON with a format number, and are cached. */
public final class TableFolders {
    private static final int FORMAT = 1;
    private static final long CACHED_BYTES = 32 << 20;
    private static final ObjectMapper JSON = new ObjectMapper()
            .setDefaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS));

    private record Envelope(int format, Object body) {}

    private record Cached(Object body, int bytes) {}

    private final Store store;
    private final Path root;
    private final LongSupplier clock;
    private final Cache<Path, Cached> cache = CacheBuilder.newBuilder()
            .maximumWeight(CACHED_BYTES)
            .<Path, Cached>weigher((path, cached) -> cached.bytes())
            .build();

    /** The clock gives microseconds since the epoch. */
    public TableFolders(Store store, Path root, LongSupplier clock) {
        this.store = store;
        this.root = root.toAbsolutePath().normalize();
        this.clock = clock;
    }

    Store store() {
        return store;
    }

    public Path folder(String table) {
        return root.resolve(table);
    }

    /** An edit that needs no file. */
    public Edit carry(CarriedRows rows) {
        return Edit.carrying(Long.toHexString(ThreadLocalRandom.current().nextLong()), clock.getAsLong(), rows);
    }

    public WriteAttempt begin(String table) {
        return new WriteAttempt(this, table, clock.getAsLong());
    }

    /** A description, or nothing if its file is gone. */
    public <T> Optional<T> find(String table, String name, Class<T> type) {
        Path path = folder(table).resolve(name);
        Cached cached = cache.getIfPresent(path);
        if (cached != null) {
            return Optional.of(type.cast(cached.body()));
        }
        try {
            byte[] bytes = store.read(path).orElse(null);
            if (bytes == null) {
                return Optional.empty();
            }
            JsonNode envelope = JSON.readTree(bytes);
            if (envelope.path("format").asInt() != FORMAT) {
                throw new SqlException(
                        ErrorCode.STORAGE,
                        path
                                + " is not in a format that this Firn knows. Open it with the release that wrote it, or a later one.");
            }
            T body = JSON.treeToValue(envelope.get("body"), type);
            cache.put(path, new Cached(body, bytes.length));
            return Optional.of(body);
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    public <T> T read(String table, String name, Class<T> type) {
        return find(table, name, type)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.STORAGE,
                        "The file " + folder(table).resolve(name)
                                + " is missing. If the table was not just dropped, restore the data folder."));
    }

    void write(Path path, Object body) throws IOException {
        byte[] bytes = JSON.writeValueAsBytes(new Envelope(FORMAT, body));
        Files.write(path, bytes, StandardOpenOption.CREATE_NEW);
        cache.put(path, new Cached(body, bytes.length));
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

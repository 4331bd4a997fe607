package dev.firn.persistence.load.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Small JSON files in the store, each with its version in the member {@code format}. */
final class VersionedJson {
    private static final ObjectMapper JSON = new ObjectMapper();

    private VersionedJson() {}

    /** Nothing if the file is gone. One of a later format than the given is refused. */
    static <T> Optional<T> read(Store store, Path file, int format, Class<T> type) throws IOException {
        Optional<byte[]> bytes = store.read(file);
        if (bytes.isEmpty()) {
            return Optional.empty();
        }
        JsonNode tree = JSON.readTree(bytes.get());
        if (tree.path("format").asInt() > format) {
            throw new SqlException(
                    ErrorCode.STORAGE, file + " was written by a later release of Firn. Use that release.");
        }
        return Optional.of(JSON.treeToValue(tree, type));
    }

    static void write(Store store, Path file, Object value) throws IOException {
        store.write(file, JSON.writeValueAsBytes(value));
    }
}

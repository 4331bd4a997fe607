package dev.firn.runtime.frontend.server.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The files that a session's client has sent ahead of a PUT, in a folder for each request. */
public record UploadedFiles(Path root) {

    /** Where to write a file. The name is one step of a path. */
    public Path place(String requestId, String name) throws IOException {
        if (!name.matches("[^/\\x00]+") || name.equals(".") || name.equals("..") || name.getBytes(UTF_8).length > 200) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    Values.quote(name)
                            + " cannot be the name of an uploaded file. Give it a plain name of at most 200 bytes.");
        }
        return Files.createDirectories(folder(requestId)).resolve(name);
    }

    /** The size of all that has been sent and not yet used. */
    public long bytes() throws IOException {
        if (!Files.exists(root)) {
            return 0;
        }
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    Optional<Path> of(String requestId) {
        return Optional.of(folder(requestId)).filter(Files::isDirectory);
    }

    public void discard(String requestId) {
        ServerScratch.delete(folder(requestId));
    }

    void discardAll() {
        ServerScratch.delete(root);
    }

    private Path folder(String requestId) {
        return root.resolve(Hashing.sha256().hashString(requestId, UTF_8).toString());
    }
}

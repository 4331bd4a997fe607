package dev.firn.runtime.frontend.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder for a command whose data is thrown away when it ends. */
public final class TemporaryFolder implements AutoCloseable {
    private final Path path;

    public TemporaryFolder(String purpose) {
        try {
            path = Files.createTempDirectory("firn-" + purpose + "-");
        } catch (IOException e) {
            throw SqlException.causedBy(e, ErrorCode.STORAGE, "No temporary folder could be made: " + e.getMessage());
        }
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        try {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e, ErrorCode.STORAGE, "The temporary folder " + path + " could not be removed.");
        }
    }
}

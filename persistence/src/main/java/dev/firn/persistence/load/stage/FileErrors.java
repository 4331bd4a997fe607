package dev.firn.persistence.load.stage;

import dev.firn.persistence.store.Io;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Failures of the file system, in a user's words. */
public final class FileErrors {
    private FileErrors() {}

    public static SqlException cannot(String verb, Object file, IOException cause) {
        return Io.failure(cause, "Cannot " + verb + " '" + file + "': " + reason(cause) + ".");
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "there is no such file";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof FileAlreadyExistsException) {
            return "a file is in the way";
        }
        return Objects.requireNonNullElse(
                cause instanceof FileSystemException refusal ? refusal.getReason() : cause.getMessage(),
                "input or output failed");
    }
}

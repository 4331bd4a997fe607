package dev.firn.runtime.node;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of this machine's files statements may name by {@code file://}. Whoever opens a data folder may name any. A
 * server confines all its sessions, tasks included, because its users have no account on the machine.
 */
public final class LocalFiles {
    private volatile @Nullable List<Path> folders;

    /** Takes real paths. */
    public void confineTo(List<Path> allowed) {
        folders = List.copyOf(allowed);
    }

    public boolean confined() {
        return folders != null;
    }

    /** Refuses a folder outside the allowed ones, wherever its links lead and whether or not it exists. */
    public void check(Path folder, String url) {
        List<Path> allowed = folders;
        if (allowed != null && allowed.stream().noneMatch(real(folder)::startsWith)) {
            throw new SqlException(
                    ErrorCode.FORBIDDEN_FOLDER,
                    "The location '" + url + "' is outside the folders that this server offers. Upload the files to an"
                            + " internal stage with PUT, or list the folder in firn.server.file-folders.");
        }
    }

    /** Where an absolute path leads, through whatever links its existing part has. */
    public static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            Path parent = path.getParent();
            return parent == null ? path : real(parent).resolve(path.getFileName());
        }
    }
}

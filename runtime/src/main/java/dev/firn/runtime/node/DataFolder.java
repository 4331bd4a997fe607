package dev.firn.runtime.node;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The folder that holds all of an account's data, locked against other processes while it is open. */
public final class DataFolder implements AutoCloseable {
    private static final String FORMAT = "firn data format 1";
    private static final String FORMAT_FILE = "format";
    private static final String LOCK_FILE = "lock";
    private static final Set<String> BEFORE_FORMAT = Set.of(LOCK_FILE, FORMAT_FILE + ".new", "lost+found", ".DS_Store");

    /** Closing any channel to a file drops the whole process's lock on it, so a second open must not get that far. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Opens the folder, making it if it is missing or empty. */
    public static DataFolder open(Path folder) {
        try {
            if (Files.exists(folder) && !Files.isDirectory(folder)) {
                throw new SqlException(ErrorCode.STORAGE, "The data folder " + folder + " is a file. Name a folder.");
            }
            Path root = Files.createDirectories(folder).toRealPath();
            checkFormat(root);
            DataFolder opened = lock(root);
            try {
                opened.writeFormat();
            } catch (IOException e) {
                opened.close();
                throw e;
            }
            return opened;
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.STORAGE,
                    "Cannot use the data folder " + folder
                            + ". Check that it can be written, and that the disk has room.");
        }
    }

    private static void checkFormat(Path root) throws IOException {
        Path file = root.resolve(FORMAT_FILE);
        if (Files.isRegularFile(file)) {
            if (!new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                    .strip()
                    .equals(FORMAT)) {
                throw new SqlException(
                        ErrorCode.STORAGE,
                        "The data folder " + root + " is in a format that this release cannot read: its file '"
                                + FORMAT_FILE + "' should say '" + FORMAT
                                + "'. Open it with the release that wrote it.");
            }
            return;
        }
        try (Stream<Path> entries = Files.list(root)) {
            if (entries.anyMatch(entry -> !BEFORE_FORMAT.contains(String.valueOf(entry.getFileName())))
                    && !Files.isRegularFile(file)) {
                throw new SqlException(
                        ErrorCode.STORAGE,
                        root + " holds other files and is not a Firn data folder. Name a new or empty folder.");
            }
        }
    }

    private static DataFolder lock(Path root) throws IOException {
        if (!OPEN.add(root)) {
            throw inUse(root, "this process");
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(root.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                String holder = Files.readString(root.resolve(LOCK_FILE)).strip();
                throw inUse(root, "another process" + (holder.isEmpty() ? "" : " (pid " + holder + ")"));
            }
            channel.truncate(0)
                    .write(StandardCharsets.UTF_8.encode(ProcessHandle.current().pid() + "\n"));
            locked = true;
            return new DataFolder(root, channel);
        } finally {
            if (!locked) {
                OPEN.remove(root);
                if (channel != null) {
                    channel.close();
                }
            }
        }
    }

    private static SqlException inUse(Path root, String holder) {
        return new SqlException(
                ErrorCode.DATA_FOLDER_IN_USE,
                "The data folder " + root + " is in use by " + holder + ". Close it there, or name another folder.");
    }

    private void writeFormat() throws IOException {
        if (!Files.exists(root.resolve(FORMAT_FILE))) {
            Path draft = root.resolve(FORMAT_FILE + ".new");
            Files.writeString(draft, FORMAT + "\n", StandardOpenOption.CREATE, StandardOpenOption.SYNC);
            Files.move(draft, root.resolve(FORMAT_FILE), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    public Path root() {
        return root;
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OPEN.remove(root);
        }
    }
}

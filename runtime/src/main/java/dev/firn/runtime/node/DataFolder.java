package dev.firn.runtime.node;

import dev.firn.cluster.ClusterProfile;
import dev.firn.cluster.ClusterSettings;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.journal.DeploymentId;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder that holds all of an account's data, locked against all processes but the nodes of one cluster. */
public final class DataFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);
    private static final String FORMAT = "firn data format 2";

    /** Today's format, or one that a node migrates from. */
    private static final Pattern KNOWN_FORMAT = Pattern.compile("firn data format [12]");

    private static final String FORMAT_FILE = "format";
    private static final String LOCK_FILE = "lock";
    private static final Set<String> BEFORE_FORMAT = Set.of(LOCK_FILE, "lost+found", ".DS_Store");

    /** Closing any channel to a file drops the whole process's lock on it, so a second open must not get that far. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel lock;
    private @Nullable FileChannel nodeLock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Opens the folder, making it if it is missing or empty. */
    public static DataFolder open(Path folder) {
        return open(folder, NodeConfig.EMBEDDED.cluster());
    }

    /** Opens the folder for a node, which shares it with those of other names unless it is embedded. */
    public static DataFolder open(Path folder, ClusterSettings node) {
        boolean shared = node.profile() != ClusterProfile.EMBEDDED;
        try {
            if (Files.exists(folder) && !Files.isDirectory(folder)) {
                throw new SqlException(ErrorCode.STORAGE, "The data folder " + folder + " is a file. Name a folder.");
            }
            Path root = Files.createDirectories(folder).toRealPath();
            checkFormat(root);
            makePrivate(root, node.profile());
            DataFolder opened = lock(root, shared);
            try {
                if (!Files.exists(root.resolve(FORMAT_FILE))) {
                    writeFormat(root);
                }
                if (shared) {
                    opened.lockNode(node.name());
                }
            } catch (IOException | SqlException e) {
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

    /** Refuses a folder that {@link #open} would for its format, without taking it from the nodes that run on it. */
    public static void checkReadable(Path folder) {
        try {
            if (Files.isDirectory(folder)) {
                checkFormat(folder);
            }
        } catch (IOException e) {
            throw SqlException.causedBy(e, ErrorCode.STORAGE, "Cannot read the data folder " + folder + ".");
        }
    }

    /**
     * It holds every row and password hash, so it is for this user of the machine alone. A production cluster's folder
     * stays open to its group, through which nodes on other machines may reach it.
     */
    private static void makePrivate(Path root, ClusterProfile profile) {
        if (!root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return;
        }
        try {
            Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(root);
            if (permissions.retainAll(PosixFilePermissions.fromString(
                    profile == ClusterProfile.PRODUCTION ? "rwxrwx---" : "rwx------"))) {
                Files.setPosixFilePermissions(root, permissions);
            }
        } catch (IOException e) {
            LOG.warn("The data folder {} is open to other users, and only its owner can change that", root);
        }
    }

    private static void checkFormat(Path root) throws IOException {
        Path file = root.resolve(FORMAT_FILE);
        if (Files.isRegularFile(file)) {
            if (!KNOWN_FORMAT.matcher(format(root)).matches()) {
                throw new SqlException(
                        ErrorCode.STORAGE,
                        "The data folder " + root + " is in a format that this release cannot read: its file '"
                                + FORMAT_FILE + "' should say '" + FORMAT
                                + "'. Open it with the release that wrote it, or restore a backup if the file is damaged.");
            }
            return;
        }
        if (Files.isRegularFile(root.resolve(DeploymentId.FILE))
                && Files.isDirectory(root.resolve("journal"))
                && !Files.isRegularFile(file)) {
            throw Damage.ofFile(root, file, Damage.LOST).error("Copy it from a backup.");
        }
        try (Stream<Path> entries = Files.list(root)) {
            if (entries.anyMatch(entry -> !comesBeforeFormat(String.valueOf(entry.getFileName())))
                    && !Files.isRegularFile(file)) {
                throw new SqlException(
                        ErrorCode.STORAGE,
                        root + " holds other files and is not a Firn data folder. Name a new or empty folder.");
            }
        }
    }

    private static String format(Path root) throws IOException {
        return new String(Files.readAllBytes(root.resolve(FORMAT_FILE)), StandardCharsets.UTF_8).strip();
    }

    /** Marks an open folder with today's format, which earlier releases refuse. Only a node does, as it starts. */
    static void markCurrent(Path root) {
        try {
            if (!format(root).equals(FORMAT)) {
                writeFormat(root);
            }
        } catch (IOException e) {
            throw Io.failure(e, "Cannot write to the data folder " + root + ": " + e.getMessage());
        }
    }

    private static boolean comesBeforeFormat(String name) {
        return BEFORE_FORMAT.contains(name) || name.startsWith(FolderStore.UNFINISHED);
    }

    private static DataFolder lock(Path root, boolean shared) throws IOException {
        if (!OPEN.add(root)) {
            throw inUse(root, "this process");
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(
                    root.resolve(LOCK_FILE),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE);
            if (channel.tryLock(0, Long.MAX_VALUE, shared) == null) {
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

    private void lockNode(String name) throws IOException {
        Path own = Files.createDirectories(root.resolve("local").resolve(name));
        nodeLock = FileChannel.open(own.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (nodeLock.tryLock() == null) {
            throw new SqlException(
                    ErrorCode.DATA_FOLDER_IN_USE,
                    "A node named " + name + " is already running on " + root
                            + ". Stop it, or set another firn.cluster.name.");
        }
    }

    private static SqlException inUse(Path root, String holder) {
        return new SqlException(
                ErrorCode.DATA_FOLDER_IN_USE,
                "The data folder " + root + " is in use by " + holder + ". Close it there, or name another folder.");
    }

    private static void writeFormat(Path root) throws IOException {
        new FolderStore().write(root.resolve(FORMAT_FILE), (FORMAT + "\n").getBytes(StandardCharsets.UTF_8));
    }

    public Path root() {
        return root;
    }

    @Override
    public void close() {
        try (FileChannel own = nodeLock) {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OPEN.remove(root);
        }
    }
}

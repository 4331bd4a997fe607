package dev.firn.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** The key with which nodes that share a data folder prove themselves to each other. The first of them makes it. */
public final class ClusterKey {
    public static final String FILE = "cluster-key.p12";

    /** PKCS #12 requires a password. The file's permissions are what keeps the key secret. */
    private static final String PASSWORD = "no-secret";

    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rw-------");

    private ClusterKey() {}

    /** Fails if another user of the machine could know the key. */
    static synchronized Tls in(Path folder) throws IOException {
        Path key = folder.resolve(FILE);
        // Only its owner can enter a temporary folder.
        Path drafts = Files.createTempDirectory(folder, FILE + ".");
        Path draft = drafts.resolve(FILE);
        try (FileChannel lockFile = FileChannel.open(
                        folder.resolve("cluster-key.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                FileLock unused = lockFile.lock()) {
            if (Files.notExists(key, LinkOption.NOFOLLOW_LINKS)) {
                generate(draft);
                Files.move(draft, key, StandardCopyOption.ATOMIC_MOVE);
            }
            checkPrivate(key, drafts);
        } finally {
            Files.deleteIfExists(draft);
            Files.delete(drafts);
        }
        return new Tls(key, key, PASSWORD);
    }

    /** The JDK has no API that makes a certificate. Its dates are wide, so that no clock makes it invalid. */
    private static void generate(Path file) throws IOException {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "node",
                        "-dname",
                        "CN=firn",
                        "-startdate",
                        "2000/01/01",
                        "-validity",
                        "365000",
                        "-storetype",
                        "PKCS12",
                        "-storepass",
                        PASSWORD,
                        "-keystore",
                        file.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException("keytool failed: " + output.strip());
        }
        if (hasPermissions(file)) {
            Files.setPosixFilePermissions(file, PRIVATE);
        }
        try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
            written.force(true);
        }
    }

    /** @param own something that this process has made, which shows who its user is */
    private static void checkPrivate(Path key, Path own) throws IOException {
        if (hasPermissions(key)) {
            PosixFileAttributes found = Files.readAttributes(key, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (!PRIVATE.containsAll(found.permissions()) || !found.owner().equals(Files.getOwner(own))) {
                throw new IOException("it belongs to another user, or others can read it. Stop all nodes and delete"
                        + " it, and the next start makes a new one.");
            }
        }
    }

    private static boolean hasPermissions(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}

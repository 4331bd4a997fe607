package dev.firn.persistence.journal;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Immutable files for what is too large for an event or a message. Each belongs to one revision of its owner. */
public final class Attachments {
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-[0-9a-f-]{36}\\.cbor");

    private final Path folder;

    public Attachments(Path folder) {
        this.folder = folder;
    }

    /** Writes and syncs a new file, and names it. */
    public String write(long revision, byte[] content) {
        String name = revision + "-" + UUID.randomUUID() + ".cbor";
        try {
            createSynced(folder);
            try (FileChannel file =
                    FileChannel.open(folder.resolve(name), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
                    file.write(rest);
                }
                file.force(true);
            }
            sync(folder);
            return name;
        } catch (IOException e) {
            throw failed("write to", e);
        }
    }

    /** The file's content; none if it has been deleted. */
    public Optional<byte[]> read(String name) {
        try {
            return Optional.of(Files.readAllBytes(folder.resolve(name)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failed("read from", e);
        }
    }

    /** Deletes the files of all revisions up to that of the named one, which replaces them, and counts them. */
    public int deleteReplacedBy(String name) {
        long revision = revision(name);
        try (Stream<Path> files = Files.list(folder)) {
            int deleted = 0;
            for (Path file : files.toList()) {
                String other = file.getFileName().toString();
                if (!other.equals(name) && revision(other) <= revision && Files.deleteIfExists(file)) {
                    deleted++;
                }
            }
            return deleted;
        } catch (IOException e) {
            throw failed("delete from", e);
        }
    }

    private static long revision(String name) {
        Matcher matcher = NAME.matcher(name);
        return matcher.matches() ? Long.parseLong(matcher.group(1)) : Long.MAX_VALUE;
    }

    /** Makes a folder that is still there after a power cut. */
    static void createSynced(Path folder) throws IOException {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createSynced(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    private SqlException failed(String action, IOException cause) {
        return SqlException.causedBy(
                cause, ErrorCode.STORAGE, "Cannot " + action + " " + folder + ". Check its disk and its permissions.");
    }
}

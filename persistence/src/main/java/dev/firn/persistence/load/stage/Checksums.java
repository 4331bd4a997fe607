package dev.firn.persistence.load.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.firn.planner.error.CancelScope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * The checksums of local files, remembered so that a repeated COPY does not read unchanged files again.
 *
 * <p>Size and modification time do not show that a file is unchanged, since archivers and sync tools set the time. The
 * inode's change time does: every write moves it, and no program can set it. It is kept only in memory, because a load
 * moves it too, by linking the file into the scratch folder.
 */
final class Checksums {
    static final Checksums SHARED = new Checksums(InstantSource.system(), Checksums::read);

    /** File times move in steps of up to this, so a file that changed more recently could change again unseen. */
    private static final Duration COARSEST_STEP = Duration.ofSeconds(2);

    private static final int MAX_FILES = 100_000;

    interface Reader {
        long checksum(Path file) throws IOException;
    }

    private record State(Object inode, Object size, Object modified, FileTime changed) {}

    private final Cache<State, Long> known =
            CacheBuilder.newBuilder().maximumSize(MAX_FILES).build();
    private final InstantSource clock;
    private final Reader reader;

    Checksums(InstantSource clock, Reader reader) {
        this.clock = clock;
        this.reader = reader;
    }

    long of(Path file) throws IOException {
        if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return reader.checksum(file);
        }
        State state = state(file);
        Long remembered = known.getIfPresent(state);
        if (remembered != null) {
            return remembered;
        }
        boolean settled = state.changed().toInstant().plus(COARSEST_STEP).isBefore(clock.instant());
        long checksum = reader.checksum(file);
        if (settled && state.equals(state(file))) {
            known.put(state, checksum);
        }
        return checksum;
    }

    private static State state(Path file) throws IOException {
        Map<String, Object> found = Files.readAttributes(file, "unix:fileKey,size,lastModifiedTime,ctime");
        return new State(
                requireNonNull(found.get("fileKey")),
                requireNonNull(found.get("size")),
                requireNonNull(found.get("lastModifiedTime")),
                (FileTime) requireNonNull(found.get("ctime")));
    }

    /** Two different CRCs give 64 bits at the speed of memory. */
    static long read(Path file) throws IOException {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(channel.size() + 1, 256 * 1024));
            while (channel.read(buffer.clear()) >= 0) {
                CancelScope.current().check();
                high.update(buffer.flip());
                low.update(buffer.rewind());
            }
        }
        return high.getValue() << 32 | low.getValue();
    }
}

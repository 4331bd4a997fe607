package dev.firn.persistence.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.persistence.version.ChangeBatch;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.jspecify.annotations.Nullable;

/** One Chronicle queue of an inbox. A queue cannot free the entries already read, so an inbox is a series of small ones. */
final class Segment {
    /** Chronicle grows its file by a block at a time, and takes no entry of over a quarter of one. */
    private static final int SMALL_BLOCK = 256 << 10;

    private static final int LARGE_BLOCK = 12 << 20;
    /** A segment of small batches ends early, so that a trickle of changes keeps little disk. */
    private static final int SMALL_SEGMENT = 3 * SMALL_BLOCK;

    private static final int HEADER_BYTES = 64;

    static {
        // The monitor remembers the folder of every queue that was ever opened, and each segment has a new one.
        System.getProperties().putIfAbsent("chronicle.disk.monitor.disable", "true");
    }

    private record Open(ChronicleQueue queue, ExcerptAppender appender, ExcerptTailer tailer) {}

    private final Path folder;
    private final int blockBytes;
    private final Map<String, Long> newest = new HashMap<>();
    private @Nullable Open open;
    private long bytes;
    private int batches;
    private boolean allApplied = true;
    /** The index of the first batch that may not have been applied. */
    private long head;

    /** A segment that takes batches like the given one. */
    Segment(Path folder, ChangeBatch first) {
        this.folder = folder;
        blockBytes = fits(first, SMALL_BLOCK) ? SMALL_BLOCK : LARGE_BLOCK;
    }

    boolean isFull(long mostBytes) {
        return bytes >= (blockBytes == SMALL_BLOCK ? Math.min(mostBytes, SMALL_SEGMENT) : mostBytes);
    }

    boolean takes(ChangeBatch batch) {
        return fits(batch, blockBytes);
    }

    private static boolean fits(ChangeBatch batch, int blockBytes) {
        return size(batch) < blockBytes / 5;
    }

    static long size(ChangeBatch batch) {
        byte[] rows = batch.commit();
        return HEADER_BYTES + (rows == null ? 0L : rows.length);
    }

    long bytes() {
        return bytes;
    }

    int batches() {
        return batches;
    }

    boolean isOpen() {
        return open != null;
    }

    boolean allApplied() {
        return allApplied;
    }

    void append(ChangeBatch batch) {
        ExcerptAppender appender = open().appender();
        try (DocumentContext document = appender.writingDocument()) {
            write(Objects.requireNonNull(document.wire()).bytes(), batch);
        }
        if (allApplied) {
            head = appender.lastIndexAppended();
            allApplied = false;
        }
        bytes += size(batch);
        batches++;
        newest.merge(batch.table(), batch.version(), Math::max);
    }

    /** Hands over the table's batches with a version in (after, upTo], as they arrived. */
    void read(String table, long after, long upTo, Consumer<ChangeBatch> reader) {
        if (newest.getOrDefault(table, 0L) > after) {
            scan((from, version, rest) -> {
                if (from.equals(table) && version > after && version <= upTo) {
                    reader.accept(readRest(from, version, rest));
                }
                return true;
            });
        }
    }

    /** Moves past the batches that a consumer at these versions has no more use for. */
    void release(Map<String, Long> consumed) {
        newest.entrySet().removeIf(last -> last.getValue() <= consumed.getOrDefault(last.getKey(), Long.MAX_VALUE));
        if (newest.isEmpty()) {
            allApplied = true;
        } else {
            head = scan((table, version, rest) -> version <= consumed.getOrDefault(table, Long.MAX_VALUE));
        }
    }

    @FunctionalInterface
    private interface Visitor {
        /** Returns whether to go on to the next batch. */
        boolean visit(String table, long version, Bytes<?> rest);
    }

    /** Visits batches from the head on, and gives the index of the last one visited. */
    private long scan(Visitor visitor) {
        ExcerptTailer tailer = open().tailer();
        long last = head;
        for (boolean more = tailer.moveToIndex(head); more; ) {
            try (DocumentContext document = tailer.readingDocument()) {
                more = document.isPresent();
                if (more) {
                    last = document.index();
                    Bytes<?> in = Objects.requireNonNull(document.wire()).bytes();
                    more = visitor.visit(Objects.requireNonNull(in.readUtf8()), in.readLong(), in);
                }
            }
        }
        return last;
    }

    private static void write(Bytes<?> out, ChangeBatch batch) {
        byte[] commit = Objects.requireNonNull(batch.commit());
        out.writeUtf8(batch.table());
        out.writeLong(batch.version());
        out.writeInt(checksum(batch.table(), batch.version(), commit));
        out.writeInt(commit.length);
        out.write(commit);
    }

    private static ChangeBatch readRest(String table, long version, Bytes<?> in) {
        int checksum = in.readInt();
        int length = in.readInt();
        if (length < 0 || length > in.readRemaining()) {
            throw damaged(table);
        }
        byte[] commit = new byte[length];
        if (in.read(commit) != length || checksum != checksum(table, version, commit)) {
            throw damaged(table);
        }
        return new ChangeBatch(table, version, commit);
    }

    private static int checksum(String table, long version, byte[] commit) {
        CRC32C crc = new CRC32C();
        crc.update((table + version).getBytes(UTF_8));
        crc.update(commit);
        return (int) crc.getValue();
    }

    private static IllegalStateException damaged(String table) {
        return new IllegalStateException("A change batch of " + table + " is damaged.");
    }

    private Open open() {
        if (open == null) {
            ChronicleQueue queue = SingleChronicleQueueBuilder.binary(folder)
                    .blockSize(blockBytes)
                    .build();
            open = new Open(queue, queue.createAppender(), queue.createTailer());
        }
        return open;
    }

    /** Releases file descriptors and mappings. The next use opens the queue again. */
    void close() {
        if (open != null) {
            open.queue().close();
            open = null;
        }
    }

    void delete() {
        close();
        Inboxes.deleteFolder(folder);
    }
}

package dev.firn.persistence.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Written;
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
    private static final int BLOCK_BYTES = 1 << 20;
    private static final int HEADER_BYTES = 160;

    static {
        // The monitor remembers the folder of every queue that was ever opened, and each segment has a new one.
        System.getProperties().putIfAbsent("chronicle.disk.monitor.disable", "true");
    }

    private record Open(ChronicleQueue queue, ExcerptAppender appender, ExcerptTailer tailer) {}

    private final Path folder;
    private final Map<String, Long> newest = new HashMap<>();
    private @Nullable Open open;
    private long bytes;
    private boolean allApplied = true;
    /** The index of the first batch that may not have been applied. */
    private long head;

    Segment(Path folder) {
        this.folder = folder;
    }

    static long size(ChangeBatch batch) {
        byte[] rows = batch.change().rows();
        return HEADER_BYTES + (rows == null ? 0L : rows.length);
    }

    long bytes() {
        return bytes;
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
        Edit edit = batch.change().edit();
        byte[] rows = batch.change().rows();
        out.writeUtf8(batch.table());
        out.writeLong(batch.version());
        out.writeInt(batch.edits());
        out.writeUtf8(edit.name());
        out.writeLong(edit.startedAt());
        out.writeLong(edit.firstPosition());
        out.writeLong(edit.positions());
        out.writeLong(edit.inserted());
        out.writeLong(edit.deleted());
        out.writeLong(edit.bytes());
        out.writeInt(checksum(edit.name(), rows));
        out.writeInt(rows == null ? -1 : rows.length);
        if (rows != null) {
            out.write(rows);
        }
    }

    private static ChangeBatch readRest(String table, long version, Bytes<?> in) {
        int edits = in.readInt();
        Edit edit = new Edit(
                Objects.requireNonNull(in.readUtf8()),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong());
        int checksum = in.readInt();
        int length = in.readInt();
        if (length > in.readRemaining()) {
            throw damaged(table);
        }
        byte[] rows = length < 0 ? null : new byte[length];
        if ((rows != null && length > 0 && in.read(rows) != length) || checksum != checksum(edit.name(), rows)) {
            throw damaged(table);
        }
        return new ChangeBatch(table, version, edits, new Written(edit, rows));
    }

    /** Covers all that a refresh takes from a batch. The rest is checked against the producer's versions. */
    private static int checksum(String edit, byte @Nullable [] rows) {
        CRC32C crc = new CRC32C();
        crc.update(edit.getBytes(UTF_8));
        if (rows != null) {
            crc.update(rows);
        }
        return (int) crc.getValue();
    }

    private static IllegalStateException damaged(String table) {
        return new IllegalStateException("A change batch of " + table + " is damaged.");
    }

    private Open open() {
        if (open == null) {
            ChronicleQueue queue = SingleChronicleQueueBuilder.binary(folder)
                    .blockSize(BLOCK_BYTES)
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

package dev.firn.persistence.load.memory;

import com.google.common.collect.Iterators;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;

/**
 * The open file of a segment. Its entries are in blocks that each end in a CRC32C, so a search reads a few blocks and
 * still vouches for every byte that it uses.
 */
final class LoadSegmentFile implements Closeable {
    /** Of all segments in this process. */
    static final LongAdder BYTES_READ = new LongAdder();

    private static final int BLOCK_ENTRIES = 32;
    private static final int BLOCK_BYTES = BLOCK_ENTRIES * LoadEntry.BYTES + Integer.BYTES;

    /** Enough for the path of a search, most of which the search for the next key follows too. */
    private static final int CACHED_BLOCKS = 64;

    private final Store store;
    private final Path path;
    private final LoadSegment segment;
    private final Runnable giveBack;
    private final FileChannel channel;
    private final Map<Long, ByteBuffer> blocks = new LinkedHashMap<>(16, 0.75f, true);

    LoadSegmentFile(Store store, Path folder, LoadSegment segment) throws IOException {
        this.store = store;
        this.path = folder.resolve(segment.name());
        this.segment = segment;
        giveBack = store.borrow(List.of(path));
        try {
            channel = FileChannel.open(path);
        } catch (IOException e) {
            giveBack.run();
            throw e;
        }
    }

    /** Stores sorted entries, under a name that it adds their checksum to. */
    static LoadSegment write(Store store, Path folder, String name, Iterator<LoadEntry> entries) throws IOException {
        FolderStore.createSynced(folder);
        Path draft = folder.resolve(name);
        long count = 0;
        long expires = 0;
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
            ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
            while (entries.hasNext()) {
                LoadEntry entry = entries.next();
                entry.writeTo(block);
                expires = Math.max(expires, entry.expires());
                if (++count % BLOCK_ENTRIES == 0 || !entries.hasNext()) {
                    block.putInt(checksum(block, block.position()));
                    out.write(block.array(), 0, block.position());
                    block.clear();
                }
            }
        }
        Path sealed = FileChecksum.seal(draft);
        store.keep(sealed);
        store.keep(folder);
        return new LoadSegment(
                String.valueOf(sealed.getFileName()), count, LoadMemory.UNCOMMITTED, Long.MAX_VALUE, expires);
    }

    private static int checksum(ByteBuffer block, int length) {
        CRC32C crc = new CRC32C();
        crc.update(block.slice(0, length));
        return (int) crc.getValue();
    }

    /** The latest entry with the key that is not hidden. */
    Optional<LoadEntry> find(LoadEntry.Key key) {
        LoadEntry wanted = new LoadEntry(key, segment.until(), 0, 0, 0);
        long low = 0;
        long high = segment.entries();
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (LoadEntry.ORDER.compare(entry(middle), wanted) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < segment.entries() && entry(low).key().equals(key)
                ? Optional.of(entry(low).committedAt(segment.stamp()))
                : Optional.empty();
    }

    /** The entries that are not hidden, in order. */
    Iterator<LoadEntry> entries() {
        Iterator<LoadEntry> all =
                Iterators.transform(LongStream.range(0, segment.entries()).iterator(), this::entry);
        return Iterators.transform(
                Iterators.filter(all, entry -> entry.stamp() <= segment.until()),
                entry -> entry.committedAt(segment.stamp()));
    }

    private LoadEntry entry(long index) {
        ByteBuffer block = blocks.computeIfAbsent(
                index / BLOCK_ENTRIES, number -> Io.get(() -> read(number), e -> FileErrors.cannot("read", path, e)));
        if (blocks.size() > CACHED_BLOCKS) {
            blocks.remove(blocks.keySet().iterator().next());
        }
        return LoadEntry.readFrom(block.position((int) (index % BLOCK_ENTRIES) * LoadEntry.BYTES));
    }

    private ByteBuffer read(long number) throws IOException {
        int length = (int) Math.min(BLOCK_ENTRIES, segment.entries() - number * BLOCK_ENTRIES) * LoadEntry.BYTES;
        ByteBuffer block = ByteBuffer.allocate(length + Integer.BYTES);
        int read = 0;
        while (read >= 0 && block.hasRemaining()) {
            read = channel.read(block, number * BLOCK_BYTES + block.position());
        }
        BYTES_READ.add(block.position());
        if (block.hasRemaining() || block.getInt(length) != checksum(block, length)) {
            store.distrust(List.of(path));
            throw store.damaged(path, Damage.CHANGED);
        }
        return block;
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            giveBack.run();
        }
    }
}

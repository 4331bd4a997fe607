package dev.firn.persistence.index;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The entries of one index: a RocksDB without a log, in a folder of its own, so that its damage touches no other. A thread
 * must {@link #enter} before it uses them, since RocksDB crashes the process if it is closed while in use.
 */
final class IndexEntries {
    private static final Logger LOG = LoggerFactory.getLogger(IndexEntries.class);

    private final Path folder;
    private final Options options;
    private final RocksDB db;
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final CompactRangeOptions compaction = new CompactRangeOptions().setExclusiveManualCompaction(false);

    private int users;
    private boolean closing;
    private boolean kept;

    private IndexEntries(Path folder, Options options) throws RocksDBException {
        this.folder = folder;
        this.options = options;
        db = RocksDB.open(options, folder.toString());
    }

    /** It takes the options over. */
    static IndexEntries open(Path folder, Options options) throws RocksDBException {
        try {
            return new IndexEntries(folder, options);
        } catch (RocksDBException e) {
            options.close();
            throw e;
        }
    }

    Path folder() {
        return folder;
    }

    /** False if they are closing. Otherwise {@link #leave} must follow. */
    synchronized boolean enter() {
        users += closing ? 0 : 1;
        return !closing;
    }

    synchronized void leave() {
        if (--users == 0 && closing) {
            release();
        }
    }

    /** Takes effect when the last user leaves. Unless they are kept, their folder goes too. */
    synchronized void close(boolean keep) {
        if (!closing) {
            closing = true;
            kept = keep;
            compaction.setCanceled(true);
            if (users == 0) {
                release();
            }
        }
    }

    private void release() {
        db.close();
        compaction.close();
        unlogged.close();
        options.close();
        if (!kept) {
            delete(folder);
        }
    }

    static void delete(Path folder) {
        try {
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            LOG.warn("Cannot delete the index {}", folder, e);
        }
    }

    /** Adds rows that have the columns of {@link IndexShape#rows}. */
    void put(List<KeyTerm> terms, VectorTable rows) throws RocksDBException {
        List<ColumnVector> columns = rows.columns();
        LongVector positions = (LongVector) columns.get(terms.size());
        ColumnVector[] covered =
                columns.subList(terms.size() + 1, columns.size()).toArray(ColumnVector[]::new);
        ByteSink bytes = new ByteSink();
        try (WriteBatch batch = new WriteBatch()) {
            for (int row = 0; row < rows.rows(); row++) {
                for (int i = 0; i < terms.size(); i++) {
                    KeyBytes.put(bytes, terms.get(i), columns.get(i), row);
                }
                KeyBytes.putPosition(bytes, positions.units(row));
                byte[] key = bytes.copy();
                bytes.truncate(0);
                RowBytes.put(bytes, covered, row);
                batch.put(key, bytes.copy());
                bytes.truncate(0);
            }
            db.write(unlogged, batch);
        }
    }

    void remove(List<byte[]> keys) throws RocksDBException {
        try (WriteBatch batch = new WriteBatch()) {
            for (byte[] key : keys) {
                batch.delete(key);
            }
            db.write(unlogged, batch);
        }
    }

    void compact(byte @Nullable [] from, byte @Nullable [] to) throws RocksDBException {
        db.compactRange(db.getDefaultColumnFamily(), from, to, compaction);
    }

    void flush() throws RocksDBException {
        try (FlushOptions waiting = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            db.flush(waiting);
        }
    }

    /** RocksDB takes a manifest that has been cut short for an earlier state, which has a lower number. */
    long lastWrite() {
        return db.getLatestSequenceNumber();
    }

    long unwrittenBytes() throws RocksDBException {
        return db.getLongProperty("rocksdb.cur-size-all-mem-tables");
    }

    long storedBytes() throws RocksDBException {
        return db.getLongProperty("rocksdb.total-sst-files-size");
    }

    RocksIterator iterator(ReadOptions reading) {
        return db.newIterator(reading);
    }
}

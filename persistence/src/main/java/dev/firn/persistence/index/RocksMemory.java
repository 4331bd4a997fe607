package dev.firn.persistence.index;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.VectorMemTableConfig;
import org.rocksdb.WriteBufferManager;

/** The one block cache and write budget of a node's indexes, and the options that hold each to them. */
final class RocksMemory implements AutoCloseable {
    private final LRUCache blocks;
    private final WriteBufferManager unwritten;
    private final long writeBytes;

    private RocksMemory(long bytes) {
        blocks = new LRUCache(bytes, 4);
        writeBytes = bytes / 2;
        unwritten = new WriteBufferManager(writeBytes, blocks);
    }

    /** Unpacks RocksDB into the folder, since a kill would leave it behind in the temporary one. */
    static RocksMemory of(long bytes, Path folder) throws IOException {
        Files.createDirectories(folder);
        NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
        return new RocksMemory(bytes);
    }

    /** Nothing reads an index while it is built, so its entries are sorted in bulk and merged once, at the end. */
    Options optionsToBuild() {
        return options()
                .setCreateIfMissing(true)
                .setDisableAutoCompactions(true)
                .setAllowConcurrentMemtableWrite(false)
                .setMemTableConfig(new VectorMemTableConfig());
    }

    Options options() {
        return new Options()
                .setWriteBufferManager(unwritten)
                .setWriteBufferSize(writeBytes / 3)
                .setArenaBlockSize(128 << 10)
                .setAllowFAllocate(false)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setMaxOpenFiles(128)
                .setMaxFileOpeningThreads(1)
                .setTargetFileSizeBase(128 << 20)
                .setInfoLogLevel(InfoLogLevel.ERROR_LEVEL)
                .setKeepLogFileNum(1)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                .setAvoidFlushDuringShutdown(true)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(blocks)
                        .setBlockSize(2048)
                        .setCacheIndexAndFilterBlocks(true)
                        .setIndexType(IndexType.kTwoLevelIndexSearch));
    }

    /** Open databases keep their own share of both. */
    @Override
    public void close() {
        unwritten.close();
        blocks.close();
    }
}

package dev.firn.persistence.table;

import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Slice;

/** Counts the files that one piece of work hands to its scans after pruning, and their rows. */
public final class ReadCounter {
    private long files;
    private long rows;
    private long bytes;

    /** Rows of the tail, which no file has. */
    void countInline(Slice slice) {
        rows += slice.rows();
        bytes += slice.fragment().bytes();
    }

    /** Entries of an index. */
    void countIndexed(long entries, long entryBytes) {
        rows += entries;
        bytes += entryBytes;
    }

    /** Some of a file's row groups, whose bytes are reckoned by their share of its rows. */
    void count(DataFile file, long rowsRead) {
        files++;
        rows += rowsRead;
        bytes += rowsRead == file.rows() ? file.bytes() : (long) ((double) file.bytes() * rowsRead / file.rows());
    }

    public long files() {
        return files;
    }

    public long bytes() {
        return bytes;
    }

    public long rows() {
        return rows;
    }
}

package dev.firn.persistence.table;

import dev.firn.persistence.manifest.DataFile;

/** Counts the files that one piece of work hands to its scans after pruning, and their rows. */
public final class ReadCounter {
    private long files;
    private long rows;
    private long bytes;

    void count(DataFile file) {
        files++;
        rows += file.rows();
        bytes += file.bytes();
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

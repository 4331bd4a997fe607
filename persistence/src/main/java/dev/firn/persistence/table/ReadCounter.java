package dev.firn.persistence.table;

import dev.firn.persistence.manifest.DataFile;

/** Counts the files that one piece of work hands to its scans after pruning, and their rows. */
public final class ReadCounter {
    private long files;
    private long rows;

    void count(DataFile file) {
        files++;
        rows += file.rows();
    }

    public long files() {
        return files;
    }

    public long rows() {
        return rows;
    }
}

package dev.firn.persistence.version;

/**
 * What a piece of work asked of one index.
 *
 * @param index its table and key
 * @param bytes its size on disk
 */
public record IndexUse(String index, long bytes, long lookups, long rowsFound) {
    public IndexUse plus(IndexUse later) {
        return new IndexUse(index, later.bytes, lookups + later.lookups, rowsFound + later.rowsFound);
    }
}

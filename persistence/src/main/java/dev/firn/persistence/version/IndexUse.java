package dev.firn.persistence.version;

/**
 * What a piece of work asked of one index.
 *
 * @param table its id
 * @param bytes its size on disk
 */
public record IndexUse(String table, int part, String key, long bytes, long lookups, long rowsFound) {
    public IndexUse plus(IndexUse later) {
        return new IndexUse(table, part, key, later.bytes, lookups + later.lookups, rowsFound + later.rowsFound);
    }
}

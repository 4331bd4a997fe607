package dev.firn.persistence.version;

/** How many rows some commits added and removed. An update counts as both. */
public record RowCounts(long inserted, long deleted) {
    public static final RowCounts NONE = new RowCounts(0, 0);
}

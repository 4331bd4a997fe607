package dev.firn.persistence.version;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a writer has added to and removed from a table, and that no version has yet. Any files are synced.
 *
 * @param name that of the file that describes it, if there is one; otherwise just a name of its own
 * @param startedAt when the attempt began; the table refuses an attempt so old that its files may have been swept
 * @param offset how many positions the earlier edits of its transaction take
 * @param record what it does, with its rows if they are few; none if that is in a file
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
public record Edit(String name, long startedAt, long offset, EditTotals totals, byte @Nullable [] record) {
    /** An edit keeps this many bytes of rows in its record. The rest go to Parquet files. */
    public static final int MAX_ROW_BYTES = 1536 << 10;

    /** The longest record, which also has the removed positions and describes any files. */
    public static final int MAX_RECORD_BYTES = MAX_ROW_BYTES + (256 << 10);

    /** A transaction's own rows are numbered from here until its commit gives them their positions. */
    public static final long PROVISIONAL = 1L << 62;

    public long inserted() {
        return totals.inserted();
    }

    public long deleted() {
        return totals.deleted();
    }

    public long bytes() {
        return totals.bytes();
    }

    /** The same edit as the next of a transaction. */
    public Edit after(List<Edit> earlier) {
        return new Edit(name, startedAt, EditTotals.of(earlier).positions(), totals, record);
    }
}

package dev.firn.persistence.version;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a writer has added to and removed from a table, in synced files that no version lists yet, or carried.
 *
 * @param name the file that describes the edit; with carried rows, just a name of its own
 * @param startedAt when the attempt began; the table refuses an attempt so old that its files may have been swept
 * @param firstPosition where its rows start in the table's numbering; 0 until the table places it
 * @param positions how many positions its rows need, hidden state included
 * @param inserted visible rows added, where an update counts here and as deleted
 * @param bytes the size of its files, or of its carried rows
 */
public record Edit(
        String name,
        long startedAt,
        long firstPosition,
        long positions,
        long inserted,
        long deleted,
        long bytes,
        @Nullable CarriedRows carried) {

    public Edit(
            String name, long startedAt, long firstPosition, long positions, long inserted, long deleted, long bytes) {
        this(name, startedAt, firstPosition, positions, inserted, deleted, bytes, null);
    }

    public static Edit carrying(String name, long startedAt, CarriedRows rows) {
        int count = rows.rows().size();
        return new Edit(name, startedAt, 0, count, count, 0, rows.bytes(), rows);
    }

    public Edit placedAt(long position) {
        return new Edit(name, startedAt, position, positions, inserted, deleted, bytes, carried);
    }

    /** For a change batch, whose reader finds carried rows in the version that it is given. */
    public Edit withoutRows() {
        return new Edit(name, startedAt, firstPosition, positions, inserted, deleted, bytes);
    }

    /** What its rows add to a message or an event. */
    public long carriedBytes() {
        return carried == null ? 0 : bytes;
    }

    /** Merges this edit with the next, if both carry rows of the same types and neither has positions yet. */
    public Optional<Edit> joinedWith(Edit next) {
        return carried != null
                        && next.carried != null
                        && firstPosition == 0
                        && next.firstPosition == 0
                        && carried.hasColumnsOf(next.carried)
                ? Optional.of(carrying(name, startedAt, carried.plus(next.carried)))
                : Optional.empty();
    }

    /** Whether readers see a difference: a refresh may change hidden state alone. */
    public boolean visible() {
        return inserted + deleted > 0;
    }
}

package dev.firn.persistence.version;

/**
 * Rows that a writer has added to and removed from a table, in synced files that no version lists yet.
 *
 * @param name the file that describes the edit
 * @param startedAt when the attempt began; the table refuses an attempt so old that its files may have been swept
 * @param firstPosition where its rows start in the table's numbering; 0 until the table places it
 * @param positions how many positions its rows need, hidden state included
 * @param inserted visible rows added, where an update counts here and as deleted
 * @param bytes the size of its files
 */
public record Edit(
        String name, long startedAt, long firstPosition, long positions, long inserted, long deleted, long bytes) {
    public Edit placedAt(long position) {
        return new Edit(name, startedAt, position, positions, inserted, deleted, bytes);
    }

    /** Whether readers see a difference: a refresh may change hidden state alone. */
    public boolean visible() {
        return inserted + deleted > 0;
    }
}

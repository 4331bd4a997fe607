package dev.firn.actors.protocol;

/**
 * The batches of one producer that a commit holds. It is refused with CONFLICT if the table has the first already.
 *
 * @param first the lowest of their sequences
 * @param last the highest, which the table remembers
 */
public record Mark(String producer, long first, long last) {
    /** Keeps a table's state, and a commit, inside one message. */
    public static final int MAX_PRODUCERS = 256;

    /** A producer's highest sequence in a table, and the stamp of that commit. */
    public record Reached(long sequence, long stamp) implements Message {
        public static final Reached NOTHING = new Reached(-1, 0);
    }
}

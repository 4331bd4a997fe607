package dev.firn.actors.protocol;

/**
 * The batches of one producer that a commit holds. It is refused with CONFLICT if the table has the first already.
 *
 * @param first the lowest of their sequences
 * @param last the highest, which the table remembers
 */
public record Mark(String producer, long first, long last) {
    /** Of one message, and of one table in a week, which keeps its state small. */
    public static final int MAX_PRODUCERS = 256;

    /** A producer's highest sequence in a table, and the stamp of that commit. */
    public record Reached(long sequence, long stamp) implements Message {
        public static final Reached NOTHING = new Reached(-1, 0);

        private static final long UNCERTAIN = -1;

        public Reached asOf(long instant) {
            return stamp <= instant ? this : new Reached(sequence, UNCERTAIN);
        }

        /** Whether the sequence is only a bound, in a clone of a past version. */
        public boolean isUncertain() {
            return stamp == UNCERTAIN;
        }
    }
}

package dev.firn.persistence.version;

/**
 * What a reader keeps a table from letting go of.
 *
 * @param version this one and the changes after it stay in every later checkpoint
 * @param checkpoint the files of this one and the commits after it are not deleted
 */
public record Pin(long version, long checkpoint) {
    public static final Pin NOTHING = new Pin(Long.MAX_VALUE, Long.MAX_VALUE);

    public Pin and(Pin other) {
        return new Pin(Math.min(version, other.version), Math.min(checkpoint, other.checkpoint));
    }

    /** For upkeep, which reads one checkpoint and nothing later. */
    public Pin filesOnly() {
        return new Pin(Long.MAX_VALUE, checkpoint);
    }

    /** For a reader that has finished with the files, and will come back for later versions. */
    public Pin withoutFiles() {
        return new Pin(version, Long.MAX_VALUE);
    }
}

package dev.firn.actors.api;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Lets a batch be sent again without its rows being added twice. A table stores each producer's highest sequence in the
 * commit that adds the rows, and skips any batch at or below it, across crashes and nodes too.
 *
 * <p>A table never forgets a producer. It refuses a new one while 256 others have written within a week.
 *
 * @param producer names one ordered source, such as a Kafka partition or a file, in 1 to 64 bytes of UTF-8
 * @param sequence from 0 up, and higher for each new batch, such as the offset of its last record. Gaps are fine
 */
public record IdempotencyKey(String producer, long sequence) {
    private static final int MAX_PRODUCER_BYTES = 64;

    /** Refuses a producer or a sequence that is out of range. */
    public IdempotencyKey {
        if (producer.isEmpty() || producer.getBytes(UTF_8).length > MAX_PRODUCER_BYTES) {
            throw new IllegalArgumentException("A producer's name has from 1 to " + MAX_PRODUCER_BYTES + " bytes.");
        }
        if (sequence < 0) {
            throw new IllegalArgumentException("A sequence cannot be negative.");
        }
    }
}

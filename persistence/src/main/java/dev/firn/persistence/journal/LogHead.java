package dev.firn.persistence.journal;

/** Which of an actor's events the journal must have: those after {@code trimmed}, up to {@code last}. */
public record LogHead(long trimmed, long last) {
    static final LogHead NONE = new LogHead(0, 0);

    /** Whether all that an earlier head promised is still promised, so that what is missing has been lost. */
    boolean keepsAllOf(LogHead earlier) {
        return trimmed == earlier.trimmed && last >= earlier.last;
    }
}

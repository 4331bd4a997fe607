package dev.firn.actors.api;

import java.time.Duration;
import java.util.Optional;

/**
 * A dynamic table's TARGET_LAG: how far it may fall behind the base tables.
 *
 * @param budget whole milliseconds, from 100 up; empty for {@link #DOWNSTREAM}
 */
public record Lag(Optional<Duration> budget) {
    /** The table refreshes only when a table that reads it does. */
    public static final Lag DOWNSTREAM = new Lag(Optional.empty());

    /** Refuses less than 100 milliseconds, and fractions of one. */
    public Lag {
        if (budget.filter(time -> time.compareTo(Duration.ofMillis(100)) < 0 || time.toNanosPart() % 1_000_000 != 0)
                .isPresent()) {
            throw new IllegalArgumentException(
                    "A lag is a whole number of milliseconds, from 100 up, and not " + budget.get() + ".");
        }
    }

    /** A lag of at most this much. */
    public static Lag of(Duration budget) {
        return new Lag(Optional.of(budget));
    }
}

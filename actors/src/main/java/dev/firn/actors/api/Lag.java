package dev.firn.actors.api;

import java.time.Duration;
import java.util.Optional;

/**
 * A dynamic table's TARGET_LAG: how far it may fall behind the base tables.
 *
 * @param budget whole seconds, from one up; empty for {@link #DOWNSTREAM}
 */
public record Lag(Optional<Duration> budget) {
    /** The table refreshes only when a table that reads it does. */
    public static final Lag DOWNSTREAM = new Lag(Optional.empty());

    /** Refuses less than a second, and fractions of one. */
    public Lag {
        if (budget.filter(time -> time.toSeconds() < 1 || time.toNanosPart() != 0)
                .isPresent()) {
            throw new IllegalArgumentException(
                    "A lag is a whole number of seconds, from 1 up, and not " + budget.get() + ".");
        }
    }

    /** A lag of at most this much. */
    public static Lag of(Duration budget) {
        return new Lag(Optional.of(budget));
    }
}

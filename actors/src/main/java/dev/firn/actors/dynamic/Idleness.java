package dev.firn.actors.dynamic;

import dev.firn.actors.catalog.replica.QueryBinding;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.time.Clock;
import dev.firn.persistence.work.ResolvedQuery;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.time.Ticks;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether a dynamic table is idle: it has consumed the latest version of each input, and each has promised to tell it of
 * the next change. A table with a lag under a second then needs no ticks, except one every {@link Ticks#IDLE_PERIOD} in
 * case a message was lost. The tables upstream of it keep watch on its behalf.
 *
 * <p>Only the schedule and the reported lag rely on this. The data timestamp moves by refreshes alone.
 */
final class Idleness {
    /** Tables with a longer lag tick whether or not anything changes. */
    static final long LAGS_BELOW = Ticks.SECOND;

    private final Entity<DynamicState> self;
    private final Supplier<@Nullable Frontier> frontier;

    /** By id, the latest version of each input whose promise stands. */
    private final Map<String, Long> promises = new HashMap<>();

    private @Nullable ResolvedQuery query;
    private Set<String> boundaries = Set.of();
    private long watchedUntil;
    private long until;

    /** Whether a consumer may be relying on this table's promise. */
    private boolean promised;

    Idleness(Entity<DynamicState> self, Supplier<@Nullable Frontier> frontier) {
        this.self = self;
        this.frontier = frontier;
    }

    /** When the last idle time ended, or when this one ends unless something changes first; 0 if there was none. */
    long until() {
        return until;
    }

    /** Whether it asks its inputs for promises, for itself or for a consumer. */
    boolean isWatching() {
        return self.now() < watchedUntil
                || self.definition(DynamicTableDefinition.class)
                        .flatMap(DynamicTableDefinition::lag)
                        .filter(lag -> Clock.micros(lag) < LAGS_BELOW)
                        .isPresent();
    }

    /** A consumer that can go idle has asked for this timestamp, and will ask again within an idle period. */
    void watchedAt(long timestamp) {
        watchedUntil = Math.max(watchedUntil, timestamp + 2 * Ticks.IDLE_PERIOD);
    }

    void refreshedBy(QueryBinding binding) {
        query = binding.query();
        boundaries = binding.boundaries();
    }

    /** An input's messages arrive in order, so the last one says whether its promise stands. */
    void answered(InputAnswer answer) {
        String input = answer.input();
        Long promisedVersion = promises.remove(input);
        if (answer instanceof InputAnswer.Available available) {
            long version = available.version().number();
            if (available.idle()) {
                promises.put(input, version);
            }
            if (promisedVersion != null && version > promisedVersion) {
                // The notice was lost, so nothing says how long the table was really idle.
                until = 0;
            }
        }
    }

    void changed(String input, long since) {
        if (promises.remove(input) != null) {
            // Lag does not count from the base tables behind a boundary.
            until = Math.min(until, boundaries.contains(input) ? self.now() : since);
        }
    }

    boolean isIdle() {
        Frontier reached = frontier.get();
        DynamicState state = self.state();
        ResolvedQuery last = query;
        return reached != null
                && last != null
                && promises.equals(reached.inputs())
                && isWatching()
                && state.scheduling().suspension() == null
                && state.suspectedAt() == null
                && state.failures() == 0
                && !last.clockMoved(reached.dataTimestamp(), nextCheck(reached) - 1)
                && self.services()
                        .graph()
                        .known(self.catalogState(), self.id())
                        .filter(binding -> binding.query().equals(last))
                        .isPresent();
    }

    /** Every day begins on a multiple of the idle period, so a table that reads the date can be idle until midnight. */
    private static long nextCheck(Frontier reached) {
        return Ticks.next(Ticks.IDLE_PERIOD, reached.dataTimestamp());
    }

    /** Promises a consumer to tell it when the table stops being idle, and says whether it could. */
    boolean promise() {
        boolean idle = isIdle();
        promised |= idle;
        return idle;
    }

    /** Ends each turn. {@code tellConsumers} gets the instant from which a promise no longer holds. */
    void review(LongConsumer tellConsumers) {
        if (isIdle()) {
            until = nextCheck(Objects.requireNonNull(frontier.get()));
            return;
        }
        until = Math.min(until, self.now());
        if (promised) {
            promised = false;
            tellConsumers.accept(until);
        }
    }
}

package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.stored.TableFiles;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.PlanStamp;
import dev.firn.planner.error.Problem;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a dynamic table keeps in the journal.
 *
 * @param frontier none until the first load, as is the memory
 * @param failures scheduled refreshes that have failed in a row, since any suspension
 * @param retry none unless failures have suspended the table
 * @param conformedTo the instant of the {@link PlanStamp} that the rows were last refreshed under; 0 if none
 * @param amendments the stamps of the latest changes of frozen rows by their edits' names, so that a resent one applies once
 * @param suspectedAt when damage was reported, until a refresh has found the table sound or has rebuilt it
 */
record DynamicState(
        TableFiles contents,
        @Nullable Frontier frontier,
        @Nullable RefreshMemory memory,
        int failures,
        Scheduling scheduling,
        RefreshTotals outcomes,
        @Nullable Retry retry,
        long conformedTo,
        Map<String, Long> amendments,
        @Nullable Long suspectedAt) {
    private static final int REMEMBERED_AMENDMENTS = 64;

    static final String UNCHANGED = "";

    static final Map<String, Class<? extends Event>> EVENTS = TableFiles.formatsWith(Map.of(
            "refreshed/2",
            Refreshed.class,
            "adopted/2",
            Adopted.class,
            "amended/2",
            Amended.class,
            "advanced/1",
            Advanced.class,
            "failed/1",
            Failed.class,
            "run/1",
            RepeatedRefresh.class,
            "switched/1",
            Scheduling.class,
            "retry/1",
            Retry.class,
            "suspected/1",
            Suspected.class,
            "conformed/1",
            Conformed.class));

    /** Rows, hidden state and frontier, together. There is no edit if neither rows nor hidden state changed. */
    record Refreshed(@Nullable EditTotals edit, Frontier frontier, RefreshMemory memory, RefreshRecord refresh)
            implements Event {}

    /** Rows from another table, or none in place of damaged ones. Without a frontier they are only the start of a load. */
    record Adopted(Version version, @Nullable Frontier frontier) implements Event {}

    /** A user has changed rows that are frozen under this condition, which the next refresh must therefore know. */
    record Amended(String name, EditTotals edit, long stamp, String frozenWhere) implements Event {}

    /** NO_DATA has moved the data timestamp. */
    record Advanced(long dataTimestamp, long since) implements Event {}

    record Failed(RefreshRecord refresh) implements Event {}

    /** The rows are those of the definition that was stamped at this instant. */
    record Conformed(long at) implements Event {}

    /** Damage has been reported at this instant, or has been dealt with if there is none. */
    record Suspected(@Nullable Long at) implements Event {}

    /**
     * Whether the table itself is suspended, whatever its inputs are. It is both an event and a part of the state.
     *
     * @param issuedAt of the last request that was obeyed
     */
    record Scheduling(
            @Nullable Suspension suspension,
            long issuedAt,
            @Nullable Long lastSuspendedAt,
            @Nullable Long lastResumedAt)
            implements Event {
        /** Whether it is suspended, and not by failures. */
        boolean awaitsUser() {
            return suspension != null && suspension.problem() == null;
        }

        /** The same suspension, for a later failure. */
        Scheduling because(Problem problem) {
            Suspension same = new Suspension(Objects.requireNonNull(suspension).since(), problem, false, null);
            return new Scheduling(same, issuedAt, lastSuspendedAt, lastResumedAt);
        }
    }

    static DynamicState empty(String table) {
        return new DynamicState(
                TableFiles.empty(table),
                null,
                null,
                0,
                new Scheduling(null, 0, null, null),
                RefreshTotals.NONE,
                null,
                0,
                Map.of(),
                null);
    }

    Version version() {
        return contents.version();
    }

    /** What the rows were built under; none before the first load. */
    Optional<PlanStamp> builtUnder() {
        return Optional.ofNullable(memory).map(last -> new PlanStamp(conformedTo, last.definitionFingerprint()));
    }

    /** @param reached the frontier with the ticks that are not in the journal yet */
    DynamicTableStatus status(
            @Nullable Frontier reached, long idleUntil, @Nullable RefreshRecord executing, @Nullable Long nextTick) {
        return new DynamicTableStatus(
                version().rows(),
                version().bytes(),
                reached == null ? null : reached.dataTimestamp(),
                idleUntil,
                scheduling.suspension(),
                scheduling.lastSuspendedAt(),
                scheduling.lastResumedAt(),
                outcomes.last(),
                executing,
                outcomes.newest(),
                nextTick,
                outcomes.lags());
    }

    /** A FROZEN WHERE can be long, so an event leaves it empty where it has not changed. */
    RefreshMemory abridged(RefreshMemory next) {
        return memory != null
                        && next.frozenWhere() != null
                        && next.frozenWhere().equals(memory.frozenWhere())
                ? next.under(UNCHANGED)
                : next;
    }

    private RefreshMemory whole(RefreshMemory stored) {
        return UNCHANGED.equals(stored.frozenWhere())
                ? stored.under(
                        Objects.requireNonNull(Objects.requireNonNull(memory).frozenWhere()))
                : stored;
    }

    DynamicState apply(Event event) {
        TableFiles contents = this.contents;
        Frontier frontier = this.frontier;
        RefreshMemory memory = this.memory;
        int failures = this.failures;
        Scheduling scheduling = this.scheduling;
        RefreshTotals outcomes = this.outcomes;
        Retry retry = this.retry;
        long conformedTo = this.conformedTo;
        Map<String, Long> amendments = this.amendments;
        Long suspectedAt = this.suspectedAt;
        if (event instanceof Refreshed done) {
            frontier = done.frontier();
            if (done.edit() != null) {
                contents = contents.with(version().after(done.edit()));
            }
            memory = whole(done.memory());
            failures = 0;
            outcomes = outcomes.plus(done.refresh());
        } else if (event instanceof Adopted first) {
            contents = contents.adopting(first.version());
            frontier = first.frontier();
            memory = frontier == null ? null : RefreshMemory.CLONED;
            failures = 0;
        } else if (event instanceof Amended amended) {
            contents = contents.with(version().after(amended.edit()));
            amendments = new LinkedHashMap<>(amendments);
            amendments.put(amended.name(), amended.stamp());
            if (amendments.size() > REMEMBERED_AMENDMENTS) {
                amendments.remove(amendments.keySet().iterator().next());
            }
            memory = whole(Objects.requireNonNull(memory).under(amended.frozenWhere()));
        } else if (event instanceof Advanced advanced) {
            Map<String, Long> inputs = Objects.requireNonNull(frontier).inputs();
            frontier = new Frontier(advanced.dataTimestamp(), advanced.since(), inputs);
            failures = 0;
        } else if (event instanceof Failed failed) {
            failures += failed.refresh().trigger() == Trigger.SCHEDULED ? 1 : 0;
            outcomes = outcomes.plus(failed.refresh());
        } else if (event instanceof RepeatedRefresh run) {
            outcomes = outcomes.plus(run);
        } else if (event instanceof Scheduling switched) {
            scheduling = switched;
            failures = 0;
            retry = null;
        } else if (event instanceof Retry next) {
            scheduling = scheduling.because(next.problem());
            retry = next;
        } else if (event instanceof Conformed conformed) {
            conformedTo = conformed.at();
        } else if (event instanceof Suspected suspected) {
            suspectedAt = suspected.at();
        } else {
            contents = contents.apply(event);
        }
        return new DynamicState(
                contents,
                frontier,
                memory,
                failures,
                scheduling,
                outcomes,
                retry,
                conformedTo,
                amendments,
                suspectedAt);
    }
}

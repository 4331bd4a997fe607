package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Trigger;
import java.util.Objects;
import java.util.Optional;

/** Refreshes that differ only in their time and follow each other at one period, such as NO_DATA ticks. */
record RepeatedRefresh(RefreshRecord first, long period, int count) implements Event {
    static RepeatedRefresh of(RefreshRecord refresh) {
        return new RepeatedRefresh(refresh, 0, 1);
    }

    /** The run with one more refresh, if that continues it. */
    Optional<RepeatedRefresh> plus(RefreshRecord next) {
        long gap = next.dataTimestamp() - get(count - 1).dataTimestamp();
        boolean alike = first.trigger() == Trigger.SCHEDULED
                && next.trigger() == Trigger.SCHEDULED
                && first.state() == next.state()
                && first.action() == next.action()
                && Objects.equals(first.reason(), next.reason())
                && Objects.equals(first.problem(), next.problem())
                && Objects.equals(first.lagSeconds(), next.lagSeconds());
        if (!alike || gap <= 0 || (count > 1 && gap != period) || count == Integer.MAX_VALUE) {
            return Optional.empty();
        }
        RepeatedRefresh longer = new RepeatedRefresh(first, gap, count + 1);
        RefreshRecord derived = longer.get(count);
        return Objects.equals(derived.previousTimestamp(), next.previousTimestamp())
                        && Objects.equals(derived.idleUntil(), next.idleUntil())
                ? Optional.of(longer)
                : Optional.empty();
    }

    /** One of its refreshes, counted from 0. Each is taken to start and end as long after its tick as the first. */
    RefreshRecord get(int index) {
        if (index == 0) {
            return first;
        }
        long shift = index * period;
        long timestamp = first.dataTimestamp() + shift;
        boolean succeeded = first.state() == RefreshRecord.State.SUCCEEDED;
        Long idleUntil = first.idleUntil();
        return new RefreshRecord(
                null,
                first.state(),
                first.trigger(),
                first.action(),
                first.reason(),
                first.problem(),
                timestamp,
                first.startedAt() + shift,
                Objects.requireNonNull(first.endedAt()) + shift,
                succeeded ? Long.valueOf(timestamp - period) : first.previousTimestamp(),
                succeeded && idleUntil != null ? Long.valueOf(idleUntil + shift) : idleUntil,
                first.lagSeconds(),
                null);
    }
}

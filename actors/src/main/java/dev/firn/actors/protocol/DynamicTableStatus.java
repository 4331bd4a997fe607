package dev.firn.actors.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A dynamic table as SHOW describes it.
 *
 * @param dataTimestamp none until the first load
 * @param idleUntil no input has changed between the data timestamp and this instant, so it has no lag until then
 * @param suspension none while it is active
 * @param last the last refresh that ended, skips aside
 * @param newestEntry when the last refresh or skip ended
 * @param nextTick none unless it schedules itself
 */
public record DynamicTableStatus(
        long rows,
        long bytes,
        @Nullable Long dataTimestamp,
        long idleUntil,
        @Nullable Suspension suspension,
        @Nullable Long lastSuspendedAt,
        @Nullable Long lastResumedAt,
        @Nullable RefreshRecord last,
        @Nullable RefreshRecord executing,
        long newestEntry,
        @Nullable Long nextTick,
        Lags lags)
        implements Message {
    public DynamicTableStatus suspendedBy(Suspension inherited) {
        return new DynamicTableStatus(
                rows,
                bytes,
                dataTimestamp,
                idleUntil,
                inherited,
                inherited.since(),
                lastResumedAt,
                last,
                executing,
                newestEntry,
                null,
                lags);
    }
}

package dev.firn.actors.metrics;

import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.inbox.Inbox;
import dev.firn.persistence.version.Version;
import java.util.EnumMap;
import java.util.Map;

/** One dynamic table, since its actor started on this node. */
public final class TableMetrics {
    /**
     * The table as it is now.
     *
     * @param dataTimestamp 0 until the first load
     * @param idleUntil as in {@link dev.firn.actors.protocol.DynamicTableStatus}
     * @param suspended in its own right
     * @param failures scheduled refreshes that have failed in a row
     */
    public record Status(
            Version version,
            long dataTimestamp,
            long idleUntil,
            boolean suspended,
            int failures,
            boolean unwrittenTicks) {}

    /**
     * The status, and the sums over the table's refreshes.
     *
     * @param succeeded refreshes by action
     * @param unsuccessful the other refreshes, by state
     */
    public record Sample(
            Status status,
            long inboxDepth,
            Map<RefreshRecord.Action, Long> succeeded,
            Map<RefreshRecord.State, Long> unsuccessful,
            long inserted,
            long deleted,
            long queuedMicros,
            long executionMicros) {}

    private final String id;
    private final Map<RefreshRecord.Action, Long> succeeded = new EnumMap<>(RefreshRecord.Action.class);
    private final Map<RefreshRecord.State, Long> unsuccessful = new EnumMap<>(RefreshRecord.State.class);
    private final Inbox inbox;
    private Status status;
    private long inserted;
    private long deleted;
    private long queuedMicros;
    private long executionMicros;

    public TableMetrics(String id, Inbox inbox) {
        this.id = id;
        this.inbox = inbox;
        status = new Status(Version.empty(id), 0, 0, false, 0, false);
    }

    public String id() {
        return id;
    }

    public synchronized void update(Status latest) {
        status = latest;
    }

    public synchronized void count(RefreshRecord refresh) {
        if (refresh.action() == null) {
            unsuccessful.merge(refresh.state(), 1L, Long::sum);
        } else {
            succeeded.merge(refresh.action(), 1L, Long::sum);
        }
        RefreshRecord.Work work = refresh.work();
        if (work != null) {
            inserted += work.inserted();
            deleted += work.deleted();
            queuedMicros += work.waits().queuedMicros();
            executionMicros += work.executionMicros();
        }
    }

    public synchronized boolean hasUnwrittenTicks() {
        return status.unwrittenTicks();
    }

    public synchronized boolean isIdleAt(long instant) {
        return status.idleUntil() > instant;
    }

    public synchronized Sample sample() {
        return new Sample(
                status,
                inbox.depth(),
                Map.copyOf(succeeded),
                Map.copyOf(unsuccessful),
                inserted,
                deleted,
                queuedMicros,
                executionMicros);
    }
}

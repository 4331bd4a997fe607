package dev.firn.actors.dynamic;

import dev.firn.actors.catalog.replica.QueryBinding;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.metrics.TableMetrics;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.actors.protocol.QueryRecord;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.persistence.inbox.Inbox;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** Tells the metrics, the log and the query history how a dynamic table's refreshes end. */
final class RefreshReporter {
    private static final Logger LOG = LoggerFactory.getLogger("dev.firn.refresh");

    private final Entity<DynamicState> self;
    private final TableMetrics metrics;

    RefreshReporter(Entity<DynamicState> self, Inbox inbox) {
        this.self = self;
        metrics = new TableMetrics(self.id(), inbox);
        self.services().metrics().tables().add(metrics);
    }

    void update(long reached, long idleUntil, boolean hasUnwrittenTicks) {
        DynamicState state = self.state();
        boolean suspended = state.scheduling().suspension() != null;
        metrics.update(new TableMetrics.Status(
                state.version(), reached, idleUntil, suspended, state.failures(), hasUnwrittenTicks));
    }

    void ended(RefreshRecord refresh) {
        metrics.count(refresh);
        boolean notable =
                refresh.action() == RefreshRecord.Action.REINITIALIZE || refresh.state() == RefreshRecord.State.FAILED;
        if (notable ? LOG.isInfoEnabled() : LOG.isDebugEnabled()) {
            log(notable ? LOG.atInfo() : LOG.atDebug(), refresh);
        }
    }

    private void log(LoggingEventBuilder event, RefreshRecord refresh) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("table", self.name());
        fields.put("state", refresh.state());
        fields.put("action", refresh.action());
        fields.put("trigger", refresh.trigger());
        fields.put("data_timestamp", Micros.toInstant(refresh.dataTimestamp()));
        fields.put("query_id", refresh.queryId());
        fields.put(
                "reason",
                refresh.problem() == null ? refresh.reason() : refresh.problem().text());
        RefreshRecord.Work work = refresh.work();
        if (work != null) {
            fields.put("warehouse", work.warehouse());
            fields.put("execution_ms", work.executionMicros() / 1000);
            fields.put("rows_inserted", work.inserted());
            fields.put("rows_deleted", work.deleted());
        }
        fields.values().removeIf(Objects::isNull);
        for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
            event = event.addKeyValue(field.getKey(), field.getValue());
        }
        event.log("Refresh ended");
    }

    /** Adds a refresh that ran on a warehouse to the query history. */
    void ran(RunningRefresh running, RefreshRecord refresh) {
        RefreshRecord.Work work = Objects.requireNonNull(refresh.work());
        QueryBinding binding = running.ready.binding();
        List<String> path = binding.catalog().path(binding.table());
        Optional<String> database =
                Optional.of(path).filter(parts -> parts.size() > 2).map(parts -> parts.get(0));
        QueryRecord.Origin origin = new QueryRecord.Origin(
                binding.catalog().accountOf(binding.table()),
                QueryRecord.SYSTEM,
                binding.table().owner(),
                null,
                database.orElse(null),
                database.map(name -> path.get(1)).orElse(null),
                "",
                null);
        QueryRecord.Effort effort = new QueryRecord.Effort(
                running.compute(),
                work.waits().queuedMicros(),
                0,
                work.executionMicros(),
                work.reads().filesRead(),
                work.reads().bytesRead(),
                work.bytesWritten(),
                new QueryRecord.RowCounts(work.inserted(), work.inserted(), 0, work.deleted()));
        QueryRecord query = new QueryRecord(
                running.queryId,
                "ALTER " + binding.table().kind().keyword() + " " + Name.spell(path) + " REFRESH",
                "REFRESH_DYNAMIC_TABLE_AT_REFRESH_VERSION",
                origin,
                work.warehouse(),
                refresh.startedAt() - work.waits().queuedMicros() - work.waits().compilationMicros(),
                Objects.requireNonNull(refresh.endedAt()),
                refresh.problem(),
                effort);
        self.services().histories().add(QueryRecord.REFRESHES, query);
    }

    /** Adds to the graph history. */
    void switched(long at, @Nullable Suspension before, @Nullable Suspension after) {
        if (!Objects.equals(before, after)) {
            List<String> triggers = List.of(after == null ? "RESUME" : "SUSPEND");
            self.services()
                    .histories()
                    .add(GraphChange.LOG, new GraphChange(self.id(), at, triggers, null, before, after));
        }
        if (after != null && after.problem() != null) {
            LOG.atWarn()
                    .addKeyValue("table", self.name())
                    .addKeyValue("reason", after.problem().text())
                    .log("Suspended after repeated failures");
        }
    }

    void stop() {
        self.services().metrics().tables().remove(metrics);
    }
}

package dev.firn.runtime.statement.dynamic;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import dev.firn.runtime.statement.metadata.RowLimit;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** DYNAMIC_TABLE_REFRESH_HISTORY. */
final class RefreshRows {
    /** How far a data timestamp can be ahead of the clock of the node that refreshes to it. */
    private static final long SKEW = 60 * Micros.PER_SECOND;

    private record Entry(ObservedTable table, RefreshRecord refresh) {
        /** A refresh that is still running counts as the newest. */
        long endedAt() {
            return Objects.requireNonNullElse(refresh.endedAt(), Long.MAX_VALUE);
        }
    }

    private final MonitoringArguments arguments;
    private final Context context;
    private final Map<String, List<GraphChange>> changes;

    private RefreshRows(MonitoringArguments arguments, List<Entry> entries) {
        this.arguments = arguments;
        context = arguments.context();
        changes = GraphHistory.changes(context, context.startedAt(), Lists.map(entries, Entry::table));
    }

    static Rows rows(Context context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        RowLimit limit = arguments.historyLimit();
        List<Entry> entries = limit.cut(VirtualTable.DYNAMIC_TABLE_REFRESH_HISTORY, newest(arguments, limit.toRead()));
        Rows.Builder rows = new Rows.Builder(VirtualTable.DYNAMIC_TABLE_REFRESH_HISTORY.columns());
        RefreshRows writer = new RefreshRows(arguments, entries);
        entries.forEach(entry -> writer.add(rows, entry.table(), entry.refresh()));
        return rows.build();
    }

    /** Reads the tables that were busy last first, and of each only as much as can still be among the newest. */
    private static List<Entry> newest(MonitoringArguments arguments, int limit) {
        Context context = arguments.context();

        Optional<Long> end = arguments.instant("DATA_TIMESTAMP_END").or(() -> arguments.instant("DATE_RANGE_END"));
        long start = arguments
                .instant("DATA_TIMESTAMP_START")
                .or(() -> arguments.instant("DATE_RANGE_START"))
                .orElse(arguments.startBefore(end, Duration.ofDays(1)));
        boolean errorsOnly = arguments.flag("ERROR_ONLY");
        Predicate<RefreshRecord> wanted = refresh -> refresh.dataTimestamp() >= start
                && refresh.dataTimestamp() <= end.orElse(Long.MAX_VALUE)
                && (!errorsOnly
                        || refresh.state() == RefreshRecord.State.FAILED
                        || refresh.state() == RefreshRecord.State.CANCELLED);
        List<ObservedTable> tables = new ArrayList<>(ObservedTable.all(
                context, Lists.filter(MonitoredTables.named(arguments), table -> arguments.monitors(table.id()))));
        tables.sort(Comparator.comparingLong(table -> -table.status().newestEntry()));
        Comparator<Entry> byEnd = Comparator.comparingLong(Entry::endedAt);
        PriorityQueue<Entry> kept = new PriorityQueue<>(byEnd);
        for (ObservedTable table : tables) {
            context.cancellation().check();
            long since = kept.size() < limit ? start - SKEW : kept.element().endedAt();
            if (table.status().newestEntry() >= since || table.status().executing() != null) {
                context.node()
                        .dynamicTables()
                        .history(table.object().id(), table.status(), since, wanted, limit)
                        .forEach(refresh -> kept.add(new Entry(table, refresh)));
            }
            while (kept.size() > limit) {
                kept.remove();
            }
        }
        return kept.stream().sorted(byEnd.reversed()).toList();
    }

    private void add(Rows.Builder rows, ObservedTable table, RefreshRecord refresh) {
        Optional<RefreshRecord.Work> work = Optional.ofNullable(refresh.work());
        Optional<RefreshOutcome.Statistics> reads = work.map(RefreshRecord.Work::reads);
        Long previous = refresh.previousTimestamp();
        Long lag = refresh.lagSeconds();
        Long reached =
                refresh.state() == RefreshRecord.State.SUCCEEDED ? Long.valueOf(refresh.dataTimestamp()) : previous;
        CatalogObject object = table.object();
        rows.add(
                object.name(),
                table.schema(),
                table.database(),
                refresh.state(),
                MonitoredTables.code(refresh),
                MonitoredTables.message(arguments, refresh),
                refresh.queryId(),
                refresh.dataTimestamp(),
                refresh.startedAt(),
                refresh.endedAt(),
                previous == null || lag == null ? null : previous + lag * Micros.PER_SECOND,
                Name.spell(table.path()),
                work.map(done -> done.waits().lastInput())
                        .map(input -> lastDependency(input, refresh))
                        .orElse(null),
                statistics(refresh),
                refresh.action(),
                refresh.action() == RefreshRecord.Action.REINITIALIZE ? refresh.reason() : null,
                refresh.trigger(),
                lag,
                LocalDateTime.ofInstant(
                        Micros.toInstant(validFrom(object, refresh)),
                        context.settings().zone()),
                work.map(this::changedInputs).orElse(null),
                object.name(),
                table.mode(),
                reason(refresh),
                table.state(),
                work.map(RefreshRecord.Work::inserted).orElse(0L),
                work.map(RefreshRecord.Work::deleted).orElse(0L),
                reads.map(RefreshOutcome.Statistics::batchesFromInbox).orElse(0L),
                reads.map(RefreshOutcome.Statistics::batchesFromVersions).orElse(0L),
                reads.map(RefreshOutcome.Statistics::filesRead).orElse(0L),
                reads.map(RefreshOutcome.Statistics::rowsRead).orElse(0L),
                work.map(RefreshRecord.Work::bytesWritten).orElse(0L),
                work.map(RefreshRecord.Work::warehouse).orElse(null),
                seconds(previous, refresh.endedAt()),
                seconds(reached, refresh.endedAt()),
                object.id(),
                object.parent(),
                context.catalog()
                        .byId(object.parent())
                        .map(CatalogObject::parent)
                        .orElse(null));
    }

    private static @Nullable Double seconds(@Nullable Long from, @Nullable Long to) {
        return from == null || to == null ? null : Math.max(0, to - from) / 1e6;
    }

    private long validFrom(CatalogObject table, RefreshRecord refresh) {
        return changes.getOrDefault(table.id(), List.of()).stream()
                .mapToLong(GraphChange::at)
                .filter(at -> at <= refresh.startedAt())
                .findFirst()
                .orElse(table.createdOn());
    }

    private @Nullable String reason(RefreshRecord refresh) {
        if (refresh.reason() != null || refresh.action() == null) {
            return refresh.reason();
        }
        if (refresh.work() == null) {
            return "No input had changed.";
        }
        List<String> changed =
                Lists.map(refresh.work().changedInputs(), input -> MonitoredTables.name(arguments, input.input()));
        return changed.isEmpty()
                ? "No input had changed: only the clock, or the table's definition."
                : "Applied the changes of " + String.join(", ", changed) + ".";
    }

    private Object lastDependency(String input, RefreshRecord refresh) {
        return VariantCells.cell(VariantCells.object()
                .put("qualified_name", MonitoredTables.name(arguments, input))
                .put("data_timestamp", Micros.toInstant(refresh.dataTimestamp()).toString()));
    }

    private Object changedInputs(RefreshRecord.Work work) {
        ArrayNode inputs = VariantCells.array();
        for (RefreshRecord.ChangedInput changed : work.changedInputs()) {
            ObjectNode input = inputs.addObject().put("name", MonitoredTables.name(arguments, changed.input()));
            context.catalog()
                    .byId(changed.input())
                    .ifPresent(table -> input.put("kind", table.kind().name()));
            if (changed.inserted() != null) {
                input.putObject("statistics")
                        .put("numRegisteredRows", changed.inserted())
                        .put("numUnregisteredRows", changed.deleted());
            }
        }
        return VariantCells.cell(inputs);
    }

    private static Object statistics(RefreshRecord refresh) {
        RefreshRecord.Work work = refresh.work();
        ObjectNode json = VariantCells.object();
        if (refresh.state() == RefreshRecord.State.SUCCEEDED) {
            json.put("numInsertedRows", work == null ? 0 : work.inserted())
                    .put("numDeletedRows", work == null ? 0 : work.deleted())
                    .put("numCopiedRows", 0);
        }
        // One that did not run spent its time finding out about its inputs.
        long whole = Math.max(0, Objects.requireNonNullElse(refresh.endedAt(), 0L) - refresh.startedAt());
        RefreshRecord.Waits waits = work == null ? new RefreshRecord.Waits(0, whole, null, 0) : work.waits();
        return VariantCells.cell(json.put("compilationTimeMs", waits.compilationMicros() / 1000)
                .put("inputWaitTimeMs", waits.inputMicros() / 1000)
                .put("queuedTimeMs", waits.queuedMicros() / 1000)
                .put("executionTimeMs", work == null ? 0 : work.executionMicros() / 1000));
    }
}

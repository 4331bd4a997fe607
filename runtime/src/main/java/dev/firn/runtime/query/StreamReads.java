package dev.firn.runtime.query;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Offset;
import dev.firn.persistence.changes.ChangedRows;
import dev.firn.persistence.changes.ChangedRows.Span;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StreamOffset;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Progress;
import dev.firn.runtime.transaction.StreamConsumption;
import dev.firn.runtime.transaction.Transaction;
import dev.firn.runtime.transaction.Transaction.StreamWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Finds what a stream has to show. An offset is always read before the tables, so it is never ahead of them. */
public record StreamReads(Engine engine, QueryExecutor queries, OperationContext context) {
    /**
     * What a stream holds now.
     *
     * @param staleAfter when the oldest change that waits will no longer be kept, or would be if it were made now
     */
    public record Pending(StreamOffset from, ChangedRows rows, long staleAfter) {}

    private static final long DAY = Duration.ofDays(1).toNanos() / 1000;

    /** The committed offset. The catalog is read afresh, since a CREATE TABLE AS moves an offset there. */
    public StreamOffset offset(String stream) {
        Offset moved = engine.node().tables().offset(stream, Offset.STREAM);
        CatalogObject object =
                engine.node().catalogs().current().byId(stream).orElseThrow(() -> new SqlException(Problems.DROPPED));
        return definition(object).offset().orLater(moved.value());
    }

    /** The offset to read from. A statement that writes first waits for others that consume the stream. */
    StreamOffset begin(Source.Unconsumed stream) {
        return context.resources()
                .consumption()
                .map(writer -> lock(writer, object(stream.id())))
                .or(() -> fixed(stream).map(StreamWindow::from))
                .orElseGet(() -> offset(stream.id()));
    }

    private StreamOffset lock(StreamConsumption consumption, CatalogObject stream) {
        if (context.catalog().rights().isForeign(stream)) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "A stream of another account cannot be consumed. Create one on the shared table.");
        }
        Progress progress = context.progress();
        progress.activity("Waiting for the stream " + stream.name());
        StreamOffset offset = consumption.lock(
                stream, context.session().parameters().lockTimeout(), progress.cancelled(), () -> offset(stream.id()));
        progress.activity("Running");
        return offset;
    }

    /** The stream's rows, which a statement that writes thereby consumes. */
    ChangedRows read(Source.Unconsumed stream, StreamOffset from, Snapshot snapshot) {
        StreamWindow window = window(stream, from, snapshot);
        ChangedRows rows = pending(stream, window, snapshot).rows();
        if (from.initial() || !window.versions().equals(from.versions())) {
            context.resources()
                    .consumption()
                    .ifPresent(writer -> writer.reach(stream.id(), from.movedTo(window.stamp(), window.versions())));
        }
        return rows;
    }

    /** Looks at a stream without consuming it or reading rows, or throws STALE_STREAM. */
    public Pending peek(CatalogObject object) {
        Source.Unconsumed stream = queries.binder(context).stream(object);
        StreamOffset from = fixed(stream).map(StreamWindow::from).orElseGet(() -> offset(stream.id()));
        try (Snapshot snapshot =
                engine.node().tables().read(Lists.map(stream.changed().tables(), this::object))) {
            return pending(stream, window(stream, from, snapshot), snapshot);
        }
    }

    /** Where a new stream starts: at the clause's AT or BEFORE, or else now. */
    public StreamOffset start(Source.Changes clause, boolean initial) {
        List<String> tables = clause.changed().tables();
        Map<String, Long> known = versionsOf(clause);
        List<OptionalLong> instants = Lists.map(
                clause.changed().at(clause.from()),
                table -> known.containsKey(table.id()) ? OptionalLong.empty() : queries.instant(context, table));
        long stamp = clause.from() != null && queries.constant(context, clause.from(), "AT") instanceof Instant at
                ? Micros.of(at)
                : Long.MAX_VALUE;
        try (Snapshot snapshot = engine.node().tables().read(Lists.map(tables, this::object))) {
            List<Long> versions = Lists.zip(tables, instants, (table, instant) -> {
                Version latest = requireNonNull(snapshot.versions().get(table));
                return instant.isPresent()
                        ? engine.store().at(latest, instant.getAsLong()).number()
                        : known.getOrDefault(table, latest.number());
            });
            return new StreamOffset(0, Math.min(stamp, snapshot.timestamp()), versions, initial, null);
        }
    }

    /** The versions that AT(STREAM => ...) names exactly, by table id. Other tables go by the offset's instant. */
    Map<String, Long> versionsOf(Source.Changes clause) {
        String stream = clause.fromStream();
        return stream == null
                ? Map.of()
                : Lists.pair(definition(object(stream)).tables(), offset(stream).versions());
    }

    private Optional<StreamWindow> fixed(Source.Unconsumed stream) {
        return context.session().transaction().map(open -> open.windows().get(stream.id()));
    }

    private StreamWindow window(Source.Unconsumed stream, StreamOffset from, Snapshot snapshot) {
        Optional<Transaction> open = context.session().transaction();
        StreamWindow end = fixed(stream).orElseGet(() -> {
            List<Version> latest = Lists.map(
                    definition(object(stream.id())).tables(),
                    table -> requireNonNull(snapshot.versions().get(table)));
            long stamp = open.map(Transaction::startedAt).orElse(snapshot.timestamp());
            return new StreamWindow(
                    from,
                    stamp,
                    Lists.map(
                            latest,
                            version ->
                                    (open.isEmpty() ? version : engine.store().at(version, stamp)).number()));
        });
        // Another session may have consumed more since this transaction began.
        StreamWindow window = new StreamWindow(
                from, Math.max(from.stamp(), end.stamp()), Lists.zip(from.versions(), end.versions(), Math::max));
        open.ifPresent(transaction -> transaction.windows().put(stream.id(), window));
        return window;
    }

    private Pending pending(Source.Unconsumed stream, StreamWindow window, Snapshot snapshot) {
        TableStore store = engine.store();
        List<String> tables = definition(object(stream.id())).tables();
        Map<String, Span> spans = new HashMap<>();
        long now = context.startedAt();
        long staleAfter = Long.MAX_VALUE;
        try {
            for (int i = 0; i < tables.size(); i++) {
                Version reached = requireNonNull(snapshot.versions().get(tables.get(i)));
                Span span = new Span(
                        window.from().versions().get(i),
                        reached.asOf(window.versions().get(i)));
                spans.put(tables.get(i), span);
                long oldest =
                        store.firstStampAfter(span.after(), span.reached()).orElse(now);
                staleAfter = Math.min(staleAfter, oldest + kept(object(tables.get(i))) * DAY);
            }
            if (staleAfter >= now) {
                return new Pending(
                        window.from(),
                        new ChangedRows(
                                store, stream.changed(), spans, window.from().initial()),
                        staleAfter);
            }
        } catch (SqlException e) {
            if (e.code() != ErrorCode.HISTORY_EXPIRED) {
                throw e;
            }
        }
        throw new SqlException(
                ErrorCode.STALE_STREAM,
                "Stream " + stream.name() + " is stale: a change waited for longer than its table's"
                        + " MAX_DATA_EXTENSION_TIME_IN_DAYS, or was lost to damage. Create the stream again.");
    }

    private static int kept(CatalogObject table) {
        Retention retention = ((Definition.Stored) table.definition()).retention();
        return Math.max(retention.days(), retention.maxExtensionDays());
    }

    private CatalogObject object(String id) {
        return context.catalog().byId(id).orElseThrow(() -> new SqlException(Problems.DROPPED));
    }

    private static Definition.Stream definition(CatalogObject stream) {
        return (Definition.Stream) stream.definition();
    }
}

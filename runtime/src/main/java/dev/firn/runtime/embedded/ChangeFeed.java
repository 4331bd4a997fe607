package dev.firn.runtime.embedded;

import static java.util.Objects.requireNonNull;

import akka.Done;
import dev.firn.actors.api.Subscription;
import dev.firn.actors.api.TableVersion;
import dev.firn.actors.client.Snapshot;
import dev.firn.actors.node.Node;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.changes.VersionRows;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Predecessor;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Session;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One subscriber's position in a table. It reads each version from the table on demand. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only pass outcomes on, or clean up.
public final class ChangeFeed {
    /** How often a waiting feed checks that its table and its privilege are still there. */
    private static final Duration RECHECK = Duration.ofSeconds(2);

    private static final String SQL = "-- Read a table's changes";

    /** The version that a subscription starts with or after. */
    private record Origin(TableVersion version, boolean snapshot) {}

    private final Background background;
    private final Session session;
    private final String table;
    private final CompletableFuture<Done> lifetime;
    private long version;
    private boolean snapshot;

    /** Keeps the versions that are still to be read, however long the subscriber takes. */
    private @Nullable Snapshot hold;

    private ChangeFeed(Background background, Session session, Origin origin) {
        this.background = background;
        this.session = session;
        table = origin.version().tableId();
        version = origin.version().number();
        snapshot = origin.snapshot();
        lifetime = background.whileOpen(new CompletableFuture<>());
        lifetime.whenComplete((done, failure) -> keep(null));
    }

    /** Checks the table and the start, which blocks. Each feed that the supplier opens begins at the same version. */
    static Supplier<ChangeFeed> subscribe(
            Background background, Session session, String name, Subscription.Start start) {
        Origin origin = origin(background, session, name, start);
        return () -> new ChangeFeed(background, session, origin);
    }

    private static Origin origin(Background background, Session session, String name, Subscription.Start start) {
        return background.call(session, SQL, context -> {
            CatalogObject table = readable(context, TableInfos.stored(context, SqlParser.name(name)));
            long wanted =
                    start instanceof Subscription.After after ? after.version().number() : Long.MAX_VALUE;
            if (start instanceof Subscription.After after
                    && !after.version().tableId().equals(table.id())) {
                throw historyLost(context, table, "is not the table that had that version: it has been replaced");
            }
            try (Snapshot read = hold(background.services().engine().node(), context, table, Math.max(1, wanted))) {
                Version held = requireNonNull(read.versions().get(table.id()));
                long latest = held.latest();
                if (!Predecessor.of(table).isEmpty()
                        && wanted
                                < background
                                        .services()
                                        .engine()
                                        .store()
                                        .image(held)
                                        .at(table.createdOn())
                                        .orElse(0)) {
                    throw historyLost(
                            context, table, "has no version " + wanted + ", which was of the table that it replaced");
                }
                if (start instanceof Subscription.After && (wanted < 1 || wanted > latest)) {
                    throw historyLost(context, table, "has no version " + wanted + ": its latest is " + latest);
                }
                return new Origin(
                        new TableVersion(table.id(), Math.min(wanted, latest)), start == Subscription.Start.snapshot());
            }
        });
    }

    /** The version that the feed has reached. */
    public TableVersion version() {
        return new TableVersion(table, version);
    }

    /** The next batch, whenever there is one. Ask again only once it has come. After a close it fails with CLOSED. */
    public CompletableFuture<Subscription.Batch> next() {
        CompletableFuture<Subscription.Batch> next = new CompletableFuture<>();
        fetch(next);
        return next;
    }

    private void fetch(CompletableFuture<Subscription.Batch> next) {
        if (lifetime.isDone()) {
            next.completeExceptionally(Background.closed());
            return;
        }
        background
                .start(() -> background.call(session, SQL, context -> read(context, next)))
                .whenComplete((moved, failure) -> {
                    if (failure != null) {
                        next.completeExceptionally(
                                lifetime.isDone() || background.hasEnded() ? Background.closed() : failure);
                    } else if (moved.isPresent()) {
                        background
                                .whileOpen(moved.get())
                                .orTimeout(RECHECK.toMillis(), TimeUnit.MILLISECONDS)
                                .whenComplete((done, timeout) -> fetch(next));
                    }
                });
    }

    /** Completes the batch, or else gives what to wait for. */
    private Optional<CompletableFuture<?>> read(OperationContext context, CompletableFuture<Subscription.Batch> next) {
        CatalogObject object = readable(
                context,
                context.catalog()
                        .byId(table)
                        .filter(context.catalog().rights()::sees)
                        .orElseThrow(
                                () -> new SqlException(
                                        ErrorCode.NOT_FOUND,
                                        "The table of this subscription was dropped or replaced, or is no longer authorized.")));
        Snapshot read = hold(background.services().engine().node(), context, object, version);
        Version held = requireNonNull(read.versions().get(table));
        keep(read);
        if (!snapshot && held.latest() <= version) {
            return Optional.of(
                    background.services().engine().node().tables().watch(object, version + 1, Long.MAX_VALUE));
        }
        Version reached = held.asOf(snapshot ? version : version + 1);
        List<Field> fields = ((Definition.Stored) object.definition()).fields();
        TableStore store = background.services().engine().store();
        VersionRows rows = new VersionRows(store, reached, fields, snapshot);
        // The subscriber may keep the batch for any time, so a spool on disk is left to the garbage collector.
        Spool spool = background
                .services()
                .queries()
                .run(context, List.of(), rows.count(), run -> rows.read(run.workspace()));
        Subscription.Batch batch = new Subscription.Batch(
                new TableVersion(table, reached.number()),
                Micros.toInstant(
                        snapshot
                                ? context.startedAt()
                                : store.firstStampAfter(version, reached).orElseThrow()),
                snapshot,
                Lists.map(fields, Field::name),
                Collections.unmodifiableList(com.google.common.collect.Lists.transform(
                        Rows.shown(fields, spool.values(), context.settings()), ChangeFeed::change)));
        read.releaseFiles();
        version = reached.number();
        snapshot = false;
        next.complete(batch);
        return Optional.empty();
    }

    private static Subscription.Change change(List<@Nullable Object> row) {
        int width = row.size() - 2;
        return new Subscription.Change(
                ((BigDecimal) requireNonNull(row.get(width))).longValueExact(),
                ((BigDecimal) requireNonNull(row.get(width + 1))).signum() < 0,
                Collections.unmodifiableList(row.subList(0, width)));
    }

    private static CatalogObject readable(OperationContext context, CatalogObject table) {
        return context.names().check(Privilege.SELECT, table, null);
    }

    private static Snapshot hold(Node node, OperationContext context, CatalogObject table, long number) {
        try {
            return node.tables().readVersion(table, number);
        } catch (SqlException e) {
            throw e.code() == ErrorCode.HISTORY_EXPIRED
                    ? historyLost(
                            context,
                            table,
                            "no longer has the changes after version " + number
                                    + ", which are past its DATA_RETENTION_TIME_IN_DAYS")
                    : e;
        }
    }

    private static SqlException historyLost(OperationContext context, CatalogObject table, String why) {
        return new SqlException(
                ErrorCode.HISTORY_EXPIRED,
                context.names().qualified(table) + " " + why + ". Start again from a snapshot.");
    }

    private synchronized void keep(@Nullable Snapshot newer) {
        if (hold != null) {
            hold.close();
        }
        hold = newer;
        if (newer != null && lifetime.isDone()) {
            keep(null);
        }
    }

    /** Fails when the connection closes. */
    public CompletionStage<?> lifetime() {
        return lifetime;
    }

    public void close() {
        lifetime.complete(Done.done());
    }
}

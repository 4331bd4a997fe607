package dev.firn.actors.client;

import dev.firn.actors.catalog.replica.CatalogReplica;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.CoordinatorMessage.Verdict;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.actors.protocol.RequestId;
import dev.firn.actors.protocol.RowsMessage;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.actors.time.HybridClock;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Commits: by one message where that is enough, and otherwise in two phases. */
final class Commits {
    /** What edits and moves may take of a message, beside the request's own fields. */
    private static final int PART_BYTES = RowsMessage.MAX_BYTES - Message.MAX_BYTES;

    private static final int EDIT_BYTES = 320;

    private final Messenger messenger;
    private final CatalogReplica catalog;
    private final HybridClock clock;
    private final RequestIds ids = new RequestIds();

    Commits(Services services, HybridClock clock) {
        this.messenger = services.messenger();
        this.catalog = services.catalog();
        this.clock = clock;
    }

    long commit(Map<String, TableWrite> changes) {
        if (changes.size() > CoordinatorMessage.MAX_TABLES) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A transaction can change at most " + CoordinatorMessage.MAX_TABLES + " tables. Split it up.");
        }
        NavigableMap<String, List<TableWrite>> parts = new TreeMap<>();
        Map<String, RequestId> requests = new HashMap<>();
        changes.forEach((table, change) -> {
            parts.put(table, split(change));
            requests.put(table, ids.open(table));
        });
        try {
            if (parts.isEmpty()) {
                return clock.now();
            }
            String first = parts.firstKey();
            List<TableWrite> firstParts = parts.firstEntry().getValue();
            boolean single = parts.size() == 1 && firstParts.size() == 1;
            return clock.observe(
                    single
                            ? write(first, Objects.requireNonNull(requests.get(first)), firstParts.get(0))
                            : transact(parts, requests));
        } finally {
            requests.forEach(ids::settle);
        }
    }

    private long write(String table, RequestId id, TableWrite change) {
        long after = clock.latest();
        long catalogVersion = catalog.cached().catalog().version();
        AtomicInteger copies = new AtomicInteger();
        try {
            return messenger.callForLong(Address.table(table), replyTo -> {
                copies.incrementAndGet();
                return new TableMessage.Write(id, change, after, catalogVersion, replyTo);
            });
        } catch (SqlException e) {
            if (e.code() != ErrorCode.NOT_FOUND || copies.get() == 1) {
                throw e;
            }
            // An earlier copy may have been applied, and its answer lost.
            throw SqlException.causedBy(
                    e,
                    ErrorCode.NOT_FOUND,
                    "The table was dropped or replaced while the write committed. If you UNDROP it, look whether the write is there before you run it again.");
        }
    }

    private long transact(NavigableMap<String, List<TableWrite>> parts, Map<String, RequestId> requests) {
        String transaction = CatalogObject.newId();
        List<String> tables = List.copyOf(parts.keySet());
        Address<CoordinatorMessage> coordinator = Address.coordinatorOf(transaction);
        long stamp;
        try {
            // In id order, so that two transactions never wait for each other.
            stamp = parts.entrySet().stream()
                    .mapToLong(table -> prepare(
                            transaction,
                            table.getKey(),
                            Objects.requireNonNull(requests.get(table.getKey())),
                            table.getValue()))
                    .max()
                    .orElseThrow();
        } catch (SqlException e) {
            abort(transaction, tables);
            throw e;
        }
        Long decided = messenger
                .<CoordinatorMessage, Verdict>call(
                        coordinator, replyTo -> new CoordinatorMessage.Decide(transaction, tables, stamp, replyTo))
                .stamp();
        if (decided == null) {
            abort(transaction, tables);
            throw new SqlException(
                    ErrorCode.CONFLICT,
                    "The transaction was interrupted while it committed, and changed nothing. Run it again.");
        }
        messenger.send(coordinator, new CoordinatorMessage.Acknowledge(transaction));
        return decided;
    }

    private long prepare(String transaction, String table, RequestId id, List<TableWrite> parts) {
        long after = clock.latest();
        long stamp = 0;
        for (int i = 0; i < parts.size(); i++) {
            int part = i;
            stamp = messenger.callForLong(
                    Address.table(table),
                    replyTo -> new TableMessage.Prepare(id, transaction, part, parts.get(part), after, replyTo));
        }
        return stamp;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A table that never hears of it asks the coordinator.
    private void abort(String transaction, List<String> tables) {
        for (String table : tables) {
            messenger.<TableMessage, Done>ask(
                    Address.table(table), replyTo -> new TableMessage.Resolve(transaction, null, replyTo));
        }
    }

    /** Cuts a change into parts that each fit into a message. The moves come first. */
    private static List<TableWrite> split(TableWrite change) {
        List<TableWrite> parts = new ArrayList<>();
        List<OffsetMove> moves = new ArrayList<>();
        List<Edit> edits = new ArrayList<>();
        long bytes = 0;
        for (OffsetMove move : change.moves()) {
            if (bytes + move.messageBytes() > PART_BYTES) {
                parts.add(drain(edits, change.lease(), moves));
                bytes = 0;
            }
            moves.add(move);
            bytes += move.messageBytes();
        }
        for (Edit edit : change.edits()) {
            long size = EDIT_BYTES + edit.totals().inlineBytes();
            if (bytes > 0 && (edits.size() == TableMessage.MAX_EDITS || bytes + size > PART_BYTES)) {
                parts.add(drain(edits, change.lease(), moves));
                bytes = 0;
            }
            edits.add(edit);
            bytes += size;
        }
        return Lists.plus(parts, drain(edits, change.lease(), moves));
    }

    private static TableWrite drain(List<Edit> edits, @Nullable String lease, List<OffsetMove> moves) {
        TableWrite part = new TableWrite(List.copyOf(edits), lease, List.copyOf(moves));
        edits.clear();
        moves.clear();
        return part;
    }
}

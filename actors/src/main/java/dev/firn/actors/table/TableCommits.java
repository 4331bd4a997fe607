package dev.firn.actors.table;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Redelivery;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.RequestId;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableMessage.Prepare;
import dev.firn.actors.protocol.TableMessage.Write;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.actors.stored.TableFiles;
import dev.firn.actors.stored.VersionManager;
import dev.firn.actors.table.TableState.Prepared;
import dev.firn.persistence.manifest.JoinedInserts;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Undropping;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A base table's commits and its side of transactions. Writes wait their turn while a transaction is prepared or the
 * tail is full, and those that wait together share a commit.
 */
final class TableCommits {
    /** How long a table stays prepared before it asks the coordinator. */
    static final long PREPARED_TIMEOUT = 10 * Ticks.SECOND;

    private static final Problem TOO_MANY_PRODUCERS = new Problem(
            ErrorCode.LIMIT_EXCEEDED,
            "A table takes idempotency keys from at most " + Offset.MAX_PRODUCERS
                    + " producers a week. Use one name for each source, and keep it across restarts.",
            null);

    private final Entity<TableState> self;
    private final Timeline timeline;
    private final VersionManager versions;
    private final WriteLock lock;
    private final Runnable resolved;
    /** By client and request number, in order of arrival: each a write, or the first part of a transaction. */
    private final Map<String, Request<LongReply>> waiting = new LinkedHashMap<>();

    private final Set<String> aborted = BoundedMaps.set(256);
    private Redelivery inquiry = Redelivery.NONE;
    private boolean flushPlanned;

    /** {@code resolved} runs whenever a transaction has ended, before any other begins. */
    TableCommits(
            Entity<TableState> self, Timeline timeline, VersionManager versions, WriteLock lock, Runnable resolved) {
        this.self = self;
        this.timeline = timeline;
        this.versions = versions;
        this.lock = lock;
        this.resolved = resolved;
        Prepared prepared = self.state().prepared();
        if (prepared != null) {
            inquire(prepared.transaction());
        }
    }

    void write(Write write) {
        enqueue(write.id(), write);
    }

    void prepare(Prepare prepare) {
        Prepared prepared = self.state().prepared();
        if (prepared != null && prepared.transaction().equals(prepare.transaction())) {
            if (prepare.part() < prepared.parts()) {
                self.reply(prepare, new LongReply(prepared.stamp()));
            } else {
                accept(prepare, prepared.stamp());
            }
        } else if (prepare.part() > 0 || aborted.contains(prepare.transaction())) {
            self.refuse(prepare, conflict("The transaction took too long to commit"));
        } else {
            enqueue(prepare.id(), prepare);
        }
    }

    void restart(TableMessage.Restart request) {
        Version current = self.state().version();
        Version empty = request.version();
        boolean resent = current.pin().checkpoint() >= empty.pin().checkpoint();
        if (!resent) {
            if (self.state().prepared() != null || current.sequence() + 1 != empty.sequence()) {
                self.refuse(request, conflict("Another write came first"));
                return;
            }
            long stamp = timeline.nextStamp(0);
            versions.restart(new TableState.Adopted(empty, stamp));
            timeline.committed(stamp);
        }
        self.reply(request, new Done());
    }

    private void enqueue(RequestId id, Request<LongReply> request) {
        AppliedRequests receipts = self.state().receipts();
        if (receipts.settled(id)) {
            receipts.stampOf(id).ifPresent(stamp -> self.reply(request, new LongReply(stamp)));
        } else {
            waiting.put(id.client() + "/" + id.number(), request);
            planFlush();
        }
    }

    /** Flushes behind the messages that have already arrived, so that their writes join in. */
    void planFlush() {
        if (!flushPlanned && !waiting.isEmpty()) {
            flushPlanned = true;
            self.later(this::flush);
        }
    }

    private void flush() {
        flushPlanned = false;
        if (self.state().prepared() != null || waiting.isEmpty()) {
            return;
        }
        if (versions.isFull()) {
            Problem failure = versions.checkpointFailure();
            if (failure != null) {
                waiting.values().forEach(request -> self.refuse(request, failure));
                waiting.clear();
            }
            return;
        }
        Iterator<Request<LongReply>> queue = waiting.values().iterator();
        if (queue.next() instanceof Prepare prepare) {
            queue.remove();
            accept(prepare, timeline.nextStamp(prepare.after()));
        } else {
            commitGroup();
        }
        planFlush();
    }

    private void commitGroup() {
        List<Write> group = new ArrayList<>();
        List<Edit> edits = new ArrayList<>();
        Offsets offsets = self.state().offsets();
        Iterator<Request<LongReply>> queue = waiting.values().iterator();
        while (queue.hasNext() && group.size() < TableMessage.MAX_EDITS && queue.next() instanceof Write write) {
            TableWrite change = write.change();
            if (!group.isEmpty() && !fitTogether(edits, change.edits())) {
                break;
            }
            queue.remove();
            Optional<Problem> refusal = predatesUndrop(write)
                    ? Optional.of(conflict("The table was dropped and undropped meanwhile"))
                    : refusal(change, offsets);
            if (refusal.isPresent()) {
                self.refuse(write, refusal.get());
            } else {
                group.add(write);
                edits.addAll(change.edits());
                offsets = offsets.plus(Offsets.valuesAfter(change.moves()), self.now());
            }
        }
        if (!group.isEmpty()) {
            commit(group, JoinedInserts.of(edits));
        }
    }

    private boolean predatesUndrop(Write write) {
        return self.definition(Definition.Table.class)
                .filter(table -> Undropping.restoredSince(table, write.catalog()))
                .isPresent();
    }

    private static boolean fitTogether(List<Edit> edits, List<Edit> more) {
        return edits.size() + more.size() <= TableMessage.MAX_EDITS
                && Lists.sum(Lists.concat(edits, more), edit -> edit.totals().inlineBytes()) <= Edit.MAX_RECORD_BYTES;
    }

    private void commit(List<Write> group, List<Edit> edits) {
        long stamp =
                timeline.nextStamp(group.stream().mapToLong(Write::after).max().orElse(0));
        Map<String, byte[]> moved = Offsets.valuesAfter(
                group.stream().flatMap(write -> write.change().moves().stream()).toList());
        versions.commit(
                new TableState.Committed(
                        EditTotals.of(edits),
                        stamp,
                        timeline.sealAhead(),
                        AppliedRequests.byClient(Lists.map(group, Write::id)),
                        moved),
                edits,
                stamp);
        timeline.committed(stamp);
        timeline.moved(moved.keySet(), stamp);

        group.forEach(write -> self.reply(write, new LongReply(stamp)));
    }

    /** {@code offsets} has the moves of the earlier writes or parts that will share the commit. */
    private Optional<Problem> refusal(TableWrite change, Offsets offsets) {
        if (change.edits().size() > TableMessage.MAX_EDITS) {
            return Optional.of(new Problem(
                    ErrorCode.LIMIT_EXCEEDED, "One message can carry " + TableMessage.MAX_EDITS + " edits.", null));
        }
        if (change.lease() != null && !lock.honours(change.lease())) {
            return Optional.of(conflict("The statement lost its write lease"));
        }
        Optional<OffsetMove> overtaken = offsets.overtaken(change.moves());
        if (overtaken.isPresent()) {
            return Optional.of(conflict(
                    Offset.isProducer(overtaken.get().name())
                            ? "Another appender came first with the same keys"
                            : "Another load or a TRUNCATE came first"));
        }
        if (!offsets.hasRoomFor(change.moves(), self.now())) {
            return Optional.of(TOO_MANY_PRODUCERS);
        }
        TableFiles contents = self.state().contents();
        return change.edits().stream().anyMatch(contents::expired)
                ? Optional.of(VersionManager.ATTEMPT_EXPIRED)
                : Optional.empty();
    }

    private Problem conflict(String cause) {
        return new Problem(
                ErrorCode.CONFLICT, cause + ", so nothing was written to " + self.name() + ". Run it again.", null);
    }

    private void accept(Prepare prepare, long stamp) {
        TableWrite change = prepare.change();
        Prepared earlier = self.state().prepared();
        Offsets offsets = self.state().offsets();
        Optional<Problem> refusal = refusal(change, earlier == null ? offsets : offsets.plus(earlier.offsets(), stamp));
        if (refusal.isPresent()) {
            self.refuse(prepare, refusal.get());
            return;
        }
        self.record(new Prepared(
                prepare.transaction(),
                prepare.id(),
                prepare.part() + 1,
                stamp,
                change.edits(),
                Offsets.valuesAfter(change.moves())));

        self.alarm("inquire", self.now() + PREPARED_TIMEOUT, () -> inquire(prepare.transaction()));
        self.reply(prepare, new LongReply(stamp));
    }

    private void inquire(String transaction) {
        inquiry.cancel();
        inquiry = self.<CoordinatorMessage, CoordinatorMessage.Verdict>ask(
                Address.coordinatorOf(transaction),
                replyTo -> new CoordinatorMessage.Inquire(transaction, replyTo),
                verdict -> resolve(transaction, verdict.stamp()),
                problem -> self.alarm("inquire", self.now() + PREPARED_TIMEOUT, () -> inquire(transaction)));
    }

    void resolve(String transaction, @Nullable Long stamp) {
        if (stamp == null) {
            aborted.add(transaction);
            waiting.values()
                    .removeIf(request -> request instanceof Prepare prepare
                            && prepare.transaction().equals(transaction));
        }
        Prepared prepared = self.state().prepared();
        if (prepared == null || !prepared.transaction().equals(transaction)) {
            return;
        }
        inquiry.cancel();
        self.cancelAlarm("inquire");
        versions.commit(
                new TableState.Resolved(stamp, timeline.sealAhead()),
                stamp == null ? List.of() : prepared.edits(),
                Objects.requireNonNullElse(stamp, 0L));
        if (stamp != null) {
            timeline.committed(stamp);
            timeline.moved(prepared.offsets().keySet(), stamp);
        }

        resolved.run();
    }
}

package dev.firn.actors.table;

import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.Consumers;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.RequestId;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.actors.stored.TableFiles;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.Version;
import dev.firn.planner.plan.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a base table keeps in the journal.
 *
 * @param lastStamp the stamp of the last commit that changed rows
 * @param seal at or above every instant that has been read, so a restarted table stamps its commits above it
 * @param prepared the transaction that the table waits to hear about
 */
record TableState(
        TableFiles contents,
        long lastStamp,
        long seal,
        AppliedRequests receipts,
        Offsets offsets,
        @Nullable Prepared prepared) {
    static final Map<String, Class<? extends Event>> EVENTS = TableFiles.formatsWith(Map.of(
            "committed/2",
            Committed.class,
            "adopted/2",
            Adopted.class,
            "succeeded/1",
            Succeeded.class,
            "inherited/2",
            Inherited.class,
            "sealed/1",
            Sealed.class,
            "prepared/2",
            Prepared.class,
            "resolved/2",
            Resolved.class));

    /** One or more requests, and the new values of the offsets that they move. Their edits lie beside the event. */
    record Committed(
            EditTotals edits,
            long stamp,
            long seal,
            Map<String, AppliedRequests.Numbers> requests,
            Map<String, byte[]> offsets)
            implements Event {}

    record Adopted(Version version, long stamp) implements Event {}

    /** The first state of a table that goes on from the one that it replaces. */
    record Succeeded(Version version, long stamp, Consumers consumers) implements Event {}

    /** What the source of a clone had loaded. */
    record Inherited(Map<String, Offset> offsets) implements Event {}

    record Sealed(long seal) implements Event {}

    /**
     * As an event, one part of a transaction's change; in the state, all its parts so far.
     *
     * @param stamp the lowest that the commit may have
     */
    record Prepared(
            String transaction, RequestId request, int parts, long stamp, List<Edit> edits, Map<String, byte[]> offsets)
            implements Event {
        Prepared plus(Prepared part) {
            Map<String, byte[]> moved = new LinkedHashMap<>(offsets);
            moved.putAll(part.offsets);
            return new Prepared(transaction, request, part.parts, stamp, Lists.concat(edits, part.edits), moved);
        }
    }

    /** The prepared transaction has committed at the stamp, or has aborted if there is none. */
    record Resolved(@Nullable Long stamp, long seal) implements Event {}

    static TableState empty(String table) {
        return new TableState(TableFiles.empty(table), 0, 0, AppliedRequests.NONE, Offsets.NONE, null);
    }

    TableStatus status() {
        return new TableStatus(version().rows(), version().bytes(), lastStamp);
    }

    Version version() {
        return contents.version();
    }

    /** The stamp and the number of the version at an instant, unless that is too long ago. */
    Optional<Map.Entry<Long, Long>> versionAt(long instant, NavigableMap<Long, Long> byStamp) {
        return Optional.ofNullable(byStamp.floorEntry(instant)).filter(found -> contents.retains(found.getValue()));
    }

    TableState apply(Event event) {
        if (event instanceof Committed committed) {
            return commit(committed);
        }
        if (event instanceof Adopted first) {
            return new TableState(
                    contents.adopting(first.version()),
                    first.stamp(),
                    Math.max(seal, first.stamp()),
                    receipts,
                    offsets,
                    prepared);
        }
        if (event instanceof Succeeded first) {
            TableState adopted = apply(new Adopted(first.version(), first.stamp()));
            return adopted.with(adopted.contents.heldBy(first.consumers()), prepared);
        }
        if (event instanceof Inherited source) {
            return new TableState(contents, lastStamp, seal, receipts, offsets.inheriting(source.offsets()), prepared);
        }
        if (event instanceof Sealed sealed) {
            return new TableState(contents, lastStamp, Math.max(seal, sealed.seal()), receipts, offsets, prepared);
        }

        if (event instanceof Prepared part) {
            return with(contents, prepared == null ? part : prepared.plus(part));
        }
        if (event instanceof Resolved resolved) {
            Prepared whole = Objects.requireNonNull(prepared);
            Long stamp = resolved.stamp();
            return stamp == null
                    ? with(contents, null)
                    : commit(new Committed(
                            EditTotals.of(whole.edits()),
                            stamp,
                            resolved.seal(),
                            AppliedRequests.byClient(List.of(whole.request())),
                            whole.offsets()));
        }
        return with(contents.apply(event), prepared);
    }

    /** As the prepared transaction's end will leave it, for a standby, which can store no commit. */
    TableState foresee(@Nullable Long stamp) {
        TableState next = apply(new Resolved(stamp, 0));
        List<Edit> edits = Objects.requireNonNull(prepared).edits();
        return stamp == null || edits.isEmpty()
                ? next
                : next.with(contents.with(version().with(version().next(edits, stamp))), null);
    }

    private TableState with(TableFiles changed, @Nullable Prepared waiting) {
        return new TableState(changed, lastStamp, seal, receipts, offsets, waiting);
    }

    private TableState commit(Committed commit) {
        Version next = commit.edits().edits() == 0 ? version() : version().after(commit.edits());
        return new TableState(
                contents.with(next),
                next.number() > version().number() ? commit.stamp() : lastStamp,
                Math.max(seal, Math.max(commit.seal(), commit.stamp())),
                receipts.plus(commit.requests(), commit.stamp()),
                offsets.plus(commit.offsets(), commit.stamp()),
                null);
    }
}

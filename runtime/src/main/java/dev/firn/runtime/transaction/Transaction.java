package dev.firn.runtime.transaction;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.client.WriteLease;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.StreamOffset;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.node.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Writes whose files are in place and that take effect together, and the leases under which they were made. */
public final class Transaction implements AutoCloseable {
    /** An offset, and the versions up to which a transaction sees a stream's changes. It is the same for all its statements. */
    public record StreamWindow(StreamOffset from, long stamp, List<Long> versions) {}

    private final String id = UUID.randomUUID().toString();
    private final Engine engine;
    private final Map<String, WriteLease> leases = new HashMap<>();
    private final Map<String, PendingEdits> pending = new HashMap<>();

    private final Map<String, StreamWindow> windows = new HashMap<>();
    private final Map<String, StreamOffset> offsets = new HashMap<>();
    private final Map<String, String> unloads = new HashMap<>();
    private final List<Runnable> discards = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();
    private final long startedAt;

    private final @Nullable Transaction callers;
    private final List<Runnable> afterCommit = new ArrayList<>();

    /** @param callers for a procedure's own transaction, the one that its caller has open */
    public Transaction(Engine engine, @Nullable Transaction callers) {
        this.engine = engine;
        this.callers = callers;
        startedAt = engine.node().now();
    }

    public long startedAt() {
        return startedAt;
    }

    /** What it has seen of each stream, by id. */
    public Map<String, StreamWindow> windows() {
        return windows;
    }

    /** Gives a locked stream a new offset at the commit. */
    void moveStream(String stream, StreamOffset offset) {
        offsets.put(stream, offset);
    }

    /** Has the stream's new offset name an unload as its last. The action runs if no commit is tried. */
    public void unloads(String stream, String unload, Runnable discard) {
        unloads.put(stream, unload);
        discards.add(discard);
    }

    /** The name of this transaction's last unload of the stream, if it has one. */
    public @Nullable String lastUnload(String stream) {
        return unloads.get(stream);
    }

    public String id() {
        return id;
    }

    /** The tables whose leases stay taken while this transaction waits. */
    private List<String> held() {
        return Lists.concat(List.copyOf(leases.keySet()), callers == null ? List.of() : callers.held());
    }

    /** Takes the table's write lease, and holds it to the end. */
    public void lock(CatalogObject table, Duration patience, CompletionStage<?> cancelled) {
        if (callers != null && callers.held().contains(table.id())) {
            throw new SqlException(
                    ErrorCode.LOCK_TIMEOUT,
                    "The caller's transaction has locked " + Name.spell(table.name())
                            + ", so the procedure's own would wait for ever. Leave out one of the two BEGINs.");
        }
        if (!leases.containsKey(table.id())) {
            List<String> held = held();
            if (held.size() >= CoordinatorMessage.MAX_TABLES) {
                throw new SqlException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "A transaction can lock at most " + CoordinatorMessage.MAX_TABLES + " tables. Split it up.");
            }
            leases.put(table.id(), engine.node().tables().lock(table.id(), held, patience, cancelled));
        }
    }

    public void add(CatalogObject table, List<Edit> edits) {
        of(table).add(table, edits);
    }

    /** Moves an offset of the table at the commit. */
    public void move(CatalogObject table, OffsetMove move) {
        of(table).move(move);
    }

    private PendingEdits of(CatalogObject table) {
        return pending.computeIfAbsent(table.id(), key -> new PendingEdits(engine, table));
    }

    public void merge(Cancellation cancellation) {
        pending.values().forEach(edits -> edits.merge(cancellation));
    }

    /** The value that this transaction has given an offset of the table, if any. */
    public Optional<byte[]> offset(String table, String name) {
        return Optional.ofNullable(pending.get(table)).flatMap(edits -> edits.offset(name));
    }

    /** The version with this transaction's own writes. */
    public Version over(Version committed) {
        PendingEdits edits = pending.get(committed.table());
        return edits == null ? committed : edits.over(committed);
    }

    public boolean isEmpty() {
        return offsets.isEmpty() && pending.values().stream().allMatch(PendingEdits::isEmpty);
    }

    /** The commit stamp, unless there was nothing to commit. */
    public OptionalLong commit() {

        OptionalLong stamp = write();
        afterCommit.forEach(Runnable::run);
        afterCommit.clear();
        return stamp;
    }

    /** Tells whoever commits of something that came of it. */
    public void notice(String notice) {
        notices.add(notice);
    }

    public List<String> notices() {
        return notices;
    }

    /** Runs the action if the transaction commits. */
    public void afterCommit(Runnable action) {
        afterCommit.add(action);
    }

    private OptionalLong write() {
        pending.values().removeIf(PendingEdits::isEmpty);
        if (isEmpty()) {
            return OptionalLong.empty();
        }
        Catalog catalog = engine.node().catalogs().known();
        Map<String, TableWrite> changes = new HashMap<>();
        pending.forEach((table, edits) -> {
            catalog.byId(table).ifPresent(edits::checkColumns);
            WriteLease lease = leases.get(table);
            changes.put(table, edits.change(lease == null ? null : lease.token()));
        });
        unloads.forEach((stream, unload) -> offsets.computeIfPresent(stream, (id, to) -> to.unloadedBy(unload)));
        offsets.forEach((stream, offset) -> changes.put(
                stream,
                new TableWrite(
                        List.of(),
                        requireNonNull(leases.get(stream)).token(),
                        List.of(new OffsetMove(Offset.STREAM, null, offset.encode())))));
        offsets.clear();
        // From here on the files may be the table's. If they are not, its sweep finds them.
        pending.clear();
        discards.clear();
        return OptionalLong.of(engine.node().tables().commit(changes));
    }

    /** Discards whatever was not committed. */
    @Override
    public void close() {
        try {
            pending.values().forEach(PendingEdits::discard);
            discards.forEach(Runnable::run);
        } finally {
            discards.clear();
            pending.clear();
            leases.values().forEach(WriteLease::close);
            leases.clear();
        }
    }
}

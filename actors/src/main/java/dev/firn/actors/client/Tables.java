package dev.firn.actors.client;

import dev.firn.actors.protocol.Mark;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Reads of stored tables, writes to base tables, and sequences. All are named by id. */
public interface Tables {
    /**
     * Reads base tables at one timestamp, with every write acknowledged so far, and dynamic tables at their latest
     * versions. A dynamic table that was never loaded gives NOT_INITIALIZED. Time travel within the retention period
     * starts from these versions too.
     */
    Snapshot read(Collection<CatalogObject> tables);

    /** The same, and no later commit is stamped at or before the snapshot's timestamp. */
    Snapshot readSealed(Collection<CatalogObject> tables);

    /**
     * Holds a version of a table of either kind, and all later ones, or fails with HISTORY_EXPIRED. The number may be
     * too high: see {@link Version#latest}.
     */
    Snapshot readVersion(CatalogObject table, long number);

    /** Completes once the table has that version or that data timestamp. It does not block; complete it to give up. */
    CompletableFuture<?> watch(CatalogObject table, long version, long dataTimestamp);

    /** How far a producer with idempotency keys has come in a base table. */
    Mark.Reached reached(String table, String producer);

    /** Gives the draft of a base table its first version, which is a clone's. */
    void adopt(Version version, long stamp);

    /** Gives the draft of a clone a note, and the producers that its source had at a sealed instant. */
    void inherit(String clone, String note, String source, long instant);

    /** A base table's size and note. */
    TableStatus status(String table);

    /**
     * Waits for the write lease, or fails with LOCK_TIMEOUT. Take it before reading the rows to change.
     *
     * @param held the tables whose leases the caller keeps while it waits. A wait that closes a circle gives CONFLICT
     */
    WriteLease lock(String table, List<String> held, Duration patience, CompletionStage<?> cancelled);

    /**
     * Sets positions aside, so that a transaction can place an edit with {@link Edit#placedAt} and read it back
     * through {@link Version#commit} before it commits.
     *
     * @return the first of them
     */
    long reserve(String table, long positions);

    /**
     * Commits changes to any number of base tables atomically and durably. A lost lease or an unexpected note gives
     * CONFLICT.
     *
     * @return the commit stamp
     */
    long commit(Map<String, TableWrite> changes);

    /**
     * Takes ordinals of a sequence, which is a catalog object or a draft; the one behind AUTOINCREMENT has its table as
     * parent. They count from 0 and are never given twice. A value is start + ordinal * increment.
     *
     * @return the first of {@code count} consecutive ordinals
     */
    long takeFromSequence(String sequence, long count);
}

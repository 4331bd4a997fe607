package dev.firn.persistence.work;

import dev.firn.persistence.index.IndexStatus;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.RowCounts;
import dev.firn.persistence.version.Version;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a table's state small and its files few. Its methods block; the table's actor decides when to call them. */
public interface Storage {
    /**
     * The bytes that this node has read from the store, apart from the rows that queries and refreshes scan.
     *
     * @param described of manifests, version logs and the other files that describe tables
     * @param merged of the files that merges have rewritten
     */
    record Reads(long described, long merged) {}

    /**
     * What a checkpoint need not keep.
     *
     * @param horizon the oldest version that must stay readable
     * @param collected the last checkpoint whose garbage has been deleted
     */
    record Expiry(long horizon, long collected) {}

    /**
     * Folds the tail into a new manifest, writes its batches to files, and swaps in the files of a compaction. Checkpoints of
     * one table must not overlap, and a compaction can be given only once.
     */
    Checkpoint checkpoint(Version version, @Nullable Rewrite rewrite, Expiry expiry);

    /**
     * Merges the small files of the version's checkpoint, and rewrites those with many removed rows, if there are any. It may
     * run beside commits and checkpoints. The next compaction must either start from a checkpoint that has this one, or
     * replace it.
     */
    Optional<Rewrite> compact(Version version);

    /** The version that was current at an instant; 1 if that has expired. */
    long versionAt(Version version, long stamp);

    /** Deletes the files and commits that the checkpoints after one number and up to another let go of. */
    void collect(Version version, long after, long upTo);

    /**
     * Deletes the files that nothing refers to, if their write began before an instant. Safe beside new commits.
     *
     * @param collected as in {@link Expiry}
     */
    void sweep(Version version, long before, long collected);

    /** Reads all that a table's state needs, and gives the first damage, if there is any. */
    Optional<Damage> inspect(Version version);

    /** Writes an empty state to follow one that is damaged. It has none of the history, and lets go of all files. */
    Version restart(Version lost, long stamp);

    /** What the versions after one did, up to the given one. */
    RowCounts changedAfter(long number, Version version);

    /** Deletes all that a dropped table had. It may be called more than once. */
    void drop(String table);

    /** Offers a commit that the journal has taken, which spares this node reading it back. It never blocks. */
    void committed(String table, Commit commit);

    /** It never blocks either. */
    Reads reads();

    /** This node's indexes. It never blocks. */
    List<IndexStatus> indexes();
}

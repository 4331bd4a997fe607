package dev.firn.persistence.work;

import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Version;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a table's state small and its files few. Every method blocks; the table's actor decides when to call them. */
public interface Storage {
    /**
     * Folds the recent commits into a new manifest, writes the rows that they carry to files, and swaps in the files of a
     * compaction if one is named. Checkpoints of one table must not overlap, and a compaction can be named only once.
     */
    Checkpoint checkpoint(Version version, @Nullable String rewrite);

    /**
     * Merges small files and rewrites those with many deleted rows, if there are any, and returns a name to pass to
     * {@link #checkpoint}. It may run beside commits and checkpoints. The next compaction must either start from a version
     * that includes this one, or replace it.
     */
    Optional<String> compact(Version version);

    /** The newest checkpoint from which {@code keepVersion} can be read, and that already existed at {@code keepStamp}. */
    Optional<Checkpoint> horizon(Version version, long keepVersion, long keepStamp);

    /**
     * Deletes the files that only checkpoints older than the horizon need, and those that no version lists if their write
     * began before {@code sweepBefore}. Safe to repeat after a crash, and beside new commits.
     */
    void collect(Version version, @Nullable Checkpoint horizon, long sweepBefore);

    /** The commits that made the versions after one, up to the given one. */
    List<Commit> commitsAfter(long number, Version version);

    /** Deletes all that a dropped table had. It may be called more than once. */
    void drop(String table);
}

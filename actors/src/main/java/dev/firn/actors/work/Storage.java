package dev.firn.actors.work;

import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Version;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The upkeep of a table's files. Each method is that of the same name in the persistence module's upkeep. */
public interface Storage {
    /** Folds the tail into a manifest, swapping in the files of a compaction if one is named. */
    Checkpoint checkpoint(Version version, @Nullable String rewrite);

    /** Rewrites the files if their layout is worth it, and names the rewrite. */
    Optional<String> compact(Version version);

    /** The oldest checkpoint needed to read from that version on, and from that stamp on. */
    Optional<Checkpoint> horizon(Version version, long keepVersion, long keepStamp);

    /** Deletes what only checkpoints before the horizon need, and the unlisted files of older attempts. */
    void collect(Version version, @Nullable Checkpoint horizon, long sweepBefore);

    /** The commits that made the versions after one, up to the given one. */
    List<Commit> commitsAfter(long number, Version version);

    /** Deletes all that a dropped table had. It may be called more than once. */
    void drop(String table);
}

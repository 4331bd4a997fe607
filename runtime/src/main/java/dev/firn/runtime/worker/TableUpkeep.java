package dev.firn.runtime.worker;

import dev.firn.actors.work.Storage;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Version;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The actors' upkeep of files, done by the persistence module. */
public record TableUpkeep(TableMaintenance upkeep) implements Storage {
    @Override
    public Checkpoint checkpoint(Version version, @Nullable String rewrite) {
        return upkeep.checkpoint(version, rewrite);
    }

    @Override
    public Optional<String> compact(Version version) {
        return upkeep.compact(version);
    }

    @Override
    public Optional<Checkpoint> horizon(Version version, long keepVersion, long keepStamp) {
        return upkeep.horizon(version, keepVersion, keepStamp);
    }

    @Override
    public void collect(Version version, @Nullable Checkpoint horizon, long sweepBefore) {
        upkeep.collect(version, horizon, sweepBefore);
    }

    @Override
    public List<Commit> commitsAfter(long number, Version version) {
        return upkeep.commitsAfter(number, version);
    }

    @Override
    public void drop(String table) {
        upkeep.drop(table);
    }
}

package dev.firn.actors.dynamic;

import dev.firn.persistence.store.Damage;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.error.SqlException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a refresh, on a worker. If the table itself turns out to be damaged, it loads an empty one afresh instead. */
record Rebuild(Storage storage, Function<RefreshJob, RefreshOutcome> refresh) {
    /**
     * A refresh that has succeeded.
     *
     * @param restart the empty state that its edit follows, if that is to replace the table's own
     */
    record Finished(RefreshOutcome outcome, @Nullable Version restart) {}

    Finished ifDamaged(RefreshJob job, boolean suspected) {
        Optional<Damage> known = suspected ? storage.inspect(job.table()) : Optional.empty();
        if (known.isPresent()) {
            return run(job, known.get());
        }
        try {
            return new Finished(refresh.apply(job), null);
        } catch (SqlException e) {
            return run(
                    job,
                    Damage.behind(e)
                            .filter(damage -> job.table().table().equals(damage.table()))
                            .orElseThrow(() -> e));
        }
    }

    private Finished run(RefreshJob job, Damage damage) {
        Version empty = storage.restart(job.table(), job.dataTimestamp());
        RefreshOutcome loaded =
                refresh.apply(new RefreshJob(empty, null, job.dataTimestamp(), job.inputs(), job.inbox()));
        return new Finished(loaded.reinitializedFor("The table was damaged: " + damage.fault() + "."), empty);
    }
}

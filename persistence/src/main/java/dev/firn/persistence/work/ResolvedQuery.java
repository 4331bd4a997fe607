package dev.firn.persistence.work;

import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** A dynamic table's query under one catalog. Only {@link #refresh} may block: the rest is called by actors. */
public interface ResolvedQuery {
    /** The ids of the base tables and dynamic tables that it reads, through views too. */
    Set<String> inputs();

    /** Those of them that it names inside DYNAMIC_TABLE_REFRESH_BOUNDARY. */
    default Set<String> boundaries() {
        return Set.of();
    }

    /** Differs between two queries unless they have the same plan. */
    String fingerprint();

    /** Whether two runs over the same rows at the same timestamp could differ, as with RANDOM. */
    default boolean isVolatile() {
        return false;
    }

    /** Whether the stored rows were built for another plan, so that there is work though no input moved. */
    boolean planChanged(RefreshMemory memory);

    /** Whether the same input rows could give different results at the two data timestamps. */
    boolean clockMoved(long from, long to);

    /**
     * Runs one refresh and syncs its files. The warehouse slot is already held.
     *
     * @param cancelled completes when the refresh should stop
     * @throws SqlException if the refresh fails
     */
    RefreshOutcome refresh(RefreshJob job, CompletionStage<?> cancelled);
}

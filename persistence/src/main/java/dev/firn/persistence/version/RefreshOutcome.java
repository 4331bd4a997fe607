package dev.firn.persistence.version;

import org.jspecify.annotations.Nullable;

/**
 * A refresh whose edit is written and waits for the commit.
 *
 * @param edit none if neither the result nor the hidden state changed
 * @param reason why it did not refresh incrementally, or why AUTO chose to
 */
public record RefreshOutcome(
        Action action, @Nullable String reason, @Nullable Edit edit, RefreshMemory memory, Statistics statistics) {
    public enum Action {
        INCREMENTAL,
        FULL,
        REINITIALIZE
    }

    public RefreshOutcome reinitializedFor(String cause) {
        return new RefreshOutcome(Action.REINITIALIZE, cause, edit, memory, statistics);
    }

    /**
     * The files, rows and bytes read are those that were left for scans after pruning.
     *
     * @param executors none if the refresh failed, or if its event does not say
     */
    public record Statistics(
            long batchesFromInbox,
            long batchesFromVersions,
            long filesRead,
            long rowsRead,
            long bytesRead,
            @Nullable ExecutorUse executors) {
        public static final Statistics NONE = new Statistics(0, 0, 0, 0, 0, null);
    }
}

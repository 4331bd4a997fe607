package dev.firn.actors.dynamic;

import dev.firn.actors.protocol.Lags;
import dev.firn.actors.protocol.RefreshRecord;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a dynamic table's refreshes so far.
 *
 * @param last the last that ended, skips aside
 * @param newest when the last ended, skips included
 */
record RefreshTotals(@Nullable RefreshRecord last, long newest, Lags lags) {
    static final RefreshTotals NONE = new RefreshTotals(null, 0, Lags.NONE);

    RefreshTotals plus(RefreshRecord refresh) {
        return new RefreshTotals(
                refresh.state() == RefreshRecord.State.SKIPPED ? last : refresh,
                Math.max(newest, Objects.requireNonNull(refresh.endedAt())),
                lags.plus(refresh));
    }

    RefreshTotals plus(RepeatedRefresh run) {
        RefreshTotals outcomes = this;
        for (int i = 0; i < run.count(); i++) {
            outcomes = outcomes.plus(run.get(i));
        }
        return outcomes;
    }
}

package dev.firn.actors.dynamic;

import dev.firn.actors.protocol.Lags;
import dev.firn.actors.protocol.RefreshRecord;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a dynamic table's refreshes so far come to.
 *
 * @param last the last that ended, skips aside
 * @param newest when the last ended, skips included
 */
record Outcomes(@Nullable RefreshRecord last, long newest, Lags lags) {
    static final Outcomes NONE = new Outcomes(null, 0, Lags.NONE);

    Outcomes plus(RefreshRecord refresh) {
        return new Outcomes(
                refresh.state() == RefreshRecord.State.SKIPPED ? last : refresh,
                Math.max(newest, Objects.requireNonNull(refresh.endedAt())),
                lags.plus(refresh));
    }

    Outcomes plus(Run run) {
        Outcomes outcomes = this;
        for (int i = 0; i < run.count(); i++) {
            outcomes = outcomes.plus(run.get(i));
        }
        return outcomes;
    }
}

package dev.firn.persistence.refresh;

import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.delta.FrozenRegion;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Outline;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One refresh to run.
 *
 * @param fields the table's columns, one for each of the query's and of its type
 * @param order expressions over the query's columns by which to sort what a recompute writes
 * @param own the table's latest version
 * @param last what the last refresh left; none before the first load
 * @param inputs the version to reach of each input, by table id
 * @param followed whether the change is worth encoding for consumers' inboxes
 * @param outline of the query, if it has one
 */
public record RefreshJob(
        MaintainedQuery query,
        List<Field> fields,
        List<Expr> order,
        RefreshMode mode,
        Version own,
        @Nullable Last last,
        Map<String, Version> inputs,
        long dataTimestamp,
        PendingChanges inbox,
        boolean followed,
        @Nullable Frozen frozen,
        @Nullable Outline outline) {
    /**
     * The table's FROZEN WHERE, over the query's columns.
     *
     * @param earlier the region of the last refresh; none if it had none, or that no longer compiles
     */
    public record Frozen(
            String text, FrozenRegion region, @Nullable FrozenRegion earlier) {}

    /** The rows to leave alone. A first load fills the frozen region, unless it was backfilled. */
    Optional<Expr> untouchable() {
        return Optional.ofNullable(frozen)
                .filter(any -> last != null || own.number() > 1)
                .map(where -> where.region().at(clock()));
    }

    /**
     * The frontier of the last refresh, and its memory.
     *
     * @param consumed the version number of each input; 0 if the input is new, or no longer retains that version
     */
    public record Last(long dataTimestamp, Map<String, Long> consumed, RefreshMemory memory) {}

    /** Whether the table keeps hidden state and can take a change. */
    boolean maintained() {
        return query.isMaintained(mode);
    }

    Instant clock() {
        return Micros.toInstant(dataTimestamp);
    }

    Version input(Source.Table table) {
        return Objects.requireNonNull(inputs.get(table.id()), table.name());
    }
}

package dev.firn.planner.change;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.SortKey;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Asks for rows by key: for each probe, those with its key, and if there is an order, only one stretch of them. An answer
 * may have other rows too. An index gives few others, and a scan all that have the probes' keys.
 *
 * @param probes reads only temporary tables, and has {@code atMost} rows
 * @param key from the probes' values to the rows'. Without any, each probe asks for all rows
 * @param order of the rows that share a key
 * @param from a probe's values for the first terms of the order, at which its stretch starts; none to start at the first row.
 *     A NULL stands at its place in the order
 * @param until the same for where it ends, with the rows that have those values
 */
public record KeyLookup(
        Plan probes,
        long atMost,
        List<Equality> key,
        List<SortKey> order,
        List<Expr> from,
        boolean fromIncluded,
        List<Expr> until,
        @Nullable Limit limit) {

    /** What a limit counts. */
    public enum Unit {
        /** Of rows that tie at the end, any may be left out. */
        ROWS,
        ROWS_WITH_TIES,
        /** Distinct values of the order, each with all its rows. */
        VALUES
    }

    /**
     * Ends a stretch early.
     *
     * @param count a COUNT, computed from the probe
     * @param counted the rows that count. The others before the last of these come too
     */
    public record Limit(Expr count, Unit unit, Expr counted) {}

    public static KeyLookup of(Plan probes, long atMost, List<Equality> key) {
        return new KeyLookup(probes, atMost, key, List.of(), List.of(), true, List.of(), null);
    }

    public KeyLookup inOrder(List<SortKey> terms) {
        return new KeyLookup(probes, atMost, key, terms, from, fromIncluded, until, limit);
    }

    public KeyLookup from(List<Expr> values, boolean included) {
        return new KeyLookup(probes, atMost, key, order, values, included, until, limit);
    }

    public KeyLookup until(List<Expr> values) {
        return new KeyLookup(probes, atMost, key, order, from, fromIncluded, values, limit);
    }

    public KeyLookup first(Expr count, Unit unit) {
        return limited(new Limit(count, unit, Expr.TRUE));
    }

    /** The same below a filter, whose other rows must not use up the limit. */
    public KeyLookup where(Expr condition) {
        return limit == null
                ? this
                : limited(new Limit(limit.count, limit.unit, Logic.all(List.of(condition, limit.counted))));
    }

    private KeyLookup limited(@Nullable Limit other) {
        return new KeyLookup(probes, atMost, key, order, from, fromIncluded, until, other);
    }

    /** The same in terms of what the rows' columns were computed from. */
    public KeyLookup through(Map<Column, ? extends Expr> definitions) {
        UnaryOperator<Expr> below = expr -> Exprs.substitute(expr, definitions);
        return new KeyLookup(
                probes,
                atMost,
                Lists.map(key, each -> new Equality(each.known(), below.apply(each.target()), each.nullsMatch())),
                Lists.map(order, term -> term.over(below.apply(term.value()))),
                from,
                fromIncluded,
                until,
                limit == null ? null : new Limit(limit.count, limit.unit, below.apply(limit.counted)));
    }

    /** All rows that have the probes' keys. */
    public Restriction restriction(IncrementalRefresh refresh) {
        return Restriction.matching(refresh, probes, atMost, key);
    }

    /** The rows of a stored table that it asks for, and perhaps others. */
    public Plan in(IncrementalRefresh refresh, Plan.Scan scan) {
        return restriction(refresh).hinted(refresh.steps().lookup(scan, List.of(this)));
    }
}

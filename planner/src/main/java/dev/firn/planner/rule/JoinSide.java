package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One side of a semi, anti or outer join, whose rows are kept or padded by whether they match a row of the other side.
 */
record JoinSide(Rule kept, Rule other, Expr condition) {
    /**
     * The change of the kept rows that have a match (SEMI) or have none (ANTI). Only two kinds of row can differ: those
     * that changed themselves, and those that a changed row of the other side matches. Each is tested before and after.
     */
    Optional<Change> change(IncrementalRefresh refresh, Plan.Join.Kind kind) {
        Optional<IncrementalRefresh.MaterializedChange> own = refresh.materializedChange(kept);
        Optional<IncrementalRefresh.MaterializedChange> otherChange = refresh.materializedChange(other);
        if (otherChange.isEmpty()) {
            return own.map(materialized ->
                    materialized.change().map(rows -> join(refresh, kind, materialized.table(), RefreshEnd.AFTER)));
        }
        TemporaryTable unchanged = unchanged(refresh, otherChange.get());
        long atMost = unchanged.rows()
                + own.map(materialized -> materialized.table().rows()).orElse(0L);
        Map<RefreshEnd, Plan> candidates = new EnumMap<>(RefreshEnd.class);
        for (RefreshEnd end : RefreshEnd.values()) {
            candidates(refresh, unchanged, end).ifPresent(rows -> candidates.put(end, rows));
        }
        Optional<Multiplicities> counts =
                candidates.size() > 1 && refresh.isLarge(other) && !equalities().isEmpty()
                        ? Optional.of(countMatches(
                                refresh,
                                KeyJoins.union(kept.columns(), List.copyOf(candidates.values())),
                                2 * atMost,
                                otherChange.get().change()))
                        : Optional.empty();
        List<Change> tests = new ArrayList<>();
        candidates.forEach((end, rows) -> tests.add(Change.of(
                counts.<Plan>map(counted -> new Plan.Join(kind, rows, counted.at(end), condition))
                        .orElseGet(() -> join(refresh, kind, rows, atMost, end)),
                end == RefreshEnd.AFTER ? 1 : -1)));
        return Change.union(kept.columns(), tests).map(change -> change.net(kept.columns(), List.of()));
    }

    /** The change of the pairs that match: each side's change with the other side, the kept one as it was before. */
    Optional<Change> pairs(IncrementalRefresh refresh) {
        List<Change> terms = new ArrayList<>();
        refresh.materializedChange(kept)
                .ifPresent(own -> terms.add(
                        own.change().map(rows -> join(refresh, Plan.Join.Kind.INNER, own.table(), RefreshEnd.AFTER))));
        refresh.materializedChange(other)
                .ifPresent(otherChange -> candidates(refresh, unchanged(refresh, otherChange), RefreshEnd.BEFORE)
                        .ifPresent(before -> terms.add(otherChange
                                .change()
                                .map(rows -> new Plan.Join(Plan.Join.Kind.INNER, before, rows, condition)))));
        List<Column> columns = Lists.concat(kept.columns(), other.columns());
        return Change.union(columns, terms).map(change -> terms.size() > 1 ? change.net(columns, List.of()) : change);
    }

    /** The kept rows that did not change, but match a changed row of the other side. Computed once for each refresh. */
    private TemporaryTable unchanged(IncrementalRefresh refresh, IncrementalRefresh.MaterializedChange otherChange) {
        return refresh.once(this, () -> {
            TemporaryTable changed = otherChange.table();
            Plan near = flipped().matches(refresh, changed.scan(), changed.rows(), RefreshEnd.AFTER);
            Plan reached = new Plan.Join(
                    Plan.Join.Kind.SEMI,
                    Plans.select(near, kept.columns()),
                    otherChange.change().rows(),
                    condition);
            return refresh.steps()
                    .fill(refresh.materializedChange(kept)
                            .map(own -> KeyJoins.anti(reached, own.change().added(), kept.key()))
                            .orElse(reached));
        });
    }

    /** The kept rows whose result may differ, as they were before or are after. Empty if there are known to be none. */
    private Optional<Plan> candidates(IncrementalRefresh refresh, TemporaryTable unchanged, RefreshEnd end) {
        List<Plan> rows = new ArrayList<>(unchanged.rows() > 0 ? List.of(unchanged.scan()) : List.of());
        refresh.materializedChange(kept)
                .map(IncrementalRefresh.MaterializedChange::change)
                .filter(change -> end == RefreshEnd.AFTER || !change.insertOnly())
                .ifPresent(change -> rows.add(end == RefreshEnd.AFTER ? change.added() : change.removed()));
        return rows.isEmpty() ? Optional.empty() : Optional.of(KeyJoins.union(kept.columns(), rows));
    }

    /** Counts the other side's rows that some kept rows can match. One scan serves for both before and after. */
    private Multiplicities countMatches(IncrementalRefresh refresh, Plan rows, long atMost, Change otherChange) {
        Plan near = Restriction.matching(refresh, rows, atMost, equalities())
                .apply(matches(refresh, rows, atMost, RefreshEnd.AFTER));
        List<Column> tested = Lists.filter(other.columns(), Exprs.columns(condition)::contains);
        return Multiplicities.of(refresh, near, tested, otherChange);
    }

    /** The join before or after the refresh, for the kept rows within a restriction. */
    Plan rows(IncrementalRefresh refresh, Plan.Join.Kind kind, RefreshEnd end, Restriction restriction) {
        Restriction own = restriction.within(kept.columns());
        if (own.isNone() || !refresh.isLarge(other)) {
            return new Plan.Join(
                    kind, kept.rows(refresh, end, own), other.rows(refresh, end, Restriction.NONE), condition);
        }
        return join(refresh, kind, refresh.steps().fill(own.rowsOf(kept, refresh, end)), end);
    }

    /** Some kept rows, joined with the part of the other side that they can match. */
    Plan join(IncrementalRefresh refresh, Plan.Join.Kind kind, TemporaryTable rows, RefreshEnd end) {
        return join(refresh, kind, rows.scan(), rows.rows(), end);
    }

    private Plan join(IncrementalRefresh refresh, Plan.Join.Kind kind, Plan rows, long atMost, RefreshEnd end) {
        return new Plan.Join(kind, rows, matches(refresh, rows, atMost, end), condition);
    }

    /** The other side's rows that some kept rows can match, and perhaps others. */
    private Plan matches(IncrementalRefresh refresh, Plan rows, long atMost, RefreshEnd end) {
        RangeLookups ranges = ranges();
        return ranges.hasBounds()
                ? other.seek(refresh, end, ranges.of(rows, atMost))
                : other.rows(refresh, end, Restriction.matching(refresh, rows, atMost, equalities()));
    }

    /** The rows of the join that a lookup asks for, if the kept side can find them. */
    Optional<Plan> seek(IncrementalRefresh refresh, Plan.Join.Kind kind, RefreshEnd end, KeyLookup lookup) {
        return new JoinSeek(
                        refresh,
                        end,
                        kept,
                        rows -> join(refresh, kind, rows, end),
                        rows -> new Plan.Join(kind, rows, other.rows(refresh, end, Restriction.NONE), condition))
                .rows(lookup);
    }

    String costlyWhen() {
        return equalities().isEmpty() && !ranges().hasBounds()
                ? "The condition has no equality or range, so a change on one side reads all of the other"
                : "A changed row matches many rows";
    }

    private JoinSide flipped() {
        return new JoinSide(/* kept= */ other, /* other= */ kept, condition);
    }

    private RangeLookups ranges() {
        return new RangeLookups(Logic.conjuncts(condition), kept, other);
    }

    private List<Equality> equalities() {
        return Equality.between(Logic.conjuncts(condition), kept.columns(), other.columns());
    }
}

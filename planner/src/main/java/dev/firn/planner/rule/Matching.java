package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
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

/** The rows of one side of a join, tested for having a match on the other: what semi, anti and outer joins share. */
record Matching(Rule kept, Rule other, Expr condition) {
    /**
     * The change of the kept rows that have a match (SEMI) or have none (ANTI). Only two kinds of row can differ: those
     * that changed themselves, and those that a changed row of the other side matches. Each is tested before and after.
     */
    Optional<Change> change(IncrementalRefresh round, Plan.Join.Kind kind) {
        Optional<IncrementalRefresh.Settled> own = round.settled(kept);
        Optional<IncrementalRefresh.Settled> theirs = round.settled(other);
        if (theirs.isEmpty()) {
            return own.map(
                    settled -> settled.change().map(rows -> join(round, kind, settled.table(), RefreshEnd.AFTER)));
        }
        TemporaryTable steady = steady(round, theirs.get());
        long atMost = steady.rows() + own.map(settled -> settled.table().rows()).orElse(0L);
        Map<RefreshEnd, Plan> candidates = new EnumMap<>(RefreshEnd.class);
        for (RefreshEnd moment : RefreshEnd.values()) {
            candidates(round, steady, moment).ifPresent(rows -> candidates.put(moment, rows));
        }
        Optional<Multiplicities> tally = candidates.size() > 1
                        && round.isLarge(other)
                        && !equalities(kept, other).isEmpty()
                ? Optional.of(tally(
                        round,
                        KeyJoins.union(kept.columns(), List.copyOf(candidates.values())),
                        2 * atMost,
                        theirs.get().change()))
                : Optional.empty();
        List<Change> tests = new ArrayList<>();
        candidates.forEach((moment, rows) -> tests.add(Change.of(
                tally.<Plan>map(counted -> new Plan.Join(kind, rows, counted.at(moment), condition))
                        .orElseGet(() -> join(round, kind, rows, atMost, moment)),
                moment == RefreshEnd.AFTER ? 1 : -1)));
        return Change.union(kept.columns(), tests).map(change -> change.net(kept.columns(), List.of()));
    }

    /** The change of the pairs that match: each side's change with the other side, the kept one as it was before. */
    Optional<Change> pairs(IncrementalRefresh round) {
        List<Change> terms = new ArrayList<>();
        round.settled(kept)
                .ifPresent(own -> terms.add(
                        own.change().map(rows -> join(round, Plan.Join.Kind.INNER, own.table(), RefreshEnd.AFTER))));
        round.settled(other)
                .ifPresent(theirs -> candidates(round, steady(round, theirs), RefreshEnd.BEFORE)
                        .ifPresent(before -> terms.add(theirs.change()
                                .map(rows -> new Plan.Join(Plan.Join.Kind.INNER, before, rows, condition)))));
        List<Column> columns = Lists.concat(kept.columns(), other.columns());
        return Change.union(columns, terms).map(change -> terms.size() > 1 ? change.net(columns, List.of()) : change);
    }

    /** The kept rows that did not change, and that a changed row of the other side matches. Asked again, it reads nothing. */
    private TemporaryTable steady(IncrementalRefresh round, IncrementalRefresh.Settled theirs) {
        return round.once(this, () -> {
            Restriction near = Restriction.matching(round, theirs.table(), equalities(other, kept));
            Plan reached = new Plan.Join(
                    Plan.Join.Kind.SEMI,
                    Plans.select(kept.rows(round, RefreshEnd.AFTER, near), kept.columns()),
                    theirs.change().rows(),
                    condition);
            return round.steps()
                    .fill(round.settled(kept)
                            .map(own -> KeyJoins.anti(reached, own.change().added(), kept.key()))
                            .orElse(reached));
        });
    }

    /** The kept rows at a moment that changed or are steady; nothing if there are known to be none. */
    private Optional<Plan> candidates(IncrementalRefresh round, TemporaryTable steady, RefreshEnd moment) {
        List<Plan> rows = new ArrayList<>(steady.rows() > 0 ? List.of(steady.scan()) : List.of());
        round.settled(kept)
                .map(IncrementalRefresh.Settled::change)
                .filter(change -> moment == RefreshEnd.AFTER || !change.insertOnly())
                .ifPresent(change -> rows.add(moment == RefreshEnd.AFTER ? change.added() : change.removed()));
        return rows.isEmpty() ? Optional.empty() : Optional.of(KeyJoins.union(kept.columns(), rows));
    }

    /** Counts what some kept rows can match, in one reading of the other side that serves both moments. */
    private Multiplicities tally(IncrementalRefresh round, Plan rows, long atMost, Change theirs) {
        Restriction near = Restriction.matching(round, rows, atMost, equalities(kept, other));
        List<Column> tested = Lists.filter(other.columns(), Exprs.columns(condition)::contains);
        return Multiplicities.of(round, near.rowsOf(other, round, RefreshEnd.AFTER), tested, theirs);
    }

    /** The join at a moment, for the kept rows within a restriction. */
    Plan rows(IncrementalRefresh round, Plan.Join.Kind kind, RefreshEnd moment, Restriction restriction) {
        Restriction own = restriction.within(kept.columns());
        if (own.isNone() || !round.isLarge(other)) {
            return new Plan.Join(
                    kind, kept.rows(round, moment, own), other.rows(round, moment, Restriction.NONE), condition);
        }
        return join(round, kind, round.steps().fill(own.rowsOf(kept, round, moment)), moment);
    }

    /** Some kept rows, joined with the part of the other side that they can match. */
    Plan join(IncrementalRefresh round, Plan.Join.Kind kind, TemporaryTable rows, RefreshEnd moment) {
        return join(round, kind, rows.scan(), rows.rows(), moment);
    }

    private Plan join(IncrementalRefresh round, Plan.Join.Kind kind, Plan rows, long atMost, RefreshEnd moment) {
        Restriction near = Restriction.matching(round, rows, atMost, equalities(kept, other));
        return new Plan.Join(kind, rows, other.rows(round, moment, near), condition);
    }

    String costlyWhen() {
        return equalities(kept, other).isEmpty()
                ? "The condition has no equality, so a change on one side reads all of the other"
                : "Changed keys are scattered over a large input, or match many rows";
    }

    private List<Equality> equalities(Rule known, Rule target) {
        return Equality.between(Logic.conjuncts(condition), known.columns(), target.columns());
    }
}

package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.Moment;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Round;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Filled;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rows of one side of a join, tested for having a match on the other: what semi, anti and outer joins share. */
record Matching(Rule kept, Rule other, Expr condition) {
    /**
     * The change of the kept rows that have a match (SEMI) or have none (ANTI). Only two kinds of row can differ: those
     * that changed themselves, and those that a changed row of the other side matches. Each is tested before and after.
     */
    Optional<Change> change(Round round, Plan.Join.Kind kind) {
        Optional<Round.Settled> own = round.settled(kept);
        Optional<Round.Settled> theirs = round.settled(other);
        if (theirs.isEmpty()) {
            return own.map(settled -> settled.change().map(rows -> join(round, kind, settled.table(), Moment.AFTER)));
        }
        Restriction near = Restriction.matching(round, theirs.get().table(), equalities(other, kept));
        Plan reached = new Plan.Join(
                Plan.Join.Kind.SEMI,
                Plans.select(kept.rows(round, Moment.AFTER, near), kept.columns()),
                theirs.get().change().rows(),
                condition);
        Filled steady = round.steps()
                .fill(own.map(settled -> KeyJoins.anti(reached, settled.change().added(), kept.key()))
                        .orElse(reached));
        List<Change> tests = new ArrayList<>();
        for (Moment moment : Moment.values()) {
            List<Plan> candidates = new ArrayList<>(steady.rows() > 0 ? List.of(steady.scan()) : List.of());
            own.map(Round.Settled::change)
                    .filter(change -> moment == Moment.AFTER || !change.insertOnly())
                    .ifPresent(change -> candidates.add(moment == Moment.AFTER ? change.added() : change.removed()));
            if (!candidates.isEmpty()) {
                long atMost = steady.rows()
                        + own.map(settled -> settled.table().rows()).orElse(0L);
                tests.add(Change.of(
                        join(round, kind, KeyJoins.union(kept.columns(), candidates), atMost, moment),
                        moment == Moment.AFTER ? 1 : -1));
            }
        }
        return Change.union(kept.columns(), tests).map(change -> change.net(kept.columns(), List.of()));
    }

    /** The join at a moment, for the kept rows within a restriction. */
    Plan rows(Round round, Plan.Join.Kind kind, Moment moment, Restriction restriction) {
        Restriction own = restriction.within(kept.columns());
        if (own.isNone() || !round.isLarge(other)) {
            return new Plan.Join(
                    kind, kept.rows(round, moment, own), other.rows(round, moment, Restriction.NONE), condition);
        }
        return join(round, kind, round.steps().fill(own.rowsOf(kept, round, moment)), moment);
    }

    /** Some kept rows, joined with the part of the other side that they can match. */
    Plan join(Round round, Plan.Join.Kind kind, Filled rows, Moment moment) {
        return join(round, kind, rows.scan(), rows.rows(), moment);
    }

    private Plan join(Round round, Plan.Join.Kind kind, Plan rows, long atMost, Moment moment) {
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

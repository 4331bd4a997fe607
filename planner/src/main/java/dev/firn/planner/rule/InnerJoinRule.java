package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * An inner or cross join of N inputs. Its change has a term for each input that changed: that change, joined with the
 * inputs to its left as they were before and those to its right as they are after. It stores nothing.
 */
public final class InnerJoinRule implements Rule {
    private final List<Rule> inputs;
    private final List<Expr> terms;

    public InnerJoinRule(List<Rule> inputs, List<Expr> terms) {
        this.inputs = inputs;
        this.terms = terms;
    }

    @Override
    public List<Rule> inputs() {
        return inputs;
    }

    @Override
    public List<Column> columns() {
        return columnsOf(inputs);
    }

    private static List<Column> columnsOf(List<Rule> rules) {
        return rules.stream().flatMap(rule -> rule.columns().stream()).toList();
    }

    @Override
    public List<Column> key() {
        return inputs.stream().flatMap(input -> input.key().stream()).toList();
    }

    @Override
    public Plan over(List<Plan> plans) {
        return JoinWalk.chain(plans, terms);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh round) {
        List<Rule> moved = Lists.filter(inputs, input -> round.settled(input).isPresent());
        List<Rule> still = Lists.minus(inputs, moved);
        return moved.size() > 1 && still.stream().anyMatch(round::isLarge) && areLinked(moved)
                ? regrouped(moved, still).change(round)
                : termByTerm(round);
    }

    /** The same join with the inputs that changed as one, so that the others are read once and not for each term. */
    private Rule regrouped(List<Rule> moved, List<Rule> still) {
        List<Column> near = columnsOf(moved);
        List<Expr> within = Lists.filter(terms, term -> near.containsAll(Exprs.columns(term)));
        return new InnerJoinRule(
                Lists.concat(List.of(new InnerJoinRule(moved, within)), still), Lists.minus(terms, within));
    }

    /** Whether equalities among these inputs alone lead from each to every other. */
    private boolean areLinked(List<Rule> some) {
        List<Rule> reached = new ArrayList<>(some.subList(0, 1));
        for (int i = 0; i < reached.size(); i++) {
            List<Column> known = reached.get(i).columns();
            reached.addAll(Lists.filter(
                    Lists.minus(some, reached),
                    next -> !Equality.between(terms, known, next.columns()).isEmpty()));
        }
        return reached.size() == some.size();
    }

    private Optional<Change> termByTerm(IncrementalRefresh round) {
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            int changed = i;
            round.settled(inputs.get(i)).ifPresent(settled -> {
                JoinWalk walk = new JoinWalk(
                        round,
                        inputs,
                        terms,
                        other -> other < changed ? RefreshEnd.BEFORE : RefreshEnd.AFTER,
                        Restriction.NONE);
                changes.add(settled.change().map(rows -> walk.from(changed, settled.table())));
            });
        }
        // An old left row with a new right one is in two terms, and in neither the old result nor the new.
        return Change.union(columns(), changes)
                .map(change -> changes.size() > 1 ? change.net(columns(), List.of()) : change);
    }

    @Override
    public Plan rows(IncrementalRefresh round, RefreshEnd moment, Restriction restriction) {
        return IntStream.range(0, inputs.size())
                .filter(i -> !restriction.within(inputs.get(i).columns()).isNone())
                .boxed()
                .min(Comparator.comparing(i -> !round.isLarge(inputs.get(i))))
                .map(start -> new JoinWalk(round, inputs, terms, i -> moment, restriction).from(start))
                .orElseGet(() -> over(Lists.map(inputs, input -> input.rows(round, moment, Restriction.NONE))));
    }

    @Override
    public Description describe() {
        boolean connected = inputs.stream()
                .allMatch(input -> input.key().isEmpty()
                        || !Equality.between(terms, Lists.minus(columns(), input.columns()), input.columns())
                                .isEmpty());
        return new Description(
                "Inner join of " + inputs.size(),
                "Joins each input's change with the matching rows of the others",
                connected
                        ? "Changed keys are scattered over a large input, or match many rows"
                        : "An input has no equality to join on, so every change reads all of it");
    }
}

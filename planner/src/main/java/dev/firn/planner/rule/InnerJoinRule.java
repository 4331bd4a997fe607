package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.IncrementalRefresh;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * An inner or cross join of N inputs. Its change has a term for each input that changed: that change, joined with the
 * inputs to its left as they were before and those to its right as they are after. It stores nothing.
 */
public final class InnerJoinRule extends Rule {

    private final List<Expr> terms;

    /** The terms, and those of a filter above it. A row that fails one of these may be left out. */
    private final List<Expr> bounds;

    public InnerJoinRule(List<Rule> inputs, List<Expr> terms) {
        this(inputs, terms, terms);
    }

    private InnerJoinRule(List<Rule> inputs, List<Expr> terms, List<Expr> bounds) {
        super(inputs, columnsOf(inputs), Lists.flatMap(inputs, Rule::key));
        this.terms = terms;
        this.bounds = bounds;
    }

    /** The same for only a filter to read. A term that can fail stays in that filter, but may still bound a lookup. */
    Rule beneath(Expr filter) {
        return new InnerJoinRule(inputs(), terms, Lists.concat(bounds, Logic.conjuncts(filter)));
    }

    private static List<Column> columnsOf(List<Rule> rules) {
        return Lists.flatMap(rules, Rule::columns);
    }

    @Override
    public Plan over(List<Plan> plans) {
        return JoinWalk.chain(plans, terms);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        List<Rule> changing = Lists.filter(
                inputs(), input -> refresh.materializedChange(input).isPresent());
        List<Rule> unchanged = Lists.minus(inputs(), changing);
        return changing.size() > 1 && unchanged.stream().anyMatch(refresh::isLarge) && areLinked(changing)
                ? regrouped(changing, unchanged).change(refresh)
                : termByTerm(refresh);
    }

    /**
     * Joins the changed inputs with each other first, so that the unchanged ones are read once and not for each term.
     */
    private Rule regrouped(List<Rule> changing, List<Rule> unchanged) {
        List<Column> near = columnsOf(changing);
        List<Expr> within = Lists.filter(terms, term -> near.containsAll(Exprs.columns(term)));
        return new InnerJoinRule(
                Lists.concat(List.of(new InnerJoinRule(changing, within, bounds)), unchanged),
                Lists.minus(terms, within),
                bounds);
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

    private Optional<Change> termByTerm(IncrementalRefresh refresh) {
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < inputs().size(); i++) {
            int changed = i;
            refresh.materializedChange(inputs().get(i)).ifPresent(materialized -> {
                JoinWalk walk = new JoinWalk(
                        refresh,
                        inputs(),
                        terms,
                        bounds,
                        other -> other < changed ? RefreshEnd.BEFORE : RefreshEnd.AFTER,
                        Restriction.NONE);
                changes.add(materialized.change().map(rows -> walk.from(changed, materialized.table())));
            });
        }
        // An old left row with a new right one is in two terms, and in neither the old result nor the new.
        return Change.union(columns(), changes)
                .map(change -> changes.size() > 1 ? change.net(columns(), List.of()) : change);
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return IntStream.range(0, inputs().size())
                .filter(i -> !restriction.within(inputs().get(i).columns()).isNone())
                .boxed()
                .min(Comparator.comparing(i -> !refresh.isLarge(inputs().get(i))))
                .map(start -> new JoinWalk(refresh, inputs(), terms, bounds, i -> end, restriction).from(start))
                .orElseGet(() -> over(Lists.map(inputs(), input -> input.rows(refresh, end, Restriction.NONE))));
    }

    @Override
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        for (int i = 0; i < inputs().size(); i++) {
            int start = i;
            Rule sought = inputs().get(i);
            Optional<Plan> found = new JoinSeek(
                            refresh,
                            end,
                            sought,
                            rows -> new JoinWalk(refresh, inputs(), terms, bounds, any -> end, Restriction.NONE)
                                    .from(start, rows),
                            rows -> over(Lists.map(
                                    inputs(),
                                    input -> input.equals(sought) ? rows : input.rows(refresh, end, Restriction.NONE))))
                    .rows(lookup);
            if (found.isPresent()) {
                return found.get();
            }
        }
        return super.seek(refresh, end, lookup);
    }

    @Override
    public Description describe() {
        boolean connected = inputs().stream()
                .allMatch(input -> input.key().isEmpty()
                        || !Equality.between(terms, Lists.minus(columns(), input.columns()), input.columns())
                                .isEmpty()
                        || inputs().stream()
                                .anyMatch(other ->
                                        !other.equals(input) && new RangeLookups(bounds, other, input).hasBounds()));
        return new Description(
                "Inner join of " + inputs().size(),
                "Joins each input's change with the matching rows of the others",
                connected
                        ? "A changed row matches many rows"
                        : "An input has no equality or range to join on, so every change reads all of it");
    }
}

package dev.firn.planner.rule;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.JavaForm;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A recursive CTE whose step is linear. Its rows are stored with their rounds. The change of a round is what the step's
 * other inputs do to the stored rows of the round before, plus what the step now gives for that round's change.
 *
 * <p>A round's change is netted before the next is computed. So work stops where a change makes no more difference, and
 * meets no cycle that the result does not have.
 */
public final class RecursionRule extends Rule {
    /** A round takes a few steps, and DuckDB's own recursion far less. Beyond so many, it is quicker to start again. */
    private static final int MOST_ROUNDS = 64;

    private static final int MOST_ROUNDS_IF_LARGE = 512;

    private static final InternalOperation NOT_STORED = new InternalOperation(
            "broken recursion",
            Sql.raise(ErrorCode.ROW_ID_CHECK, Sql.text("More rows left a recursion than it had.")),
            JavaForm.FAILING);

    private final Rule anchor;
    private final Rule step;
    private final PreviousRoundRule previous;
    private final Rounds rounds;
    private final HiddenTable table;

    /** Anchor and step give the values of the rounds, and the step also what they carry. */
    public RecursionRule(Rule anchor, Rule step, PreviousRoundRule previous) {
        super(List.of(anchor, step), previous.key(), previous.key());
        this.anchor = anchor;
        this.step = step;
        this.previous = previous;
        rounds = previous.rounds;
        table = previous.table;
    }

    @Override
    public Plan over(List<Plan> inputs) {
        Plan loop = new Plan.Recursive(
                table.part(), rounds.first(Change.of(inputs.get(0), 1)), rounds.next(inputs.get(1)), rounds.columns());
        return rounds.numbered(Plans.select(loop, rounds.identity()));
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        List<Plan> direct = new ArrayList<>();
        refresh.change(anchor).map(rounds::first).ifPresent(direct::add);
        refresh.change(step).map(rounds::afterStored).ifPresent(direct::add);
        if (direct.isEmpty()) {
            return Optional.empty();
        }
        TemporaryTable seeds = refresh.steps().fill(rounds.netted(KeyJoins.union(rounds.columns(), direct)));
        return seeds.rows() == 0 ? Optional.empty() : follow(refresh, seeds.scan());
    }

    /** Takes the rows that the inputs change directly through the later rounds. */
    private Optional<Change> follow(IncrementalRefresh refresh, Plan seeds) {
        List<List<@Nullable Object>> kinds =
                refresh.steps().read(new Plan.Aggregate(seeds, List.of(rounds.round(), rounds.weight()), List.of()));
        // Rows of one weight cannot cancel, so those of all rounds move on together.
        boolean mixed = Lists.distinct(Lists.map(kinds, kind -> whole(kind, 1))).size() > 1;
        NavigableMap<Long, Plan> due = new TreeMap<>();
        if (mixed) {
            for (long round : Lists.map(kinds, kind -> whole(kind, 0))) {
                due.put(round, new Plan.Filter(seeds, Logic.EQUAL.of(rounds.round(), Expr.Literal.count(round))));
            }
        } else {
            due.put(0L, seeds);
        }
        int left = refresh.isLarge(step) ? MOST_ROUNDS_IF_LARGE : MOST_ROUNDS;
        List<Plan> changed = new ArrayList<>();
        while (!due.isEmpty()) {
            if (due.size() > left) {
                return table.replace(refresh, table.touched(refresh, Restriction.NONE), afresh(refresh, this));
            }
            left--;
            Map.Entry<Long, Plan> round = requireNonNull(due.pollFirstEntry());
            Plan rows = Plans.select(round.getValue(), rounds.columns());
            TemporaryTable found = refresh.steps().fill(mixed ? rounds.netted(rows) : rounds.numbered(rows));
            if (found.rows() > 0) {
                changed.add(found.scan());
                due.merge(
                        round.getKey() + 1,
                        successors(refresh, found),
                        (direct, led) -> KeyJoins.union(rounds.columns(), List.of(direct, led)));
            }
        }
        return store(refresh, changed);
    }

    private static long whole(List<@Nullable Object> row, int column) {
        return ((BigDecimal) requireNonNull(row.get(column))).longValueExact();
    }

    private Plan successors(IncrementalRefresh refresh, TemporaryTable found) {
        // It leaves out none of the rows, but has the step's joins start from them and look the others up.
        List<Column> weight = List.of(rounds.weight());
        Restriction fromFound = Restriction.matching(
                refresh, new Plan.Aggregate(found.scan(), weight, List.of()), 2, Equality.on(weight));
        return rounds.next(step.rows(refresh.giving(previous, found), RefreshEnd.AFTER, fromFound));
    }

    /** Of equal rows, the last ordinals come and go. */
    private Optional<Change> store(IncrementalRefresh refresh, List<Plan> changed) {
        List<Column> weighted = Lists.plus(rounds.identity(), rounds.weight());
        TemporaryTable change = refresh.steps().fill(KeyJoins.union(weighted, changed));
        TemporaryTable old =
                table.touched(refresh, Restriction.matching(refresh, change, Equality.on(rounds.identity())));
        Plan left = rounds.netted(KeyJoins.union(weighted, List.of(rounds.resumed(old.scan()), change.scan())));
        Expr stays = Logic.CASE.of(
                new Change(left, rounds.weight(), false).came(), Expr.TRUE, NOT_STORED.of(SqlType.BOOLEAN));
        return table.replace(refresh, old, new Plan.Filter(left, stays));
    }

    /** A rule's rows after the refresh, in one plan that runs the whole recursion. */
    private Plan afresh(IncrementalRefresh refresh, Rule rule) {
        return Plans.select(
                readsRound(rule)
                        ? rule.over(Lists.map(rule.inputs(), input -> afresh(refresh, input)))
                        : rule.rows(refresh, RefreshEnd.AFTER, Restriction.NONE),
                rule.columns());
    }

    private boolean readsRound(Rule rule) {
        return rule.equals(previous) || rule.inputs().stream().anyMatch(this::readsRound);
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return table.rows(refresh, this, end, restriction);
    }

    @Override
    public Optional<HiddenTable> state() {
        return Optional.of(table);
    }

    @Override
    public Description describe() {
        return new Description(
                "Recursion" + (table.groups().isEmpty() ? "" : " by " + Lists.join(", ", table.groups(), Column::name)),
                "Follows the change from round to round",
                "A changed row has many descendants. A change of over " + MOST_ROUNDS + " rounds, or "
                        + MOST_ROUNDS_IF_LARGE + " in a large table, runs the whole recursion again");
    }
}

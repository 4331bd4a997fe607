package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Rule;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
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
import java.util.Optional;

/**
 * GROUP BY with COUNT, SUM, MIN and MAX, or with no aggregate, which is DISTINCT. The change is added to stored
 * accumulators. A count of rows tells when a group is empty, and a count of values when a sum is NULL again. A group is
 * read again only when its minimum or maximum is deleted and no inserted value replaces it.
 */
public final class AccumulateRule extends StatefulRule {
    private static final InternalOperation BELOW_ZERO = new InternalOperation(
            "broken count",
            Sql.raise(ErrorCode.ROW_ID_CHECK, Sql.text("More rows left a group than it had.")),
            JavaForm.FAILING);
    private static final Expr.Literal ZERO = Expr.Literal.count(0);

    private final List<Column> groups;
    private final List<Accumulator> accumulators;

    private AccumulateRule(
            int part, Rule input, List<Column> groups, List<Column> outputs, List<Accumulator> accumulators) {
        super(
                input,
                outputs,
                groups,
                new HiddenTable(part, Lists.concat(groups, Lists.map(accumulators, Accumulator::column)), groups));
        this.groups = groups;
        this.accumulators = accumulators;
    }

    /** Each call is of a {@link BasicAggregation}, without DISTINCT. */
    public static Rule of(int part, Rule input, List<Column> groups, List<Assignment> calls) {
        List<Accumulator> accumulators = new ArrayList<>();
        for (Assignment assignment : calls) {
            Expr.Aggregate call = (Expr.Aggregate) assignment.value();
            accumulators.add(new Accumulator(assignment.column(), (BasicAggregation) call.function(), call.args()));
        }
        List<List<Expr>> counted = new ArrayList<>(List.of(List.of()));
        accumulators.stream()
                .filter(some -> some.function() == BasicAggregation.SUM)
                .forEach(sum -> counted.add(sum.argument()));
        for (List<Expr> argument : counted) {
            if (counter(accumulators, argument).isEmpty()) {
                accumulators.add(Accumulator.count("count", argument));
            }
        }
        return new AccumulateRule(
                part, input, groups, Lists.concat(groups, Lists.map(calls, Assignment::column)), accumulators);
    }

    private static Optional<Column> counter(List<Accumulator> accumulators, List<Expr> argument) {
        return accumulators.stream()
                .filter(some -> some.function() == BasicAggregation.COUNT
                        && some.argument().equals(argument))
                .map(Accumulator::column)
                .findFirst();
    }

    @Override
    Plan over(Plan rows) {
        return new Plan.Aggregate(rows, groups, Lists.map(accumulators, Accumulator::overRows));
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.change(input).flatMap(change -> {
            List<Accumulator> extremes =
                    change.insertOnly() ? List.of() : Lists.filter(accumulators, Accumulator::isExtreme);
            List<Assignment> lost = Lists.map(extremes, extreme -> Assignment.fresh("lost", extreme.lost(change)));
            Plan summed = new Plan.Aggregate(
                    change.rows(),
                    groups,
                    Lists.concat(Lists.map(accumulators, some -> some.overChange(change)), lost));
            TemporaryTable delta = refresh.steps()
                    .fill(change.insertOnly() && !groups.isEmpty() ? summed : new Plan.Filter(summed, matters(lost)));
            if (delta.rows() == 0) {
                return Optional.empty();
            }
            TemporaryTable old = table.touched(refresh, groupsOf(refresh, delta));
            Plan fresh = old.rows() == 0 && change.insertOnly() ? delta.scan() : merge(old, delta);
            if (!extremes.isEmpty()) {
                TemporaryTable lostExtremes = refresh.steps().fill(lostExtremes(old, delta, extremes, lost));
                if (lostExtremes.rows() > 0) {
                    Plan reread = over(groupsOf(refresh, lostExtremes).rowsOf(input, refresh, RefreshEnd.AFTER));
                    fresh = KeyJoins.union(
                            table.columns(), List.of(KeyJoins.anti(fresh, lostExtremes.scan(), groups), reread));
                }
            }
            TemporaryTable updated = refresh.steps().fill(Plans.select(fresh, table.columns()));
            table.overwrite(refresh, old, updated);
            return difference(old, updated, change.insertOnly());
        });
    }

    /** Whether a group's share of the change can alter anything that is stored. */
    private Expr matters(List<Assignment> lost) {
        return Logic.any(Lists.concat(
                Lists.map(
                        accumulators,
                        some -> some.isExtreme()
                                ? Logic.notNull(some.column())
                                : Logic.NOT_EQUAL.of(
                                        some.column(),
                                        new Expr.Literal(
                                                BigDecimal.ZERO, some.column().type()))),
                Lists.map(lost, value -> Logic.notNull(value.column()))));
    }

    /**
     * Each touched group is deleted and inserted again. Under DISTINCT, only values that appear or disappear change.
     */
    private Optional<Change> difference(TemporaryTable old, TemporaryTable fresh, boolean onlyGrew) {
        List<Change> sides = new ArrayList<>();
        boolean compared = isDistinct() && old.rows() > 0 && fresh.rows() > 0;
        if (old.rows() > 0 && !(compared && onlyGrew)) {
            sides.add(Change.of(compared ? KeyJoins.anti(old.scan(), fresh.scan(), groups) : old.scan(), -1));
        }
        if (fresh.rows() > (compared && onlyGrew ? old.rows() : 0)) {
            sides.add(Change.of(compared ? KeyJoins.anti(fresh.scan(), old.scan(), groups) : fresh.scan(), 1));
        }
        return Change.union(columns(), sides);
    }

    private boolean isDistinct() {
        return columns().size() == groups.size();
    }

    private Plan merge(TemporaryTable old, TemporaryTable delta) {
        Plan sums = new Plan.Aggregate(
                KeyJoins.union(table.columns(), List.of(old.scan(), delta.scan())),
                groups,
                Lists.map(accumulators, Accumulator::merged));
        Column rows = counter(accumulators, List.of()).orElseThrow();
        Expr stays = Logic.CASE.of(
                Logic.LESS.of(rows, ZERO),
                BELOW_ZERO.of(SqlType.BOOLEAN),
                groups.isEmpty() ? Expr.TRUE : Logic.GREATER.of(rows, ZERO));
        List<Assignment> values = Lists.map(accumulators, this::nullIfNoValues);
        return new Plan.Project(
                new Plan.Filter(sums, stays), Lists.concat(Lists.map(groups, Assignment::keep), values));
    }

    private Assignment nullIfNoValues(Accumulator accumulator) {
        Column column = accumulator.column();
        if (accumulator.function() != BasicAggregation.SUM) {
            return Assignment.keep(column);
        }
        Expr hasValues =
                Logic.GREATER.of(counter(accumulators, accumulator.argument()).orElseThrow(), ZERO);
        return new Assignment(column, Logic.CASE.of(hasValues, column, Expr.Literal.nullOf(column.type())));
    }

    /** The groups whose stored minimum or maximum was deleted, with no inserted value at least as extreme. */
    private Plan lostExtremes(
            TemporaryTable old, TemporaryTable delta, List<Accumulator> extremes, List<Assignment> lost) {
        List<Assignment> stored = Lists.map(extremes, extreme -> Assignment.fresh("stored", extreme.column()));
        List<Expr> tests = new ArrayList<>();
        for (int i = 0; i < extremes.size(); i++) {
            Column winner = stored.get(i).column();
            Column gained = extremes.get(i).column();
            Logic worse = extremes.get(i).function() == BasicAggregation.MIN ? Logic.GREATER : Logic.LESS;
            tests.add(Logic.AND.of(
                    Logic.EQUAL.of(lost.get(i).column(), winner),
                    Logic.OR.of(Logic.IS_NULL.of(gained), worse.of(gained, winner))));
        }
        return Plans.select(
                new Plan.Filter(
                        KeyJoins.join(Plan.Join.Kind.INNER, delta.scan(), old.scan(), groups, stored),
                        Logic.any(tests)),
                groups);
    }

    @Override
    public Description describe() {
        boolean distinct = isDistinct();
        return new Description(
                (distinct ? "Distinct" : "Aggregate") + groupNames(),
                distinct ? "Keeps a count for each value" : "Adds the change to stored accumulators",
                accumulators.stream().anyMatch(Accumulator::isExtreme)
                        ? "A least or greatest value leaves, which reads "
                                + (groups.isEmpty() ? "the whole input" : "its group") + " again"
                        : "");
    }
}

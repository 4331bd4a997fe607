package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.function.aggregate.OrderStatistic;
import dev.firn.planner.function.aggregate.PercentileRank;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * The values around one percentile. It also stores the pivot: the value and the key of the row at the percentile, whose rank
 * follows from the count. The changed rows that sort before the pivot say how far that rank moved. The new values lie about
 * as many rows from it, in the order of value and key, whether or not its own row is still there.
 */
final class PercentilePivot implements SearchingAccumulator {
    private static final InternalOperation MINUS =
            new InternalOperation("minus", "%1$s - %2$s", UnitForms.binary(Math::subtractExact));

    private static final Expr ONE = Expr.Literal.count(1);

    /** The value, then the key. */
    private final List<Expr> terms;

    private final BigDecimal fraction;
    private final Column count;

    /** The pivot's come first, by place as the terms. */
    private final Map<Column, OrderStatistic> stored = new LinkedHashMap<>();

    /** The pivot of the last refresh, and how many rows sort before it now. */
    private final List<Assignment> oldPivot = new ArrayList<>();

    private final Column before = Column.fresh("before", SqlType.COUNT);

    /** The calls have one fraction, and take the first of the terms. The count is of its values. */
    PercentilePivot(Map<Column, OrderStatistic> calls, List<Expr> terms, Column count) {
        OrderStatistic any = calls.values().iterator().next();
        this.terms = terms;
        this.count = count;
        fraction = any.fraction();
        for (int i = 0; i < terms.size(); i++) {
            Column column = Column.fresh("pivot", terms.get(i).type());
            stored.put(column, new OrderStatistic(any.name(), PercentileRank.REACHED, fraction, i));
            oldPivot.add(Assignment.fresh("old pivot", column));
        }
        stored.putAll(calls);
    }

    @Override
    public List<Assignment> overRows() {
        return among(Expr.TRUE);
    }

    @Override
    public List<Assignment> overChange(Change change) {
        return among(change.came());
    }

    /** Those at the pivot's rank get all its terms, so that DuckDB finds that row once. */
    private List<Assignment> among(Expr counted) {
        List<Expr> args = new ArrayList<>(terms);
        args.set(0, Accumulator.only(counted, terms.get(0)));
        return each((column, call) -> call.call(call.rank() == PercentileRank.REACHED ? args : args.subList(0, 1)));
    }

    /** Values that only leave show in the count. */
    @Override
    public Expr matters(Change change) {
        return Logic.notNull(oldPivot.get(0).value());
    }

    @Override
    public List<Plan> notes(Plan old, Change change, List<Column> groups) {
        Plan pivots = new Plan.Filter(old, Accumulator.isPositive(count));
        Plan passing = new Plan.Filter(
                KeyJoins.join(Plan.Join.Kind.INNER, change.rows(), pivots, groups, oldPivot), sortsBefore());
        List<Assignment> kept = Lists.map(groups, Assignment::keep);
        Assignment wereBefore = new Assignment(before, minus(PercentileRank.REACHED.of(count, fraction), ONE));
        return List.of(
                new Plan.Project(pivots, Lists.plus(Lists.concat(kept, oldPivot), wereBefore)),
                new Plan.Project(passing, Lists.plus(kept, new Assignment(before, change.weight()))));
    }

    /** The stored columns are right only if one side had no values, which is when nothing is searched. */
    @Override
    public List<Assignment> merged(Change change) {
        return Lists.plus(
                Lists.map(
                        Lists.concat(stored.keySet(), Lists.map(oldPivot, Assignment::column)),
                        column -> new Assignment(column, BasicAggregation.MAX.of(column.type(), column))),
                new Assignment(before, BasicAggregation.SUM.of(SqlType.COUNT, before)));
    }

    @Override
    public Expr settled(Column column) {
        return stored.containsKey(column) ? Accumulator.only(Accumulator.isPositive(count), column) : column;
    }

    @Override
    public List<Search> searches(Change change) {
        List<PercentileRank> ranks = Lists.map(stored.values(), OrderStatistic::rank);
        return List.of(
                search(true, minus(before, minus(Collections.min(ranks).of(count, fraction), ONE))),
                search(false, minus(Collections.max(ranks).of(count, fraction), before)));
    }

    private Search search(boolean backwards, Expr rows) {
        return new Search(
                Logic.AND.of(Accumulator.isPositive(count), Accumulator.isPositive(rows)),
                SearchingAccumulator.order(terms, backwards),
                Lists.map(oldPivot, Assignment::column),
                !backwards,
                rows,
                KeyLookup.Unit.ROWS,
                backwards ? sortsBefore() : Logic.NOT.of(sortsBefore()));
    }

    /** Rows beyond those that were asked for may get wrong ranks, but never one that is wanted. */
    @Override
    public Plan found(Plan rows, List<Column> groups) {
        Assignment place =
                Assignment.fresh("place", Expr.Windowed.rowNumber(groups, SearchingAccumulator.order(terms, false)));
        Expr.Aggregate counting = BasicAggregation.COUNT.of(SqlType.COUNT, Accumulator.only(sortsBefore(), ONE));
        Assignment foundBefore =
                Assignment.fresh("found before", new Expr.Windowed(counting, List.copyOf(groups), List.of(), null));
        Expr rank = minus(place.column(), minus(foundBefore.column(), before));
        return new Plan.Aggregate(new Plan.Window(rows, List.of(place, foundBefore)), groups, each((column, call) -> {
            Expr wanted = Logic.EQUAL.of(rank, call.rank().of(count, fraction));
            return BasicAggregation.MAX.of(column.type(), Accumulator.only(wanted, terms.get(call.taken())));
        }));
    }

    /** Whether a row sorts before the old pivot. It is never NULL. */
    private Expr sortsBefore() {
        Expr earlier = Expr.FALSE;
        for (int i = terms.size() - 1; i >= 0; i--) {
            Expr term = terms.get(i);
            Column pivot = oldPivot.get(i).column();
            earlier = Logic.CASE.of(
                    Logic.SAME.of(term, pivot),
                    earlier,
                    Logic.COALESCE.of(Logic.LESS.of(term, pivot), Logic.IS_NULL.of(pivot)));
        }
        return earlier;
    }

    private List<Assignment> each(BiFunction<Column, OrderStatistic, Expr> value) {
        return Lists.map(
                stored.entrySet(), call -> new Assignment(call.getKey(), value.apply(call.getKey(), call.getValue())));
    }

    private static Expr minus(Expr left, Expr right) {
        return MINUS.of(SqlType.COUNT, left, right);
    }
}

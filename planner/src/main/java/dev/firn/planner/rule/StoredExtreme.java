package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.function.aggregate.Pick;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/**
 * A MIN or a MAX, with what MIN_BY or MAX_BY pick by it. Inserted values are compared with it. When it is deleted and
 * nothing as extreme is inserted, the next one is looked up.
 */
final class StoredExtreme implements SearchingAccumulator {
    private final boolean greatest;

    /** The value that is compared, and then those that are picked. The three lists of columns match it by place. */
    private final List<Expr> terms;

    private final List<Column> stored;
    private final List<Column> gained;
    private final List<Column> lost;

    StoredExtreme(boolean greatest, List<Expr> terms, List<Column> stored) {
        this.greatest = greatest;
        this.terms = terms;
        this.stored = stored;
        gained = Lists.map(stored, Column::copy);
        lost = Lists.map(stored, Column::copy);
    }

    @Override
    public List<Assignment> overRows() {
        return best(stored, terms, Expr.TRUE);
    }

    @Override
    public List<Assignment> overChange(Change change) {
        List<Assignment> calls = new ArrayList<>(best(stored, terms, change.came()));
        if (!change.insertOnly()) {
            calls.addAll(best(gained, terms, change.came()));
            calls.addAll(best(lost, terms, Logic.NOT.of(change.came())));
        }
        return calls;
    }

    @Override
    public Expr matters(Change change) {
        return Logic.any(Lists.map(inUse(change), columns -> Logic.notNull(columns.get(0))));
    }

    @Override
    public List<Assignment> merged(Change change) {
        return Lists.flatMap(inUse(change), columns -> best(columns, columns, Expr.TRUE));
    }

    private List<List<Column>> inUse(Change change) {
        return change.insertOnly() ? List.of(stored) : List.of(stored, gained, lost);
    }

    @Override
    public List<Search> searches(Change change) {
        if (change.insertOnly()) {
            return List.of();
        }
        Expr needed = Logic.any(Lists.generate(
                terms.size(),
                i -> Logic.AND.of(Logic.notNull(lost.get(0)), isStored(lost, i), Logic.NOT.of(isStored(gained, i)))));
        // Several picks would each need an order of their own, so they share all the rows that tie.
        boolean ties = terms.size() > 2;
        return List.of(new Search(
                needed,
                SearchingAccumulator.order(ties ? terms.subList(0, 1) : terms, greatest),
                List.of(lost.get(0)),
                true,
                Expr.Literal.count(1),
                ties ? KeyLookup.Unit.ROWS_WITH_TIES : KeyLookup.Unit.ROWS,
                Expr.TRUE));
    }

    private Expr isStored(List<Column> columns, int term) {
        return Logic.all(
                Lists.map(Lists.distinct(List.of(0, term)), i -> Logic.SAME.of(columns.get(i), stored.get(i))));
    }

    @Override
    public Plan found(Plan rows, List<Column> groups) {
        return new Plan.Aggregate(rows, groups, overRows());
    }

    private List<Assignment> best(List<Column> into, List<? extends Expr> values, Expr counted) {
        Expr compared = Accumulator.only(counted, values.get(0));
        return Lists.generate(into.size(), i -> {
            SqlType type = into.get(i).type();
            return new Assignment(
                    into.get(i),
                    i == 0
                            ? (greatest ? BasicAggregation.MAX : BasicAggregation.MIN).of(type, compared)
                            : new Expr.Aggregate(
                                    new Pick(greatest), List.of(values.get(i), compared), false, List.of(), type));
        });
    }
}

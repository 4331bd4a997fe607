package dev.firn.planner.change;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Deleted rows, with weight -1, and inserted rows, with weight +1. Every deleted row existed before and every inserted
 * row exists after, so a key appears at most once with each sign. An update that changed nothing may remain as such a
 * pair.
 *
 * @param disjoint whether it is known that no key has both signs, so that no rows cancel
 */
public record Change(Plan rows, Column weight, boolean insertOnly, boolean disjoint) {
    private static final InternalOperation SIGNED =
            new InternalOperation("signed", "CASE WHEN %2$s > 0 THEN %1$s ELSE -%1$s END", Change::signed);

    public Change(Plan rows, Column weight, boolean insertOnly) {
        this(rows, weight, insertOnly, insertOnly);
    }

    /** Rows that all have one weight. */
    public static Change of(Plan rows, int sign) {
        Assignment weight = Assignment.fresh("weight", Expr.Literal.count(sign));
        return new Change(Plans.extend(rows, List.of(weight)), weight.column(), sign > 0);
    }

    /** The rows of several changes together. */
    public static Optional<Change> union(List<Column> columns, List<Change> changes) {
        if (changes.size() <= 1) {
            return changes.stream().findFirst();
        }
        Column weight = Column.fresh("weight", SqlType.COUNT);
        List<Plan> branches =
                Lists.map(changes, change -> Plans.select(change.rows, Lists.plus(columns, change.weight)));
        return Optional.of(new Change(
                new Plan.UnionAll(branches, Lists.plus(columns, weight)),
                weight,
                changes.stream().allMatch(Change::insertOnly)));
    }

    /**
     * The change without the pairs of rows that cancel. The carried columns are not compared, and come from the deleted
     * rows.
     */
    public Change net(List<Column> columns, List<Column> carried) {
        if (insertOnly || (carried.isEmpty() && isNetOn(columns))) {
            return this;
        }
        Assignment sum = Assignment.fresh("weight", BasicAggregation.SUM.of(SqlType.COUNT, weight));
        List<Assignment> kept =
                Lists.map(carried, column -> new Assignment(column, BasicAggregation.MAX.of(column.type(), column)));
        Plan summed = new Plan.Aggregate(rows, columns, Lists.plus(kept, sum));
        return new Change(new Plan.Filter(summed, remains(sum.column())), sum.column(), false);
    }

    private boolean isNetOn(List<Column> columns) {
        return rows instanceof Plan.Filter filter
                && filter.condition().equals(remains(weight))
                && filter.input() instanceof Plan.Aggregate summed
                && summed.keys().equals(columns);
    }

    private static Expr remains(Column weight) {
        return Logic.NOT_EQUAL.of(weight, Expr.Literal.count(0));
    }

    public Change map(UnaryOperator<Plan> operator) {
        return new Change(operator.apply(rows), weight, insertOnly, disjoint);
    }

    public Expr came() {
        return insertOnly ? Expr.TRUE : Logic.GREATER.of(weight, Expr.Literal.count(0));
    }

    public Plan added() {
        return Plans.filter(rows, came());
    }

    public Plan removed() {
        return new Plan.Filter(rows, Logic.NOT.of(came()));
    }

    /** The value's contribution to a sum: negated in a deleted row. */
    public Expr signed(Expr value) {
        return insertOnly ? value : SIGNED.of(value.type(), value, weight);
    }

    private static ColumnVector signed(List<ColumnVector> args, SqlType type, int rows) {
        ColumnVector values = args.get(0);
        LongVector weights = (LongVector) args.get(1);
        VectorWriter signed = new VectorWriter(type, rows);
        for (int row = 0; row < rows; row++) {
            if (weights.units(row) > 0 || values.isNull(row)) {
                signed.copy(row, values, row);
            } else if (values instanceof LongVector longs) {
                signed.setUnits(row, Math.negateExact(longs.units(row)));
            } else {
                signed.set(row, ((BigDecimal) requireNonNull(values.get(row))).negate());
            }
        }
        return signed.build();
    }
}

package dev.firn.planner.plan;

import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.BasicFolds;
import dev.firn.planner.vector.WindowPlace;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;

/**
 * The functions that incremental refresh knows by name. A function that can be written over these, as AVG is over SUM
 * and COUNT, is maintained from the change alone.
 */
public enum BasicAggregation implements Aggregation {
    /** Rows, or with one argument its non-NULL values. */
    COUNT,
    /** Of NUMBER only: a sum of floats depends on its order. */
    SUM,
    MIN,
    MAX,
    ROW_NUMBER,
    RANK,
    DENSE_RANK;

    @Override
    public Ordering ordering() {
        return this == ROW_NUMBER ? Ordering.POSITIONAL : Ordering.IRRELEVANT;
    }

    @Override
    public String sql(Expr.Aggregate call, Parts parts, Width width) {
        String arguments = this == COUNT && parts.args().isEmpty() ? "*" : String.join(", ", parts.args());
        String sql = parts.call(name().toLowerCase(Locale.ROOT), arguments);
        return this == SUM ? "CAST(" + sql + " AS " + width.physical(call.type()) + ")" : sql;
    }

    @Override
    public AggregationForm javaForm() {
        return switch (this) {
            case COUNT -> BasicFolds.COUNT;
            case SUM -> BasicFolds.SUM;
            case MIN -> BasicFolds.MIN;
            case MAX -> BasicFolds.MAX;
            case ROW_NUMBER -> oneMoreThan(WindowPlace::place);
            case RANK -> oneMoreThan(WindowPlace::peersFrom);
            case DENSE_RANK -> oneMoreThan(WindowPlace::peerGroup);
        };
    }

    private static AggregationForm.Positional oneMoreThan(ToIntFunction<WindowPlace> count) {
        return (args, at, result) -> result.setUnits(at.row(), count.applyAsInt(at) + 1L);
    }

    public Expr.Aggregate of(SqlType type, Expr... args) {
        return new Expr.Aggregate(this, List.of(args), false, List.of(), type);
    }
}

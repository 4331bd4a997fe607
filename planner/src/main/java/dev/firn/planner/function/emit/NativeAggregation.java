package dev.firn.planner.function.emit;

import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate or window function of DuckDB's, cast to its physical type.
 *
 * @param arguments what stands in the parentheses, as a {@link Template}
 * @param suffix what follows the order inside the parentheses, such as IGNORE NULLS
 */
public record NativeAggregation(
        String name,
        Ordering ordering,
        String function,
        String arguments,
        String suffix,
        @Nullable AggregationForm javaForm)
        implements Aggregation {
    public static NativeAggregation of(
            String name, Ordering ordering, String function, @Nullable AggregationForm form) {
        return new NativeAggregation(name, ordering, function, "$*", "", form);
    }

    /** The Java form is left out: it computes what the SQL does. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NativeAggregation that
                && name.equals(that.name)
                && ordering == that.ordering
                && function.equals(that.function)
                && arguments.equals(that.arguments)
                && suffix.equals(that.suffix);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String sql(Expr.Aggregate call, Parts parts, Width width) {
        String type = width.physical(call.type());
        // DuckDB lets a DISTINCT call order by its argument only, and distinct values need no other tie-breaker.
        String order = parts.distinct().isEmpty() || parts.order().isEmpty()
                ? parts.order()
                : " ORDER BY " + parts.args().get(0);
        return "CAST(" + function + "(" + parts.distinct() + Template.fill(arguments, parts.args(), type) + order
                + suffix + ")" + parts.over() + " AS " + type + ")";
    }
}

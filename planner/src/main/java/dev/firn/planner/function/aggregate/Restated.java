package dev.firn.planner.function.aggregate;

import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An aggregate that a query computes as it stands, and a dynamic table from others that can take a row back. */
public record Restated(Aggregation plain, Function<Expr.Aggregate, Expr> restatement) implements Aggregation {
    @Override
    public String name() {
        return plain.name();
    }

    @Override
    public Ordering ordering() {
        return plain.ordering();
    }

    @Override
    public String sql(Expr.Aggregate call, Parts parts, Width width) {
        return plain.sql(call, parts, width);
    }

    @Override
    public @Nullable AggregationForm javaForm() {
        return plain.javaForm();
    }

    /** The restatement is left out: it follows from the function. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Restated that && plain.equals(that.plain);
    }

    @Override
    public int hashCode() {
        return plain.hashCode();
    }
}

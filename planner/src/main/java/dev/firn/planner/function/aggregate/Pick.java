package dev.firn.planner.function.aggregate;

import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorWriter;
import java.util.Comparator;

/**
 * MIN_BY and MAX_BY: the first argument from the row with the least or greatest second argument, which is not NULL. The
 * value itself breaks ties, with NULL as the greatest, so the order of rows does not matter.
 */
public record Pick(boolean greatest) implements Aggregation {
    @Override
    public String name() {
        return greatest ? "MAX_BY" : "MIN_BY";
    }

    @Override
    public Ordering ordering() {
        return Ordering.IRRELEVANT;
    }

    @Override
    public String sql(Expr.Aggregate call, Parts parts, Width width) {
        String key = parts.args().get(1);
        String pair = "CASE WHEN " + key + " IS NOT NULL THEN {'key': " + key + ", 'value': "
                + parts.args().get(0) + "} END";
        return "struct_extract(" + parts.call(greatest ? "max" : "min", pair) + ", 'value')";
    }

    @Override
    public AggregationForm.Folding javaForm() {
        return (args, type) -> new Picking(args.get(0), args.get(1), greatest);
    }

    private static final class Picking implements AggregationForm.Fold {
        private final ColumnVector values;
        private final ColumnVector keys;
        private final Comparator<Integer> order;
        private int best = -1;

        Picking(ColumnVector values, ColumnVector keys, boolean greatest) {
            this.values = values;
            this.keys = keys;
            Comparator<Integer> rising = GatheringFold.order(keys).thenComparing(GatheringFold.order(values));
            order = greatest ? rising.reversed() : rising;
        }

        @Override
        public void add(int row) {
            if (!keys.isNull(row) && (best < 0 || order.compare(row, best) < 0)) {
                best = row;
            }
        }

        @Override
        public void write(VectorWriter result, int row) {
            if (best >= 0) {
                result.copy(row, values, best);
            }
        }
    }
}

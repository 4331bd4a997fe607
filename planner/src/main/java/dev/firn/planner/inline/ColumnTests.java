package dev.firn.planner.inline;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Tests of a column against constants, which run over many stored rows and so build no vector. */
final class ColumnTests {
    private ColumnTests() {}

    /** Whether the condition is TRUE of a row; null if it is not such a test. */
    static @Nullable IntPredicate of(Expr condition, LazyRows rows) {
        if (!(condition instanceof Expr.Call call) || call.args().isEmpty()) {
            return null;
        }
        List<Expr> args = call.args();
        if (call.operation() instanceof RangeHint hint) {
            return among(hint, Evaluation.evaluate(args.get(0), rows));
        }
        if (!(call.operation() instanceof Logic logic)
                || !logic.isComparison()
                || !(args.get(0) instanceof Column column)
                || !(args.get(1) instanceof Expr.Literal literal)
                || literal.value() == null) {
            return null;
        }
        List<ColumnVector> both =
                Vectors.aligned(List.of(rows.vector(column), Vectors.constant(literal.value(), literal.type(), 1)));
        ColumnVector values = both.get(0);
        ColumnVector constant = both.get(1);
        return row -> !values.isNull(row) && LogicForms.holds(logic, values.compare(row, constant, 0));
    }

    static IntPredicate among(RangeHint hint, ColumnVector column) {
        int count = hint.ranges().size();
        Object least = hint.ranges().firstKey();
        SqlType type = least instanceof BigDecimal number
                ? SqlType.number(
                        SqlType.MAX_DIGITS,
                        Math.max(number.scale(), column.type().scale()))
                : column.type();
        VectorWriter starts = new VectorWriter(type, count);
        VectorWriter ends = new VectorWriter(type, count);
        int place = 0;
        for (Map.Entry<Object, Object> range : hint.ranges().entrySet()) {
            starts.set(place, range.getKey());
            ends.set(place++, range.getValue());
        }
        List<ColumnVector> all = Vectors.aligned(List.of(column, starts.build(), ends.build()));
        ColumnVector values = all.get(0);
        ColumnVector from = all.get(1);
        ColumnVector to = all.get(2);
        return row -> !values.isNull(row)
                && values.compare(row, from, 0) >= 0
                && values.compare(row, to, count - 1) <= 0
                && values.compare(row, from, firstReaching(values, row, to)) >= 0;
    }

    /** The first of some rising ends that is not below a value. */
    private static int firstReaching(ColumnVector values, int row, ColumnVector ends) {
        int low = 0;
        int high = ends.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (values.compare(row, ends, middle) > 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}

package dev.firn.planner.rule;

import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.SqlType;
import java.util.List;

/** Ends every ordering with the rows' key, so that a refresh, a recompute and VERIFY all settle a tie alike. */
public final class TieBreakers {
    private TieBreakers() {}

    public static Expr.Aggregate add(Expr.Aggregate call, List<Column> key) {
        return call.function().ordering() == Aggregation.Ordering.IRRELEVANT ? call : ordered(call, call.order(), key);
    }

    public static Expr.Windowed add(Expr.Windowed window, List<Column> key) {
        Expr.Aggregate call = window.call();
        Aggregation.Ordering ordering = call.function().ordering();
        Frame frame = window.frame();
        boolean byRows = frame != null && frame.unit() == Frame.Unit.ROWS;
        boolean whole = frame == null ? window.order().isEmpty() : frame.coversPartition();
        if (ordering == Aggregation.Ordering.SEQUENTIAL
                && (call.distinct() || !call.order().isEmpty())) {
            call = add(call, key);
        } else if (ordering == Aggregation.Ordering.SEQUENTIAL && whole) {
            return new Expr.Windowed(call, window.partition(), extended(window.order(), key), Frame.WHOLE_PARTITION);
        } else if (ordering == Aggregation.Ordering.SEQUENTIAL && !byRows && !isFloatArithmetic(call)) {
            // The window's own order says which rows are peers, so it must stay as it is.
            call = ordered(call, window.order(), key);
        }
        boolean byPlace = ordering == Aggregation.Ordering.POSITIONAL || (byRows && !whole);
        return new Expr.Windowed(
                call, window.partition(), byPlace ? extended(window.order(), key) : window.order(), frame);
    }

    /** Ordering inside a moving frame is quadratic, and for sums and the like only moves the last digits. */
    private static boolean isFloatArithmetic(Expr.Aggregate call) {
        return call.type().is(SqlType.Kind.FLOAT) && !call.function().name().endsWith("_VALUE");
    }

    private static Expr.Aggregate ordered(Expr.Aggregate call, List<SortKey> order, List<Column> key) {
        List<? extends Expr> last = call.distinct() ? Lists.filter(call.args(), arg -> !Exprs.isConstant(arg)) : key;
        return new Expr.Aggregate(call.function(), call.args(), call.distinct(), extended(order, last), call.type());
    }

    private static List<SortKey> extended(List<SortKey> order, List<? extends Expr> last) {
        return Lists.concat(
                order,
                Lists.map(Lists.<Expr>minus(List.copyOf(last), Lists.map(order, SortKey::value)), SortKey::ascending));
    }
}

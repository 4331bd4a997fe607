package dev.firn.planner.rule;

import dev.firn.planner.function.Literals;
import dev.firn.planner.function.emit.NativeAggregation;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.AggregationForm;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the {@link Reach} of a window call. */
final class Reaches {
    /** An offset beyond this spans any partition that is worth looking into. */
    private static final BigDecimal FARTHEST = BigDecimal.valueOf(100_000_000);

    private Reaches() {}

    /** The call has its tie-breakers. */
    static Reach of(Expr.Windowed window, List<Column> key) {
        List<SortKey> order = Lists.filter(window.order(), term -> !Exprs.isConstant(term.value()));
        Frame frame = frame(window);
        if (order.isEmpty() || frame == null) {
            return new Reach.WholePartition();
        }
        Expr.Aggregate call = window.call();
        if (picksLatest(window)) {
            return new Reach.LastKnown(
                    Lists.concat(order, Lists.map(key, SortKey::ascending)),
                    call.args().get(0),
                    false);
        }
        if (frame.measures()) {
            return isBounded(frame) && !rounds(call) ? measured(order.get(0), frame) : new Reach.WholePartition();
        }
        if (frame.start().offset().max(frame.end().offset()).compareTo(FARTHEST) > 0) {
            return new Reach.WholePartition();
        }
        if (isBounded(frame)) {
            return rounds(call) ? new Reach.WholePartition() : neighbours(order, frame);
        }
        String name = call.function().name();
        if (frame.start().side() == Frame.Side.UNBOUNDED_PRECEDING) {
            return running(call, order, frame, name.equals("LAST_VALUE") || name.equals("LAG"));
        }
        Frame mirrored =
                new Frame(frame.unit(), frame.end().mirrored(), frame.start().mirrored());
        return name.equals("LAST_VALUE")
                ? new Reach.WholePartition()
                : running(call, SortKey.reversed(order), mirrored, name.equals("FIRST_VALUE") || name.equals("LEAD"));
    }

    static boolean ignoresNulls(Expr.Aggregate call) {
        return call.function() instanceof NativeAggregation function
                && function.suffix().contains("IGNORE NULLS");
    }

    /** The rows that a call sees, also if it takes no frame. Null if they differ from row to row. */
    private static @Nullable Frame frame(Expr.Windowed window) {
        return switch (window.call().function().name()) {
            case "ROW_NUMBER" -> Frame.fromFirstRow(Frame.Side.CURRENT_ROW);
            case "LAG" -> neighbour(window.call(), -1);
            case "LEAD" -> neighbour(window.call(), 1);
            default -> Objects.requireNonNullElse(window.frame(), Frame.STANDARD);
        };
    }

    private static @Nullable Frame neighbour(Expr.Aggregate call, int direction) {
        List<Expr> args = call.args();
        BigDecimal offset = args.size() == 1
                ? BigDecimal.ONE
                : Literals.numberOf(args.get(1)).orElse(null);
        if (offset == null) {
            return null;
        }
        Frame.Bound bound = Frame.Bound.of(
                offset.signum() * direction < 0 ? Frame.Side.PRECEDING : Frame.Side.FOLLOWING, offset.abs());
        if (!ignoresNulls(call)) {
            return new Frame(Frame.Unit.ROWS, bound, bound);
        }
        if (args.size() > 2 || offset.compareTo(BigDecimal.ONE) != 0) {
            return null;
        }
        return direction < 0
                ? new Frame(Frame.Unit.ROWS, Frame.Bound.of(Frame.Side.UNBOUNDED_PRECEDING), bound)
                : new Frame(Frame.Unit.ROWS, bound, Frame.Bound.of(Frame.Side.UNBOUNDED_FOLLOWING));
    }

    /** Whether it is the running extreme of the ordering value in some rows, as an ASOF JOIN is written. */
    private static boolean picksLatest(Expr.Windowed window) {
        SortKey time = window.order().get(0);
        Expr.Aggregate call = window.call();
        return window.frame() == null
                && call.function() == (time.descending() ? BasicAggregation.MIN : BasicAggregation.MAX)
                && window.order().stream()
                        .anyMatch(term -> call.args()
                                .get(0)
                                .equals(Logic.CASE.of(term.value(), Expr.Literal.nullOf(call.type()), time.value())));
    }

    private static boolean isBounded(Frame frame) {
        return frame.start().side() != Frame.Side.UNBOUNDED_PRECEDING
                && frame.end().side() != Frame.Side.UNBOUNDED_FOLLOWING;
    }

    /** DuckDB adds floats in a tree over the partition, so the last digits depend on rows outside the frame. */
    private static boolean rounds(Expr.Aggregate call) {
        return call.type().is(SqlType.Kind.FLOAT)
                && call.function().ordering() == Aggregation.Ordering.SEQUENTIAL
                && !(call.function().javaForm() instanceof AggregationForm.Positional);
    }

    private static Reach measured(SortKey order, Frame frame) {
        SqlType type = order.value().type();
        return Distances.covers(type)
                ? new Reach.ValueRange(
                        order, Distances.atMost(frame.start(), type).add(Distances.atMost(frame.end(), type)))
                : new Reach.WholePartition();
    }

    private static Reach neighbours(List<SortKey> order, Frame frame) {
        return new Reach.Neighbours(
                order, frame.unit(), rows(frame, Frame.Side.PRECEDING), rows(frame, Frame.Side.FOLLOWING));
    }

    /** For a frame that starts at the first row. {@code last} tells whether the call takes the value at its other end. */
    private static Reach running(Expr.Aggregate call, List<SortKey> order, Frame frame, boolean last) {
        long preceding = rows(frame, Frame.Side.PRECEDING);
        long following = rows(frame, Frame.Side.FOLLOWING);
        Continuation continuation = last ? null : Continuation.of(call).orElse(null);
        if (continuation == Continuation.FIRST) {
            return preceding > 0 ? new Reach.WholePartition() : new Reach.Suffix(order, frame.unit(), 0, 0);
        }
        if (frame.coversPartition()) {
            return new Reach.WholePartition();
        }
        if (continuation != null) {
            return new Reach.Suffix(order, frame.unit(), preceding, following);
        }
        if (last && !ignoresNulls(call)) {
            return neighbours(order, frame);
        }
        return last && frame.unit() == Frame.Unit.ROWS && preceding <= 1 && following == 0
                ? new Reach.LastKnown(order, call.args().get(0), preceding == 1)
                : new Reach.WholePartition();
    }

    /** How many rows a frame reaches to one side, where it is bounded. */
    private static long rows(Frame frame, Frame.Side side) {
        return Stream.of(frame.start(), frame.end())
                .filter(bound -> bound.side() == side)
                .mapToLong(bound -> bound.offset().longValue())
                .max()
                .orElse(0);
    }
}

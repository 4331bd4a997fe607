package dev.firn.planner.plan;

import java.math.BigDecimal;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of its partition that a window function sees. */
public record Frame(Unit unit, Bound start, Bound end) {
    public static final Frame WHOLE_PARTITION = fromFirstRow(Side.UNBOUNDED_FOLLOWING);

    /** What a call without a frame sees. */
    public static final Frame STANDARD =
            new Frame(Unit.RANGE, Bound.of(Side.UNBOUNDED_PRECEDING), Bound.of(Side.CURRENT_ROW));

    public static Frame fromFirstRow(Side end) {
        return new Frame(Unit.ROWS, Bound.of(Side.UNBOUNDED_PRECEDING), Bound.of(end));
    }

    public boolean coversPartition() {
        return start.side == Side.UNBOUNDED_PRECEDING && end.side == Side.UNBOUNDED_FOLLOWING;
    }

    /** Whether it ends at a distance from the row's ordering value. */
    public boolean measures() {
        return unit == Unit.RANGE && (start.hasOffset() || end.hasOffset());
    }

    public enum Unit {
        ROWS,
        RANGE
    }

    public enum Side {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    /** The same frame with its distances rewritten. */
    public Frame map(UnaryOperator<Expr> mapping) {
        return new Frame(unit, start.map(mapping), end.map(mapping));
    }

    /**
     * One end. PRECEDING and FOLLOWING go by the offset, or by the interval if there is one.
     *
     * @param interval as it was written
     * @param distance how far that interval reaches from each row's ordering value, since a day or a month has no one
     *     length. The binder supplies it. It prints as what the executor adds to that value, whatever its type
     */
    public record Bound(
            Side side,
            BigDecimal offset,
            @Nullable String interval,
            @Nullable Expr distance) {
        public static Bound of(Side side) {
            return of(side, BigDecimal.ZERO);
        }

        public static Bound of(Side side, BigDecimal offset) {
            return new Bound(side, offset, null, null);
        }

        public Bound reaching(Expr other) {
            return new Bound(side, offset, interval, other);
        }

        private Bound map(UnaryOperator<Expr> mapping) {
            return distance == null ? this : reaching(mapping.apply(distance));
        }

        public boolean hasOffset() {
            return side == Side.PRECEDING || side == Side.FOLLOWING;
        }

        /** The same bound under the opposite order. */
        public Bound mirrored() {
            Side opposite = switch (side) {
                case UNBOUNDED_PRECEDING -> Side.UNBOUNDED_FOLLOWING;
                case PRECEDING -> Side.FOLLOWING;
                case CURRENT_ROW -> Side.CURRENT_ROW;
                case FOLLOWING -> Side.PRECEDING;
                case UNBOUNDED_FOLLOWING -> Side.UNBOUNDED_PRECEDING;
            };
            return new Bound(opposite, offset, interval, distance);
        }
    }
}

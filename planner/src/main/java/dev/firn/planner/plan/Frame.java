package dev.firn.planner.plan;

import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The rows of its partition that a window function sees. */
public record Frame(Unit unit, Bound start, Bound end) {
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

    /** The offset counts for PRECEDING and FOLLOWING only, and has a time unit when the range is an interval. */
    public record Bound(
            Side side, BigDecimal offset, @Nullable ChronoUnit timeUnit) {
        public static Bound of(Side side) {
            return new Bound(side, BigDecimal.ZERO, null);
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
            return new Bound(opposite, offset, timeUnit);
        }
    }
}

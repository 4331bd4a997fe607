package dev.firn.planner.function;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call as written, with its parts bound. Sort keys and partitions are already {@link Operators#comparable}.
 *
 * @param withinGroup the keys of WITHIN GROUP (ORDER BY ...)
 */
public record Invocation(
        List<Argument> arguments,
        boolean distinct,
        List<SortKey> withinGroup,
        boolean ignoreNulls,
        @Nullable Over over) {
    /** An OVER clause. Without a frame, the function supplies its own default. */
    public record Over(
            List<Expr> partition,
            List<SortKey> order,
            @Nullable Frame frame) {}

    public static Invocation of(List<Expr> values) {
        return new Invocation(Lists.map(values, Argument::of), false, List.of(), false, null);
    }
}

package dev.firn.planner.plan;

import java.util.Optional;
import java.util.stream.Stream;

/** A condition that compares two values, and is NULL when either is. */
public record Comparison(Logic operator, Expr left, Expr right) {
    public static Optional<Comparison> of(Expr condition) {
        return condition instanceof Expr.Call call && call.operation() instanceof Logic logic && logic.isComparison()
                ? Optional.of(
                        new Comparison(logic, call.args().get(0), call.args().get(1)))
                : Optional.empty();
    }

    /** The comparison as written, and then with its operands swapped. Empty for any other condition. */
    public static Stream<Comparison> bothWays(Expr condition) {
        return of(condition).stream().flatMap(written -> Stream.of(written, written.mirrored()));
    }

    private Comparison mirrored() {
        return new Comparison(operator.mirrored(), /* left= */ right, /* right= */ left);
    }
}

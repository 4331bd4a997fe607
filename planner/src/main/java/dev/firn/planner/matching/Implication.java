package dev.firn.planner.matching;

import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.ValueOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Proves that every row that meets one condition meets another. It answers false when it finds no proof. */
final class Implication {
    /** Bounds the search, which is exponential in nested ORs. */
    private int steps = 100_000;

    private Implication() {}

    static boolean holds(Expr known, Expr wanted) {
        return new Implication().implies(known, wanted);
    }

    private boolean implies(Expr known, Expr wanted) {
        if (--steps < 0) {
            return false;
        } else if (known.equals(wanted)) {
            return true;
        }
        List<Expr> required = Logic.conjuncts(wanted);
        if (required.size() != 1) {
            return required.stream().allMatch(term -> implies(known, term));
        }
        Optional<List<Expr>> cases = alternatives(known);
        if (cases.isPresent()) {
            return cases.get().stream().allMatch(each -> implies(each, wanted));
        }
        return alternatives(wanted).orElse(List.of()).stream().anyMatch(each -> implies(known, each))
                || Logic.AND.match(known).orElse(List.of()).stream().anyMatch(term -> implies(term, wanted))
                || Bound.of(known).filter(bound -> bound.implies(wanted)).isPresent();
    }

    private static Optional<List<Expr>> alternatives(Expr condition) {
        return Logic.OR
                .match(condition)
                .or(() -> Logic.IN
                        .match(condition)
                        .map(args ->
                                Lists.map(args.subList(1, args.size()), each -> Logic.EQUAL.of(args.get(0), each))));
    }

    /** A comparison of a value with a constant that is not NULL. */
    private record Bound(Expr value, Logic comparison, Object limit) {
        static Optional<Bound> of(Expr condition) {
            return Comparison.bothWays(condition).flatMap(Bound::ifConstant).findFirst();
        }

        private static Stream<Bound> ifConstant(Comparison comparison) {
            Expr value = comparison.left();
            return comparison.right() instanceof Expr.Literal literal
                            && literal.type().kind() == value.type().kind()
                            && ValueOrder.covers(value.type())
                    ? Stream.ofNullable(literal.value()).map(limit -> new Bound(value, comparison.operator(), limit))
                    : Stream.empty();
        }

        boolean implies(Expr wanted) {
            return wanted.equals(Logic.notNull(value))
                    || of(wanted)
                            .filter(other -> other.value.equals(value))
                            .filter(other -> Stream.of(-1, 0, 1).noneMatch(side -> escapes(other, side)))
                            .isPresent();
        }

        /** Whether a value that meets this bound could lie on a side of the other's limit that the other refuses. */
        private boolean escapes(Bound other, int side) {
            int order = Integer.signum(ValueOrder.compare(limit, other.limit));
            boolean reachable = order == 0 ? admits(side) : side == order || admits(-order);
            return reachable && !other.admits(side);
        }

        /** Whether values below (-1), at (0) or above (1) the limit meet it. */
        private boolean admits(int side) {
            return switch (comparison) {
                case EQUAL -> side == 0;
                case LESS -> side < 0;
                case LESS_OR_EQUAL -> side <= 0;
                case GREATER -> side > 0;
                case GREATER_OR_EQUAL -> side >= 0;
                default -> side != 0;
            };
        }
    }
}

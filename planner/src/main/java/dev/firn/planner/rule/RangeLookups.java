package dev.firn.planner.rule;

import com.google.common.math.LongMath;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/** Turns the inequalities of a join condition into a lookup of one side, for some rows of the other. */
final class RangeLookups {
    /** How much longer the intervals of one class are than those of the class before. */
    private static final int GROWTH = 16;

    private final List<Equality> key;

    /** Each has an expression of the target on its left. */
    private final List<Comparison> lower;

    private final List<Comparison> upper;

    RangeLookups(List<Expr> terms, Rule known, Rule target) {
        key = Equality.between(terms, known.columns(), target.columns());
        List<Comparison> bounds = terms.stream()
                .flatMap(Comparison::bothWays)
                .filter(term -> Exprs.readsOnly(term.left(), target.columns())
                        && Exprs.readsOnly(term.right(), known.columns())
                        && term.left().type().is(term.right().type().kind()))
                .toList();
        lower = Lists.filter(
                bounds, term -> term.operator() == Logic.GREATER || term.operator() == Logic.GREATER_OR_EQUAL);
        upper = Lists.filter(bounds, term -> term.operator() == Logic.LESS || term.operator() == Logic.LESS_OR_EQUAL);
    }

    boolean hasBounds() {
        return !lower.isEmpty() || !upper.isEmpty();
    }

    /** Asks for all the rows that can match some probe. There must be bounds. */
    KeyLookup of(Plan probes, long atMost) {
        // A computed bound is not tested for NULL, since it could fail in a row that has no match.
        List<Column> plain = Lists.ofType(Lists.map(Lists.concat(lower, upper), Comparison::right), Column.class);
        Plan matching = Plans.filter(probes, Logic.all(Lists.map(plain, Logic::notNull)));
        KeyLookup lookup = KeyLookup.of(matching, atMost, key);
        return pair(Expr::equals, (from, until) -> from(lookup, from, false).until(List.of(until.right())))
                .or(() -> pair(
                        (end, start) -> Distances.covers(end.type())
                                && start.type().is(end.type().kind()),
                        (end, start) -> intervals(lookup, start, end)))
                .orElseGet(() -> lower.isEmpty()
                        ? lookup.inOrder(List.of(SortKey.ascending(upper.get(0).left())))
                                .until(List.of(upper.get(0).right()))
                        : from(lookup, lower.get(0), true));
    }

    private Optional<KeyLookup> pair(
            BiPredicate<Expr, Expr> fit, BiFunction<Comparison, Comparison, KeyLookup> lookup) {
        return lower.stream()
                .flatMap(least -> upper.stream()
                        .filter(greatest -> fit.test(least.left(), greatest.left()))
                        .map(greatest -> lookup.apply(least, greatest)))
                .findFirst();
    }

    private static KeyLookup from(KeyLookup lookup, Comparison bound, boolean nullsFirst) {
        return lookup.inOrder(List.of(new SortKey(bound.left(), false, nullsFirst)))
                .from(List.of(bound.right()), bound.operator() == Logic.GREATER_OR_EQUAL);
    }

    /**
     * Asks for the intervals that start before one value and end after another. They are ordered by classes of length, and
     * then by their start, which cannot lie further back than its class is long. The last class has no greatest length.
     */
    private KeyLookup intervals(KeyLookup lookup, Comparison start, Comparison end) {
        SqlType type = end.left().type();
        int classes = switch (type.kind()) {
            case NUMBER -> 12;
            case DATE -> 4;
            default -> 8;
        };
        Column number = Column.fresh("class", SqlType.COUNT);
        Column back = Column.fresh("back", SqlType.number(Math.max(15, type.scale()), type.scale()));
        List<List<Expr>> lengths = new ArrayList<>();
        List<Expr> cases = new ArrayList<>();
        for (int i = 0; i <= classes; i++) {
            Expr distance = new Expr.Literal(
                    i == classes ? null : BigDecimal.valueOf(-LongMath.pow(GROWTH, i), type.scale()), back.type());
            lengths.add(List.of(Expr.Literal.count(i), distance));
            cases.add(
                    i == classes
                            ? Logic.LESS.of(start.left(), end.left())
                            : Logic.GREATER_OR_EQUAL.of(start.left(), Distances.plus(end.left(), distance)));
            cases.add(Expr.Literal.count(i));
        }
        Expr lengthClass = Logic.CASE.of(Lists.plus(cases, Expr.Literal.nullOf(SqlType.COUNT)));
        Plan probes = new Plan.Join(
                Plan.Join.Kind.INNER, lookup.probes(), new Plan.Values(List.of(number, back), lengths), Expr.TRUE);
        return KeyLookup.of(probes, lookup.atMost() * lengths.size(), key)
                .inOrder(List.of(SortKey.ascending(lengthClass), new SortKey(start.left(), false, true)))
                .from(List.of(number, Distances.plus(end.right(), back)), true)
                .until(List.of(number, start.right()));
    }
}

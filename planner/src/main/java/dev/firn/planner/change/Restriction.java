package dev.firn.planner.change;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.plan.TemporaryTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The rows that a caller needs. It is pushed through projections and join equalities down to the scans, where it prunes
 * files. Any part of it may be dropped on the way, which only lets more rows through.
 */
public final class Restriction {
    public static final Restriction NONE = new Restriction(List.of(), List.of());

    /** An expression that must equal a column of the key values. */
    private record Match(Expr target, int column, boolean nullsMatch) {}

    private record Keys(KeyValues keyValues, List<Match> matches) {
        KeyLookup lookup() {
            List<Column> values = keyValues.rows().columns();
            return KeyLookup.of(
                    keyValues.rows(),
                    keyValues.atMost(),
                    Lists.map(matches, m -> new Equality(values.get(m.column()), m.target(), m.nullsMatch())));
        }
    }

    /** Some expression must lie in its range. */
    private record Ranges(List<Range> alternatives) {}

    /** Both ends are included. */
    public record Range(Expr target, Expr.Literal least, Expr.Literal greatest) {}

    private final List<Keys> keys;
    private final List<Ranges> ranges;

    private Restriction(List<Keys> keys, List<Ranges> ranges) {
        this.keys = Lists.filter(keys, some -> !some.matches().isEmpty());
        this.ranges = ranges;
    }

    /** The rows that match some row of a plan. That plan reads only temporary tables, and has {@code atMost} rows. */
    public static Restriction matching(IncrementalRefresh refresh, Plan rows, long atMost, List<Equality> equalities) {
        Plan values = Plans.compute(rows, "key", Lists.map(equalities, Equality::known));
        List<Match> matches = Lists.generate(
                equalities.size(),
                i -> new Match(equalities.get(i).target(), i, equalities.get(i).nullsMatch()));
        return new Restriction(List.of(new Keys(new KeyValues(refresh.steps(), values, atMost), matches)), List.of());
    }

    public static Restriction matching(IncrementalRefresh refresh, TemporaryTable table, List<Equality> equalities) {
        return matching(refresh, table.scan(), table.rows(), equalities);
    }

    public static Restriction inAnyOf(List<Range> alternatives) {
        return new Restriction(List.of(), List.of(new Ranges(alternatives)));
    }

    public boolean isNone() {
        return keys.isEmpty() && ranges.isEmpty();
    }

    public Restriction and(Restriction other) {
        return new Restriction(Lists.concat(keys, other.keys), Lists.concat(ranges, other.ranges));
    }

    /** The part that reads only these columns. */
    public Restriction within(List<Column> columns) {
        return keeping(target -> Exprs.readsOnly(target, columns), (keyValues, match) -> true);
    }

    /** The part on these columns that no row padded with NULLs can meet. */
    public Restriction unpadded(List<Column> columns) {
        return keeping(
                target -> target instanceof Column && columns.contains(target),
                (keyValues, match) -> !match.nullsMatch() || !keyValues.hasNull(match.column()));
    }

    private Restriction keeping(Predicate<Expr> targets, BiPredicate<KeyValues, Match> matches) {
        return new Restriction(
                Lists.map(
                        keys,
                        some -> new Keys(
                                some.keyValues(),
                                Lists.filter(
                                        some.matches(),
                                        m -> targets.test(m.target()) && matches.test(some.keyValues(), m)))),
                Lists.filter(
                        ranges,
                        some -> some.alternatives().stream().map(Range::target).allMatch(targets)));
    }

    /** The same restriction in terms of what the columns were computed from. */
    public Restriction through(Map<Column, ? extends Expr> definitions) {
        UnaryOperator<Match> match =
                old -> new Match(Exprs.substitute(old.target, definitions), old.column, old.nullsMatch);
        UnaryOperator<Range> range =
                old -> new Range(Exprs.substitute(old.target, definitions), old.least, old.greatest);
        return new Restriction(
                Lists.map(keys, some -> new Keys(some.keyValues, Lists.map(some.matches, match))),
                Lists.map(ranges, some -> new Ranges(Lists.map(some.alternatives, range))));
    }

    /** The rows of a stored table that are within it, and perhaps others. */
    public Plan prune(Plan.Scan scan) {
        List<Keys> known = within(scan.columns()).keys;
        return hinted(
                known.isEmpty() ? scan : known.get(0).keyValues().steps().lookup(scan, Lists.map(known, Keys::lookup)));
    }

    /**
     * The scan with a filter on the ranges of its columns. Computed targets are left out, since they could fail on rows
     * that a filter above removes.
     */
    Plan hinted(Plan.Scan scan) {
        Restriction plain = keeping(target -> scan.columns().contains(target), (keyValues, match) -> true);
        List<Expr> hints = new ArrayList<>();
        plain.keys.forEach(some -> some.matches()
                .forEach(m -> hints.add(some.keyValues().hint(m.column(), (Column) m.target(), m.nullsMatch()))));
        // The key with the most values tends to rule out the most, which spares testing the others.
        hints.sort(Comparator.comparingInt(hint -> -RangeHint.count(hint)));
        plain.ranges.forEach(some -> hints.add(
                Logic.any(Lists.map(some.alternatives(), r -> Logic.between(r.target(), r.least(), r.greatest())))));
        return Plans.filter(scan, Logic.all(hints));
    }

    /** The rows of the plan that match the keys exactly. */
    public Plan apply(Plan rows) {
        Plan matched = rows;
        for (Keys some : keys) {
            List<Column> values = some.keyValues().rows().columns();
            Expr condition = Logic.all(Lists.map(
                    some.matches(),
                    m -> (m.nullsMatch() ? Logic.SAME : Logic.EQUAL).of(m.target(), values.get(m.column()))));
            matched =
                    new Plan.Join(Plan.Join.Kind.SEMI, matched, some.keyValues().rows(), condition);
        }
        return matched;
    }

    /** The rule's rows that match the keys exactly, and only its own columns. */
    public Plan rowsOf(Rule rule, IncrementalRefresh refresh, RefreshEnd end) {
        return Plans.select(apply(rule.rows(refresh, end, this)), rule.columns());
    }
}

package dev.firn.persistence.index;

import com.google.common.base.Suppliers;
import dev.firn.persistence.executor.Workspace;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Lookup;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorTable;
import dev.firn.planner.vector.VectorWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link KeyLookup} in an index's terms.
 *
 * @param values for each probe those of the key, then of {@code from}, then of {@code until}, and last any limit; nothing
 *     if they are too many. They are not computed until an index can use them
 * @param counted over the {@link IndexedField#column columns} of the scan's fields
 */
public record Probes(
        List<KeyTerm> key,
        List<Boolean> nullsMatch,
        List<KeyTerm> order,
        int from,
        boolean fromIncluded,
        int until,
        KeyLookup.@Nullable Unit unit,
        Expr counted,
        long atMost,
        Supplier<Optional<VectorTable>> values) {

    /** Beyond this, the keys and their rows would take too much of the heap. */
    private static final int MOST = 262_144;

    /** Without the parts that no index can use, which only asks for more rows. Nothing if none is left. */
    public static Optional<Probes> of(Workspace workspace, Plan.Scan scan, KeyLookup lookup) {
        List<KeyTerm> key = new ArrayList<>();
        List<Equality> used = new ArrayList<>();
        boolean whole = true;
        for (Equality equality : Lists.filter(lookup.key(), each -> !Exprs.isConstant(each.target()))) {
            KeyTerm term = KeyTerm.of(scan, equality.target())
                    .filter(found -> fits(equality.known(), found, false))
                    .orElse(null);
            whole &= term != null;
            if (term != null && key.stream().noneMatch(term::computesAs)) {
                key.add(term);
                used.add(equality);
            }
        }
        List<KeyTerm> order = whole ? order(scan, lookup) : List.of();
        if ((key.isEmpty() && order.isEmpty()) || lookup.atMost() > MOST) {
            return Optional.empty();
        }
        List<Expr> from = order.isEmpty() ? List.of() : lookup.from();
        List<Expr> until = order.isEmpty() ? List.of() : lookup.until();
        KeyLookup.Limit limit = order.isEmpty() ? null : lookup.limit();
        List<Expr> values = Lists.concat(
                Lists.concat(Lists.map(used, Equality::known), Lists.concat(from, until)),
                limit == null ? List.of() : List.of(limit.count()));
        return Optional.of(new Probes(
                key,
                Lists.map(used, Equality::nullsMatch),
                order,
                from.size(),
                lookup.fromIncluded(),
                until.size(),
                limit == null ? null : limit.unit(),
                limit == null
                        ? Expr.TRUE
                        : Exprs.substitute(
                                limit.counted(),
                                Lists.pair(scan.columns(), Lists.map(IndexedField.of(scan), IndexedField::column))),
                lookup.atMost(),
                Suppliers.memoize(() -> workspace.vectors(Plans.compute(lookup.probes(), "probe", values), MOST))));
    }

    /** None unless an index can keep all of it, and that would spare some rows. */
    private static List<KeyTerm> order(Plan.Scan scan, KeyLookup lookup) {
        int bounded = Math.max(lookup.from().size(), lookup.until().size());
        List<SortKey> sorts = Lists.concat(
                lookup.order().subList(0, bounded),
                Lists.filter(
                        lookup.order().subList(bounded, lookup.order().size()),
                        sort -> !Exprs.isConstant(sort.value())));
        List<KeyTerm> order = Lists.mapNonNull(
                sorts,
                sort -> KeyTerm.of(scan, sort.value())
                        .map(term -> term.ordered(sort.descending(), sort.nullsFirst()))
                        .orElse(null));
        KeyLookup.Limit limit = lookup.limit();
        boolean usable = order.size() == sorts.size()
                && !order.isEmpty()
                && (limit == null
                        ? lookup.from().size() + lookup.until().size() > 0
                        : !Exprs.readsClock(limit.counted()))
                && Stream.of(lookup.from(), lookup.until())
                        .allMatch(ends -> IntStream.range(0, ends.size())
                                .allMatch(i -> fits(ends.get(i), order.get(i), limit == null)));
        return usable ? order : List.of();
    }

    private static boolean fits(Expr value, KeyTerm term, boolean mayRound) {
        SqlType type = term.value().type();
        return value.type().is(type.kind())
                && (mayRound || value.type().scale() <= type.scale())
                && !Exprs.readsClock(value);
    }

    /**
     * From the terms of a filter that list a column's values: the columns that have one value, with each other column in
     * turn, the one with the most values first.
     */
    public static List<Probes> of(Plan.Scan scan, Expr condition) {
        List<Lookup> lookups = new ArrayList<>();
        for (Expr term : Logic.conjuncts(condition)) {
            Lookup.of(term)
                    .or(() -> Lookup.ofHint(term))
                    .filter(lookup -> scan.columns().contains(lookup.column()) && lookup.fitsColumn())
                    .filter(lookup ->
                            lookups.stream().noneMatch(other -> other.column().equals(lookup.column())))
                    .ifPresent(lookups::add);
        }
        lookups.sort(Comparator.comparingInt(lookup -> -lookup.values().size()));
        List<Lookup> single = Lists.filter(lookups, lookup -> lookup.values().size() == 1);
        List<List<Lookup>> choices = Lists.map(
                Lists.filter(lookups, lookup -> lookup.values().size() > 1),
                many -> Lists.concat(List.of(many), single));
        return Lists.map(
                choices.isEmpty() && !single.isEmpty() ? List.of(single) : choices, some -> listed(scan, some));
    }

    private static Probes listed(Plan.Scan scan, List<Lookup> lookups) {
        int rows = lookups.get(0).values().size();
        Function<Lookup, ColumnVector> vector = lookup -> {
            VectorWriter values = new VectorWriter(lookup.column().type(), rows);
            for (int row = 0; row < rows; row++) {
                values.set(row, lookup.values().get(row % lookup.values().size()));
            }
            return values.build();
        };
        return new Probes(
                Lists.map(lookups, lookup -> KeyTerm.of(scan, lookup.column()).orElseThrow()),
                Collections.nCopies(lookups.size(), false),
                List.of(),
                0,
                true,
                0,
                null,
                Expr.TRUE,
                rows,
                () -> Optional.of(new VectorTable(Lists.map(lookups, vector), rows)));
    }

    /** The key of the index that serves it best. Its order starts ascending, since an index is read both ways. */
    List<KeyTerm> indexKey() {
        boolean reversed = !order.isEmpty() && order.get(0).descending();
        return Lists.concat(key, reversed ? Lists.map(order, KeyTerm::reversed) : order);
    }
}

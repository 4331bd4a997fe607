package dev.firn.persistence.index;

import com.google.common.collect.Iterables;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorTable;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * How an index's key serves some probes.
 *
 * @param equal for each of its first terms, the place of the probes' key term that gives its value
 * @param exact whether it serves all that they ask, and so finds no other rows
 * @param backward whether their order is the reverse of its own
 */
record KeyMatch(List<KeyTerm> terms, Probes probes, List<Integer> equal, boolean exact, boolean backward) {

    /** The entries from one key up to another, which is left out. */
    @SuppressWarnings("ArrayRecordComponent") // They are compared only by a comparator that reads the bytes.
    record Stretch(byte[] from, byte[] until, long limit) {}

    /** Nothing if it does not serve them at all. */
    static Optional<KeyMatch> of(List<KeyTerm> terms, Probes probes) {
        List<Integer> equal = new ArrayList<>();
        for (KeyTerm term : terms) {
            int place = Iterables.indexOf(probes.key(), term::computesAs);
            if (place < 0 || equal.contains(place)) {
                break;
            }
            equal.add(place);
        }
        List<KeyTerm> rest = terms.subList(equal.size(), terms.size());
        List<KeyTerm> order = probes.order();
        boolean tellsTies =
                probes.unit() == null || probes.unit() == KeyLookup.Unit.ROWS || rest.size() == order.size();
        boolean forward = starts(rest, order);
        boolean exact = equal.size() == probes.key().size()
                && tellsTies
                && (forward || starts(rest, Lists.map(order, KeyTerm::reversed)));
        return exact || !equal.isEmpty()
                ? Optional.of(new KeyMatch(terms, probes, equal, exact, exact && !forward))
                : Optional.empty();
    }

    private static boolean starts(List<KeyTerm> terms, List<KeyTerm> first) {
        return terms.size() >= first.size()
                && IntStream.range(0, first.size()).allMatch(i -> terms.get(i).sortsAs(first.get(i)));
    }

    boolean isOrdered() {
        return exact && !probes.order().isEmpty();
    }

    /** What the probes ask for, each once, in the order of the index. */
    List<Stretch> stretches(VectorTable values) {
        int keys = probes.key().size();
        List<ColumnVector> key = Lists.generate(
                equal.size(),
                i -> Vectors.as(
                        values.columns().get(equal.get(i)), terms.get(i).value().type()));
        List<ColumnVector> from = ends(values, keys, probes.from(), true);
        List<ColumnVector> until = ends(values, keys + probes.from(), probes.until(), false);
        ColumnVector limits = isOrdered() && probes.unit() != null ? Lists.last(values.columns()) : null;
        Set<Stretch> stretches = new TreeSet<>(Comparator.comparing(Stretch::from, Arrays::compareUnsigned)
                .thenComparing(Stretch::until, Arrays::compareUnsigned)
                .thenComparingLong(Stretch::limit));
        ByteSink bytes = new ByteSink();
        for (int row = 0; row < values.rows(); row++) {
            if (canMatch(values, row)) {
                bytes.truncate(0);
                put(bytes, 0, key, row);
                byte[] start = end(bytes, from, row, backward == (probes.fromIncluded() || from.isEmpty()));
                byte[] finish = end(bytes, until, row, !backward);
                long limit = limits != null && limits.get(row) instanceof BigDecimal count
                        ? count.min(BigDecimal.valueOf(Integer.MAX_VALUE)).longValue()
                        : Integer.MAX_VALUE;
                stretches.add(backward ? new Stretch(finish, start, limit) : new Stretch(start, finish, limit));
            }
        }
        return List.copyOf(stretches);
    }

    private boolean canMatch(VectorTable values, int row) {
        for (int i = 0; i < probes.key().size(); i++) {
            if (values.columns().get(i).isNull(row) && !probes.nullsMatch().get(i)) {
                return false;
            }
        }
        return true;
    }

    /** Numbers with more decimals than the index has are rounded outwards. */
    private List<ColumnVector> ends(VectorTable values, int firstColumn, int count, boolean starts) {
        return Lists.generate(isOrdered() ? count : 0, i -> {
            ColumnVector given = values.columns().get(firstColumn + i);
            SqlType type = probes.order().get(i).value().type();
            if (given.type().scale() <= type.scale()) {
                return Vectors.as(given, type);
            }
            RoundingMode outwards =
                    starts == probes.order().get(i).descending() ? RoundingMode.CEILING : RoundingMode.FLOOR;
            VectorWriter rounded = new VectorWriter(type, given.size());
            for (int row = 0; row < given.size(); row++) {
                rounded.set(
                        row, given.get(row) instanceof BigDecimal end ? end.setScale(type.scale(), outwards) : null);
            }
            return rounded.build();
        });
    }

    /** The bytes just before, or just past, all entries that have the key and these values after it. */
    private byte[] end(ByteSink key, List<ColumnVector> values, int row, boolean past) {
        int length = key.size();
        put(key, equal.size(), values, row);
        if (past) {
            key.put(KeyBytes.PAST);
        }
        byte[] end = key.copy();
        key.truncate(length);
        return end;
    }

    private void put(ByteSink key, int firstTerm, List<ColumnVector> values, int row) {
        for (int i = 0; i < values.size(); i++) {
            KeyBytes.put(key, terms.get(firstTerm + i), values.get(i), row);
        }
    }
}

package dev.firn.persistence.manifest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A compaction whose files are written, and wait for the next checkpoint.
 *
 * @param startedAt as an edit's
 */
public record Rewrite(long startedAt, List<Swap> swaps) {
    /** Neighbours in one list of a layout, as they were, and what can stand in for them. */
    public record Swap(List<Slice> sources, Slice result) {}

    /** The layout with the swaps made, carrying over what was removed from the sources meanwhile. */
    public Layout applyTo(Layout layout) {
        Layout swapped = layout;
        for (Swap swap : swaps) {
            swapped = swap.result().retired() == 0
                    ? swapped.map(live -> swapLive(live, swap), past -> past)
                    : swapped.map(live -> live, past -> swapPast(past, swap));
        }
        return swapped;
    }

    public Stream<String> files() {
        return swaps.stream().flatMap(swap -> swap.result().files());
    }

    /** No two live slices of a table start at one position, whatever their parts. */
    private static List<Slice> swapLive(List<Slice> live, Swap swap) {
        Map<Long, Slice> byFirst = new TreeMap<>();
        live.forEach(slice -> byFirst.put(slice.first(), slice));
        Positions.Builder removed = new Positions.Builder();
        long rows = 0;
        for (Slice source : swap.sources()) {
            Slice now = byFirst.remove(source.first());
            if (now == null) {
                removed.add(source.first(), source.last());
            } else {
                removed.add(now.removed().minus(source.removed()));
                rows += now.rows();
            }
        }
        if (rows > 0) {
            byFirst.put(swap.result().first(), swap.result().without(removed.build(), rows));
        }
        return List.copyOf(byFirst.values());
    }

    /** History never changes, though some of the sources may have expired. */
    private static List<Slice> swapPast(List<Slice> past, Swap swap) {
        List<Slice> rest = new ArrayList<>(past);
        Set<Slice> sources = new HashSet<>(swap.sources());
        if (rest.removeIf(sources::contains)) {
            rest.add(swap.result());
            rest.sort(Comparator.comparingLong(Slice::retired));
        }
        return rest;
    }
}

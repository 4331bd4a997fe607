package dev.firn.persistence.manifest;

import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Where a table's rows are after one commit.
 *
 * @param parts the live rows of each, in order of position. Part 0 is what readers see; the rest is hidden state
 * @param history the visible rows that commits have removed, the oldest removal first
 * @param restated the same for rows that only moved to other positions, which no reader of changes sees
 */
public record Layout(Map<Integer, List<Slice>> parts, List<Slice> history, List<Slice> restated) {
    public static final int VISIBLE = 0;

    /** A dynamic table stores the key columns that are not outputs under field ids from here. History needs none. */
    public static final int FIRST_KEY_FIELD = 1_000_000;

    public static final Layout EMPTY = new Layout(Map.of(), List.of(), List.of());

    public List<Slice> live(int part) {
        return parts.getOrDefault(part, List.of());
    }

    public long rows(int part) {
        return Lists.sum(live(part), Slice::rows);
    }

    public long liveBytes() {
        return parts.values().stream()
                .flatMap(List::stream)
                .mapToLong(slice -> slice.fragment().bytes())
                .sum();
    }

    /** The rows of the past, of either kind. */
    public List<Slice> past() {
        return Lists.concat(history, restated);
    }

    public Stream<String> files() {
        return Stream.concat(parts.values().stream().flatMap(List::stream), past().stream())
                .flatMap(Slice::files);
    }

    /** With each of its lists changed in the same way. */
    public Layout map(UnaryOperator<List<Slice>> live, UnaryOperator<List<Slice>> past) {
        Map<Integer, List<Slice>> changed = new TreeMap<>();
        parts.forEach((part, slices) -> changed.put(part, live.apply(slices)));
        changed.values().removeIf(List::isEmpty);
        return new Layout(changed, past.apply(history), past.apply(restated));
    }

    /** Without the slices that only versions before this one need. */
    public Layout since(long version) {
        return map(live -> live, past -> Lists.filter(past, slice -> slice.retired() > version));
    }
}

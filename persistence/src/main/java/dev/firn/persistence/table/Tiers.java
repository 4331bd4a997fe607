package dev.firn.persistence.table;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Tiered merging: neighbours are joined once several are of a similar size, so each row is rewritten only a few times. */
final class Tiers {
    /** Fewer neighbours are not worth joining. */
    static final int FEWEST = 5;

    /** Below this size, all count as equally small. */
    private static final long SMALL = 128;

    private Tiers() {}

    /**
     * Cuts a list into runs. Each is a single item, or the longest run that fits in which none holds most of the size.
     *
     * @param share how much of the greatest run an item takes, between 0 and 1 unless it is too large for any
     */
    static <T> List<List<T>> runs(List<T> items, ToLongFunction<T> size, ToDoubleFunction<T> share) {
        List<List<T>> runs = new ArrayList<>();
        for (int start = 0; start < items.size(); ) {
            int end = runEnd(items, start, size, share);
            runs.add(items.subList(start, end));
            start = end;
        }
        return runs;
    }

    private static <T> int runEnd(List<T> items, int start, ToLongFunction<T> size, ToDoubleFunction<T> share) {
        long total = 0;
        long largest = 0;
        double taken = 0;
        int end = start + 1;
        for (int i = start; i < items.size(); i++) {
            long own = Math.max(SMALL, size.applyAsLong(items.get(i)));
            total += own;
            largest = Math.max(largest, own);
            taken += share.applyAsDouble(items.get(i));
            if (taken > 1) {
                break;
            }
            if (largest * 2 <= total && i - start + 1 >= FEWEST) {
                end = i + 1;
            }
        }
        return end;
    }
}

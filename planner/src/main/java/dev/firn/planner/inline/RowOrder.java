package dev.firn.planner.inline;

import com.google.common.primitives.Ints;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.vector.ColumnVector;
import java.util.ArrayList;
import java.util.List;

/** Compares rows by some sort keys. */
record RowOrder(List<SortKey> keys, List<ColumnVector> values) {
    static RowOrder of(List<SortKey> keys, LazyRows rows) {
        return new RowOrder(keys, Evaluation.evaluate(Lists.map(keys, SortKey::value), rows));
    }

    int compare(int first, int second) {
        for (int i = 0; i < keys.size(); i++) {
            ColumnVector column = values.get(i);
            boolean noFirst = column.isNull(first);
            if (noFirst != column.isNull(second)) {
                return noFirst == keys.get(i).nullsFirst() ? -1 : 1;
            }
            int order = noFirst ? 0 : Integer.signum(column.compare(first, column, second));
            if (order != 0) {
                return keys.get(i).descending() ? -order : order;
            }
        }
        return 0;
    }

    /** The rows in order. Those that tie stay as they were. */
    int[] sorted(int[] rows) {
        if (keys.isEmpty() || rows.length < 2) {
            return rows;
        }
        List<Integer> sorted = new ArrayList<>(Ints.asList(rows));
        sorted.sort(this::compare);
        return Ints.toArray(sorted);
    }
}

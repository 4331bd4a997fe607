package dev.firn.planner.function.aggregate;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Java form of an aggregate that needs all its rows at once. It passes over those whose first argument is NULL. */
public final class GatheringFold implements AggregationForm.Fold {
    /** A frame that grows is summed up afresh for each row, which takes the square of its length. */
    private static final long MOST_READ = 1 << 20;

    @FunctionalInterface
    public interface Summary {
        /** The result for some rows, which are at least one. It may reorder them. */
        @Nullable
        Object of(List<ColumnVector> args, List<Integer> rows);
    }

    private final Summary summary;
    private final List<ColumnVector> args;
    private final List<Integer> rows = new ArrayList<>();
    private int summarized;
    private long read;
    private @Nullable Object result;

    private GatheringFold(Summary summary, List<ColumnVector> args) {
        this.summary = summary;
        this.args = args;
    }

    public static AggregationForm.Folding of(Summary summary) {
        return (args, type) -> new GatheringFold(summary, args);
    }

    /** Of rows by their values, with NULL as the greatest. */
    public static Comparator<Integer> order(ColumnVector values) {
        return (first, second) -> values.isNull(first) || values.isNull(second)
                ? Boolean.compare(values.isNull(first), values.isNull(second))
                : values.compare(first, values, second);
    }

    @Override
    public void add(int row) {
        if (!args.get(0).isNull(row)) {
            rows.add(row);
        }
    }

    @Override
    public void write(VectorWriter results, int row) {
        if (summarized < rows.size()) {
            read += summarized;
            if (read > MOST_READ) {
                throw BeyondInline.size();
            }
            CancelScope.current().check();
            result = summary.of(args, rows);
            summarized = rows.size();
        }
        results.set(row, result);
    }
}

package dev.firn.planner.inline;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An operator's rows. A column is computed when it is first read, so those that nothing reads cost nothing. */
public abstract class LazyRows {
    private final int size;
    private final Map<Column, ColumnVector> known = new HashMap<>();

    protected LazyRows(int size) {
        this.size = size;
    }

    /** The function gives null for a column that the relation lacks. */
    public static LazyRows of(int size, Function<Column, @Nullable ColumnVector> columns) {
        return new LazyRows(size) {
            @Override
            protected @Nullable ColumnVector compute(Column column) {
                return columns.apply(column);
            }
        };
    }

    public static LazyRows of(List<Column> columns, List<ColumnVector> vectors, int size) {
        return of(size, column -> {
            int place = columns.indexOf(column);
            return place < 0 ? null : vectors.get(place);
        });
    }

    /** Null if it has no such column. */
    protected abstract @Nullable ColumnVector compute(Column column);

    public final int size() {
        return size;
    }

    final @Nullable ColumnVector find(Column column) {
        ColumnVector vector = known.get(column);
        if (vector == null) {
            vector = compute(column);
            if (vector != null) {
                known.put(column, vector);
            }
        }
        return vector;
    }

    public final ColumnVector vector(Column column) {
        ColumnVector vector = find(column);
        if (vector == null) {
            throw new BeyondInline("a lateral join");
        }
        return vector;
    }

    /** These rows, in this order. A place of -1 gives NULLs. */
    public LazyRows take(int[] rows) {
        return new Taken(this, rows);
    }

    /** As {@link #take}, for places that rise. */
    LazyRows only(int[] rows) {
        return rows.length == size ? this : take(rows);
    }

    /** Its columns, and those of another with as many rows. */
    final LazyRows beside(LazyRows other) {
        return of(size, column -> {
            ColumnVector own = find(column);
            return own == null ? other.find(column) : own;
        });
    }

    /** The rows of parts that have the same columns, end to end. */
    static LazyRows concat(List<Column> columns, List<LazyRows> all) {
        List<LazyRows> parts = Lists.filter(all, part -> part.size > 0);
        return parts.size() == 1 ? parts.get(0) : new Joined(columns, parts);
    }

    /** The rows at some places of a list of rows, where -1 stays -1. */
    public static int[] composed(int[] rows, int[] places) {
        int[] both = new int[places.length];
        for (int i = 0; i < both.length; i++) {
            both[i] = places[i] < 0 ? -1 : rows[places[i]];
        }
        return both;
    }

    private static final class Joined extends LazyRows {
        /** With fewer than one row in so many, it is cheaper to compute only those rows of each part. */
        private static final int SPARSE = 8;

        private final List<Column> columns;
        private final List<LazyRows> parts;

        Joined(List<Column> columns, List<LazyRows> parts) {
            super((int) Lists.sum(parts, LazyRows::size));
            this.columns = columns;
            this.parts = parts;
        }

        @Override
        protected @Nullable ColumnVector compute(Column column) {
            return columns.contains(column)
                    ? Vectors.concat(column.type(), Lists.map(parts, part -> part.vector(column)))
                    : null;
        }

        @Override
        LazyRows only(int[] rows) {
            if (rows.length >= size() / SPARSE) {
                return super.only(rows);
            }
            List<LazyRows> kept = new ArrayList<>();
            int next = 0;
            int first = 0;
            for (LazyRows part : parts) {
                int from = next;
                while (next < rows.length && rows[next] < first + part.size()) {
                    next++;
                }
                if (next > from) {
                    int offset = first;
                    kept.add(part.only(Arrays.stream(rows, from, next)
                            .map(row -> row - offset)
                            .toArray()));
                }
                first += part.size();
            }
            return concat(columns, kept);
        }
    }

    private static final class Taken extends LazyRows {
        private final LazyRows whole;
        private final int[] rows;

        Taken(LazyRows whole, int[] rows) {
            super(rows.length);
            this.whole = whole;
            this.rows = rows;
        }

        @Override
        protected @Nullable ColumnVector compute(Column column) {
            ColumnVector all = whole.find(column);
            return all == null ? null : all.take(rows);
        }

        @Override
        public LazyRows take(int[] places) {
            return new Taken(whole, composed(rows, places));
        }
    }
}

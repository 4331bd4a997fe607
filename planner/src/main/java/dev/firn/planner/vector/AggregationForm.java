package dev.firn.planner.vector;

import dev.firn.planner.type.SqlType;
import java.util.List;

/** An aggregate or window function as the inline executor computes it, under the rules of a {@link JavaForm}. */
public sealed interface AggregationForm {
    /** An aggregate, over a group or a frame. DISTINCT and the order of rows are the caller's affair. */
    @FunctionalInterface
    non-sealed interface Folding extends AggregationForm {
        Fold start(List<ColumnVector> args, SqlType type);
    }

    /** The state of an aggregate over some rows of its arguments. */
    interface Fold {
        void add(int row);

        /** Sets a row of the result to the value so far. More rows may follow. */
        void write(VectorWriter result, int row);
    }

    /** A function of a row's place in its window, such as RANK or LAG. */
    @FunctionalInterface
    non-sealed interface Positional extends AggregationForm {
        /** Sets the result's row {@code at.row()}. */
        void write(List<ColumnVector> args, WindowPlace at, VectorWriter result);
    }
}

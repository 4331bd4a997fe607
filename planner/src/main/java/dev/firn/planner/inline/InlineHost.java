package dev.firn.planner.inline;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorTable;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What the inline executor needs of storage and of DuckDB. Each method may throw {@link BeyondInline}. */
public interface InlineHost {
    /**
     * Some of the rows that a scan reads.
     *
     * @param counts which of them are the source's, if not all
     */
    record Piece(LazyRows rows, @Nullable IntPredicate counts) {}

    /** At most how many rows the scan's source has. */
    long rows(Plan.Scan scan);

    /** At least the rows that meet the condition. */
    List<Piece> read(Plan.Scan scan, Expr condition);

    /** Computes expressions that have no Java form, over rows with these columns. */
    List<ColumnVector> compute(List<Expr> values, List<Column> columns, VectorTable rows);
}

package dev.firn.planner.inline;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.Vectors;
import java.util.List;
import java.util.function.Supplier;

/** Gives what a scan has read further columns, which are computed from it. */
public final class ComputedPieces {
    private ComputedPieces() {}

    /** It throws {@link BeyondInline} if some expression needs DuckDB. */
    public static List<InlineHost.Piece> of(List<Assignment> computed, Supplier<List<InlineHost.Piece>> read) {
        computed.forEach(each -> JavaForms.require(each.value()));
        return Lists.map(read.get(), piece -> {
            LazyRows rows = LazyRows.of(
                    piece.rows().size(),
                    column -> Lists.find(computed, each -> each.column().equals(column))
                            .map(each -> Vectors.as(Evaluation.evaluate(each.value(), piece.rows()), column.type()))
                            .orElse(null));
            return new InlineHost.Piece(rows.beside(piece.rows()), piece.counts());
        });
    }
}

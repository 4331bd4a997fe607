package dev.firn.persistence.executor;

import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.vector.BeyondInline;
import java.nio.file.Path;
import java.util.List;

/** Stored or staged rows that a {@link Workspace} can scan. It chooses what to read, and the workspace fetches it. */
@FunctionalInterface
public interface ScanSource {
    long UNKNOWN = Integer.MAX_VALUE;

    /**
     * What one scan will read.
     *
     * @param sql can follow FROM, and has a column {@link Sql#field} for each field of the scan
     * @param files the files of the store that the SQL names
     * @param rows how many rows it reads from table files
     * @param hasDeletes whether it reads deleted rows and then hides them
     */
    record Selection(String sql, List<Path> files, long rows, boolean hasDeletes) {}

    /** Chooses what a scan reads. The condition will be applied to its rows, so files that cannot meet it may be left out. */
    Selection select(Plan.Scan scan, Expr condition);

    /** At most how many rows it has, or {@link #UNKNOWN}. */
    default long rows() {
        return UNKNOWN;
    }

    /** As {@link #select}, for the inline executor. It throws {@link BeyondInline} if DuckDB must read them. */
    default List<InlineHost.Piece> pieces(Plan.Scan scan, Expr condition) {
        throw onlyInDuckDb();
    }

    static BeyondInline onlyInDuckDb() {
        return new BeyondInline("rows from outside a table");
    }

    /** Whether it is known, without reading, that no row meets the condition. */
    default boolean findsNothing(Plan.Scan scan, Expr condition) {
        return false;
    }
}

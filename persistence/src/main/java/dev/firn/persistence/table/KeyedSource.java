package dev.firn.persistence.table;

import dev.firn.persistence.executor.ScanSource;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import java.util.List;

/** Rows that an index may find by key. */
public interface KeyedSource extends ScanSource {
    /** The same rows, of which only those are wanted that the lookups ask for. */
    ScanSource lookingUp(Plan.Scan scan, List<KeyLookup> lookups);

    /** Whether an index answers its lookups. */
    boolean isIndexed(Plan.Scan scan, Expr condition);
}

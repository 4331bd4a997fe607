package dev.firn.planner.change;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the rules can ask of storage. Steps run one at a time, so a rule can choose the next by what the last found. */
public interface Steps {
    /** Runs a plan once, into a temporary table. */
    TemporaryTable fill(Plan plan);

    List<List<@Nullable Object>> read(Plan plan);

    /** The scan of an input table, at the version consumed before or the one to reach. */
    Plan.Scan input(Plan.Scan scan, RefreshEnd end);

    /**
     * The same scan of an input or a hidden table, with at least the rows that a lookup asks for, and from an index few
     * others. Each of the lookups asks for all the rows that are wanted, so any one of them may be used.
     */
    Plan.Scan lookup(Plan.Scan scan, List<KeyLookup> lookups);

    /** Whether an index answers a scan that {@link #lookup} gave, under a filter. If not, it has all rows with the keys. */
    default boolean isIndexed(Plan.Scan found, Expr condition) {
        return false;
    }

    /** The net change of a table, for a scan that has the row id. */
    Optional<Change> inputChange(Plan.Scan scan);

    /** A hidden table as the last refresh left it. */
    Source state(int part);

    /** Writes a hidden table's edit. The rows to remove have a position and a file; those to add, fields from 1. */
    void update(int part, Optional<Plan> remove, Plan add, long atMost);

    /** Writes a hidden table afresh, and gives the rows written. */
    Source rebuild(int part, Plan rows);

    /** Whether an input table is large enough that restricting a scan of it repays the extra steps. */
    boolean isLarge(Source.Table table);

    boolean isLarge(int part);
}

package dev.firn.persistence.version;

import java.util.List;

/**
 * How a piece of work was shared between the executors.
 *
 * @param statements those that DuckDB ran
 * @param reasons what needed DuckDB: the names of functions, or phrases such as "a large step"
 * @param indexes those that answered its lookups
 */
public record ExecutorUse(int inlineSteps, int statements, List<String> reasons, List<IndexUse> indexes) {
    /** The reason after a bug in the inline executor. */
    public static final String FAULT = "a fault in Firn, which the log describes";

    /** As the history shows it. */
    public String executor() {
        return statements == 0 ? "INLINE" : inlineSteps == 0 ? "DUCKDB" : "MIXED";
    }
}

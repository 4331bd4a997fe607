package dev.firn.persistence.version;

/**
 * How long past refreshes took, from which AUTO chooses between applying a change and recomputing.
 *
 * @param recomputeMicros the last recompute
 * @param recomputeRows the rows in all inputs at that time
 * @param rough whether that was a load, which says little of what a recompute for cost would take
 * @param incrementalMicros the last incremental refresh of a change that was not small; 0 if there was none
 * @param incrementalRows the rows in that change
 * @param smallMicros the last one of a small change, which is about what any change costs
 * @param metLargeTable whether the last of either kind scanned so much that the next should start as large work
 */
public record RefreshCosts(
        long recomputeMicros,
        long recomputeRows,
        boolean rough,
        long incrementalMicros,
        long incrementalRows,
        long smallMicros,
        boolean metLargeTable) {
    public static final RefreshCosts UNKNOWN = new RefreshCosts(0, 0, false, 0, 0, 0, false);
}

package dev.firn.persistence.table;

import dev.firn.planner.type.Width;

/**
 * Sizes that affect cost and never results. Tests shrink them, so that small tables take the paths of large ones.
 *
 * @param rowGroupsPerFile enough for pruning by file to stay useful, and for a footer to stay small
 * @param smallTableRows up to this size, a refresh reads a table whole instead of working out which files it needs
 * @param firstWidth the width at which a first load or a recompute starts
 * @param inlineRows the most rows in a batch that lies in its commit
 * @param recentVersions how many versions a manifest describes itself, before they move to a file
 */
public record Tuning(
        int rowGroupRows,
        int rowGroupsPerFile,
        long smallTableRows,
        Width firstWidth,
        int inlineRows,
        int recentVersions) {
    public static final Tuning DEFAULT = new Tuning(122_880, 8, 16_384, Width.NARROW, 8192, 1024);

    /** Whether work that has a bound of so many rows should try to keep its result in the commit. */
    public boolean mayFitInCommit(long rows) {
        return rows <= 2L * inlineRows;
    }
}

package dev.firn.planner.print;

import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;

/** Says what a scan reads. */
@FunctionalInterface
public interface Relations {
    /** For plans that scan scratch tables only. */
    Relations SCRATCH = scan -> {
        if (scan.source() instanceof Source.Scratch scratch) {
            return scratch.relation();
        }
        throw new IllegalStateException("nothing is attached for " + scan.source());
    };

    /** SQL that can follow FROM, with a column {@link Sql#field} for each field of the scan. */
    String sql(Plan.Scan scan);
}

package dev.firn.planner.bind.sequence;

import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;

/** Gives values to NEXTVAL and AUTOINCREMENT. Pass every bound plan through here before it runs. */
public interface Sequences {
    /** The values first, first + increment and so on. */
    record Range(long first, long increment) {}

    /** Takes so many values, for good, from the sequence with that id. */
    Range reserve(String sequence, long count);

    /** Runs a plan of one row and one number, over the same table versions as the statement. */
    long count(Plan query);

    /** The plan with its values; the methods above are called only if it needs some. */
    default Plan supply(Plan plan) {
        return new Numbering(this).supply(plan);
    }

    default Mutation supply(Mutation mutation) {
        return new Mutation(supply(mutation.rows()), mutation.target(), mutation.deleted(), mutation.after());
    }
}

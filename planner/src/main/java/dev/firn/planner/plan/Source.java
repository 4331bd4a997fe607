package dev.firn.planner.plan;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a scan's rows are. */
public sealed interface Source {
    /**
     * A stored table. Whoever runs the plan says which version each of these stands for.
     *
     * @param name the qualified name, for people
     * @param asOf a TIMESTAMP_LTZ expression without columns: time travel to the last commit at or before it
     */
    record Table(String id, String name, @Nullable Expr asOf) implements Source {}

    /** Rows that the runtime supplies before the plan runs, such as a monitoring function's. Arguments have no columns. */
    record Virtual(String name, Map<String, Expr> arguments) implements Source {}

    /** A table or table function of the executor, written by Firn, whose column for field {@code n} is {@code fn}. */
    record Scratch(String relation) implements Source {}

    /** Inside the step of a {@link Plan.Recursive}: the rows of the round before. Fields count from 1. */
    record PreviousRound(long recursion) implements Source {}
}

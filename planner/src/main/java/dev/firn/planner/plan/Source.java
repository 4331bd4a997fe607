package dev.firn.planner.plan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a scan's rows are. */
public sealed interface Source {
    /**
     * A stored table. Whoever runs the plan says which version each of these stands for.
     *
     * @param name the qualified name, for people
     * @param asOf a TIMESTAMP_LTZ expression without columns: time travel to the last commit at or before it
     * @param insideBoundary whether it is a dynamic table that a refresh reads as it is, without refreshing it
     */
    record Table(String id, String name, @Nullable Expr asOf, boolean insideBoundary) implements Source {
        public Table(String id, String name, @Nullable Expr asOf) {
            this(id, name, asOf, false);
        }
    }

    /** A table or a view whose changes are read, as the plan of its rows. */
    record Changed(String name, Plan query, boolean appendOnly) {
        /** The ids of the stored tables beneath it. */
        public List<String> tables() {
            return Lists.map(Plans.tables(query), Table::id);
        }

        /** Those tables at an instant, or else now. */
        public List<Table> at(@Nullable Expr instant) {
            return Lists.map(Plans.tables(query), table -> new Table(table.id(), table.name(), instant));
        }
    }

    /** What a stream holds. Fields count from 1: the changed object's columns, then the METADATA$ ones. */
    record Unconsumed(String id, String name, Changed changed) implements Source {}

    /**
     * A CHANGES clause, with the fields of a stream.
     *
     * @param from none only for where a new stream starts, which is then now
     * @param fromStream the id of the stream whose offset that instant is, if it is one's
     */
    record Changes(
            Changed changed,
            @Nullable Expr from,
            @Nullable String fromStream,
            @Nullable Expr until) implements Source {}

    /** Rows that the runtime supplies before the plan runs, such as a monitoring function's. Arguments have no columns. */
    record Virtual(String name, Map<String, Expr> arguments) implements Source {}

    /** A table or table function of the executor, written by Firn, whose column for field {@code n} is {@code fn}. */
    record Scratch(String relation) implements Source {}

    /** Inside the step of a {@link Plan.Recursive}: the rows of the previous iteration. Fields count from 1. */
    record PreviousRound(long recursion) implements Source {}
}

package dev.firn.planner.syntax;

import dev.firn.planner.error.Position;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An item of FROM. */
public sealed interface Relation {
    Position position();

    record Table(Name name, @Nullable TimeTravel travel) implements Relation {
        @Override
        public Position position() {
            return name.position();
        }
    }

    /** The changes of a table or a view, from its AT or BEFORE until the end, or else until now. */
    record Changes(
            Table table, boolean appendOnly, @Nullable TimeTravel end) implements Relation {
        @Override
        public Position position() {
            return table.position();
        }
    }

    /** AT, BEFORE or END, with TIMESTAMP, OFFSET, STATEMENT or STREAM as its basis. */
    record TimeTravel(boolean before, Name basis, Expression value) {}

    record Derived(Query query, boolean lateral, Position position) implements Relation {}

    /** A table function. It may name the columns to its left. */
    record Invocation(Expression.Call call) implements Relation {
        @Override
        public Position position() {
            return call.position();
        }
    }

    /** Files read in place. The width is the highest {@code $n} in the statement. */
    record Staged(Location location, List<Option> options, int width) implements Relation {
        @Override
        public Position position() {
            return location.position();
        }
    }

    record Aliased(Relation input, Name alias, List<Name> columns) implements Relation {
        @Override
        public Position position() {
            return input.position();
        }
    }

    /**
     * A comma and CROSS JOIN are INNER without a condition. An ASOF JOIN is LEFT, and {@code nearest} is its
     * MATCH_CONDITION.
     */
    record Join(
            JoinKind kind,
            Relation left,
            Relation right,
            boolean natural,
            List<Name> using,
            @Nullable Expression on,
            @Nullable Expression nearest,
            Position position)
            implements Relation {}

    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL
    }

    /** The fallback is DEFAULT ON NULL. */
    record Pivot(
            Relation input,
            Expression.Call aggregate,
            @Nullable Name aggregateAlias,
            Name column,
            PivotValues values,
            @Nullable Expression fallback,
            Position position)
            implements Relation {}

    /** The values that become a PIVOT's columns. */
    sealed interface PivotValues {}

    record ListedValues(List<Query.Item> items) implements PivotValues {}

    record QueriedValues(Query query) implements PivotValues {}

    record AnyValues(List<Query.Ordering> order) implements PivotValues {}

    record Unpivot(
            Relation input, boolean includeNulls, Name value, Name label, List<Query.Item> columns, Position position)
            implements Relation {}

    /** SAMPLE. The amount is a number of rows, or else the chance in percent that each row is kept. */
    record Sample(
            Relation input,
            BigDecimal amount,
            boolean rows,
            @Nullable Long seed,
            Position position) implements Relation {}
}

package dev.firn.planner.syntax;

import dev.firn.planner.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that gives rows. */
public sealed interface Query {
    Position position();

    record Select(
            boolean distinct,
            List<Item> items,
            @Nullable Relation from,
            @Nullable Expression where,
            @Nullable Grouping grouping,
            @Nullable Expression having,
            @Nullable Expression qualify,
            Position position)
            implements Query {
        public static Select of(List<Item> items, @Nullable Relation from, Position position) {
            return new Select(false, items, from, null, null, null, null, position);
        }
    }

    /** The text names the column when there is no alias. */
    record Item(Expression value, @Nullable Name alias, String text) {
        public static Item star(Position position) {
            return new Item(new Expression.Star(List.of(), null, List.of(), List.of(), List.of(), position), null, "*");
        }
    }

    /** GROUP BY. */
    sealed interface Grouping {}

    record GroupByAll() implements Grouping {}

    /** ROLLUP and CUBE are already spelled out. A plain GROUP BY has one set. */
    record GroupingSets(List<List<Expression>> sets) implements Grouping {}

    record Values(List<List<Expression>> rows, Position position) implements Query {}

    /** One operator between two or more inputs, applied from the left. */
    record SetOperation(SetOperator operator, boolean byName, List<Query> inputs, Position position) implements Query {}

    enum SetOperator {
        UNION_ALL,
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** A table may read itself whether or not RECURSIVE was written. */
    record With(List<CommonTable> tables, Query body, Position position) implements Query {}

    record CommonTable(Name name, List<Name> columns, Query query) {}

    /** ORDER BY, LIMIT or TOP, and OFFSET. A limit of NULL is none. */
    record Ordered(
            Query input,
            List<Ordering> order,
            @Nullable Expression limit,
            @Nullable Expression offset,
            Position position)
            implements Query {}

    /** ORDER BY ALL has a star as its value. */
    record Ordering(Expression value, boolean descending, boolean nullsFirst) {}
}

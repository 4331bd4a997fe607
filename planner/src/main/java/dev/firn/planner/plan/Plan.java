package dev.firn.planner.plan;

import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A relational operator. DISTINCT, the set operations and grouping sets have no operator of their own: they are
 * written with {@link Aggregate} and {@link UnionAll}. No column is defined twice in one plan, so a CTE or view that is
 * read twice stands twice, with columns of its own each time.
 */
public sealed interface Plan {
    List<Column> columns();

    List<Plan> inputs();

    sealed interface Leaf extends Plan {
        @Override
        default List<Plan> inputs() {
            return List.of();
        }
    }

    /** Reads the given fields, one to each column. */
    record Scan(Source source, List<Column> columns, List<Integer> fields) implements Leaf {
        /** The row's identity, kept through updates and compaction. A COUNT, as the next two. */
        public static final int ROW_ID = -1;
        /** The identity of this stored image of the row: an update gives a new one. */
        public static final int POSITION = -2;
        /** In a table's history, the version that removed the row. */
        public static final int RETIRED = -3;

        public static final List<Integer> LOCATORS = List.of(ROW_ID, POSITION, RETIRED);

        public static Scan of(Source source, List<Field> fields) {
            return new Scan(
                    source, Lists.map(fields, f -> Column.fresh(f.name(), f.type())), Lists.map(fields, Field::id));
        }

        /** This scan, also reading what a writer needs to remove a row. */
        public Scan withLocators() {
            return with(ROW_ID, "row id").with(POSITION, "position");
        }

        public Scan with(int locator, String name) {
            return fields.contains(locator)
                    ? this
                    : new Scan(
                            source,
                            Lists.plus(columns, Column.fresh(name, SqlType.COUNT)),
                            Lists.plus(fields, locator));
        }

        /** The same scan of only those of its columns that are given. */
        public Scan only(Collection<Column> wanted) {
            List<Column> kept = Lists.filter(columns, wanted::contains);
            return new Scan(source, kept, Lists.map(kept, column -> fields.get(columns.indexOf(column))));
        }

        public Column column(int field) {
            return columns.get(fields.indexOf(field));
        }
    }

    /** Rows of expressions, each of its column's type. A SELECT without FROM reads one row of no columns. */
    record Values(List<Column> columns, List<List<Expr>> rows) implements Leaf {
        public static final Values ONE_ROW = new Values(List.of(), List.of(List.of()));
    }

    /** So many rows, numbered from 0 in a COUNT column. */
    record Series(Column ordinal, long rows) implements Leaf {
        @Override
        public List<Column> columns() {
            return List.of(ordinal);
        }
    }

    /** An operator with one input. */
    sealed interface Unary extends Plan {
        Plan input();

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }
    }

    record Filter(Plan input, Expr condition) implements Unary {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /** Outputs exactly its assignments, which read the input's columns and not each other. */
    record Project(Plan input, List<Assignment> assignments) implements Unary {
        @Override
        public List<Column> columns() {
            return Lists.map(assignments, Assignment::column);
        }
    }

    /** The right side of an INNER or LEFT join is lateral where it names columns of the left. */
    record Join(Kind kind, Plan left, Plan right, Expr condition) implements Plan {
        public enum Kind {
            INNER,
            LEFT,
            FULL,
            /** The left rows that have a match. */
            SEMI,
            /** The left rows that have none. */
            ANTI
        }

        @Override
        public List<Column> columns() {
            return kind == Kind.SEMI || kind == Kind.ANTI
                    ? left.columns()
                    : Lists.concat(left.columns(), right.columns());
        }

        @Override
        public List<Plan> inputs() {
            return List.of(left, right);
        }
    }

    /** One row for each group, with NULLs equal; without keys, exactly one row. Each call is an {@link Expr.Aggregate}. */
    record Aggregate(Plan input, List<Column> keys, List<Assignment> calls) implements Unary {
        @Override
        public List<Column> columns() {
            return Lists.concat(keys, Lists.map(calls, Assignment::column));
        }
    }

    /** Adds a column for each call, which is an {@link Expr.Windowed}. */
    record Window(Plan input, List<Assignment> calls) implements Unary {
        @Override
        public List<Column> columns() {
            return Lists.concat(input.columns(), Lists.map(calls, Assignment::column));
        }
    }

    /** The inputs' columns match the output's by place, with the same types. */
    record UnionAll(List<Plan> inputs, List<Column> columns) implements Plan {}

    /** Orders, then cuts. The order reaches the reader when only projections stand above it. */
    record Sort(
            Plan input,
            List<SortKey> order,
            long offset,
            @Nullable Long limit) implements Unary {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /**
     * Repeats each row for every element of a list, as FLATTEN does.
     *
     * @param elements prints as a DuckDB list of structs with members {@code f1}, {@code f2} and so on, whatever its type
     * @param outer whether a row without elements stays, padded with NULLs
     * @param ordinal the element's place in the list, from 1
     * @param members a column for each member of the struct
     */
    record Unnest(Plan input, Expr elements, boolean outer, Column ordinal, List<Column> members) implements Unary {
        @Override
        public List<Column> columns() {
            return Lists.concat(Lists.plus(input.columns(), ordinal), members);
        }
    }

    /** The anchor's rows, then the step's over each iteration's rows until one gives none. Columns match by place. */
    record Recursive(long id, Plan anchor, Plan step, List<Column> columns) implements Plan {
        @Override
        public List<Plan> inputs() {
            return List.of(anchor, step);
        }
    }
}

package dev.firn.planner.syntax;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement that changes the rows of one table. */
public sealed interface Dml extends Statement {
    Name table();

    /** No columns means all of them. */
    record Insert(Name table, boolean overwrite, List<Name> columns, Query rows) implements Dml {
        /** The values of the one row of a VALUES list, or of a SELECT that has nothing but values. */
        public Optional<List<Expression>> onlyRow() {
            if (rows instanceof Query.Values values && values.rows().size() == 1) {
                return Optional.of(values.rows().get(0));
            }
            return rows instanceof Query.Select select
                            && select.equals(Query.Select.of(select.items(), null, select.position()))
                            && select.items().stream().allMatch(item -> item.alias() == null)
                    ? Optional.of(select.items().stream().map(Query.Item::value).toList())
                    : Optional.empty();
        }
    }

    record Truncate(Name table, boolean ifExists) implements Dml {}

    /** A statement that reads the rows it changes. */
    sealed interface Mutating extends Dml {
        @Nullable
        Name alias();
    }

    record Update(
            Name table,
            @Nullable Name alias,
            List<SetClause> assignments,
            @Nullable Relation from,
            @Nullable Expression where)
            implements Mutating {}

    record Delete(
            Name table,
            @Nullable Name alias,
            @Nullable Relation using,
            @Nullable Expression where) implements Mutating {}

    record Merge(Name table, @Nullable Name alias, Relation source, Expression on, List<When> clauses)
            implements Mutating {}

    record SetClause(Name column, Expression value) {}

    /** A WHEN clause of MERGE. */
    sealed interface When {
        @Nullable
        Expression condition();
    }

    /** No assignments for ALL BY NAME. */
    record WhenUpdate(@Nullable Expression condition, List<SetClause> assignments) implements When {}

    record WhenDelete(@Nullable Expression condition) implements When {}

    /** No values for ALL BY NAME. */
    record WhenInsert(@Nullable Expression condition, List<Name> columns, List<Expression> values) implements When {}
}

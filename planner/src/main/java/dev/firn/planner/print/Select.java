package dev.firn.planner.print;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT being built. Operators merge into one for as long as that keeps their meaning, since every level of nesting
 * costs planning time.
 *
 * @param columns the SQL of each column in terms of the FROM clause
 * @param tail GROUP BY, ORDER BY and LIMIT
 * @param computed whether any column is more than a reference, so that it must not be copied or padded
 * @param subquery the query that the FROM clause is, if it is only that
 */
record Select(
        String from,
        Map<Column, String> columns,
        List<String> where,
        String tail,
        boolean computed,
        @Nullable Subquery subquery) {
    /** @param items the select list that would pass its columns on unchanged */
    record Subquery(String sql, List<String> items) {}

    static Select of(String from, Map<Column, String> columns) {
        return new Select(from, columns, List.of(), "", false, null);
    }

    Select over(String query, List<Column> outputs, List<String> names) {
        return new Select(from, columns, where, tail, computed, new Subquery(query, items(outputs, names)));
    }

    Select renaming(Map<Column, String> outputs) {
        return new Select(from, outputs, where, tail, computed, subquery);
    }

    /** Whether another operator can merge into it. */
    boolean open() {
        return !computed && tail.isEmpty();
    }

    Select where(String condition) {
        return new Select(from, columns, Lists.plus(where, condition), tail, computed, subquery);
    }

    Select computing(Map<Column, String> outputs, String clauses) {
        return new Select(from, outputs, where, clauses, true, subquery);
    }

    String sql(List<Column> outputs, List<String> names) {
        List<String> items = items(outputs, names);
        String clauses = (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where)) + tail;
        // Parsing takes a fifth of a small refresh, and follows the number of expressions.
        if (subquery != null && !items.isEmpty() && items.equals(subquery.items())) {
            return clauses.isEmpty() ? subquery.sql() : "SELECT * FROM " + from + clauses;
        }
        return "SELECT " + (items.isEmpty() ? "1 AS f0" : String.join(", ", items)) + " FROM " + from + clauses;
    }

    private List<String> items(List<Column> outputs, List<String> names) {
        return Lists.zip(outputs, names, (column, name) -> columns.get(column) + " AS " + name);
    }
}

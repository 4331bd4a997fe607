package dev.firn.planner.print;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Map;

/**
 * A SELECT being built. Operators merge into one for as long as that keeps their meaning, since every level of nesting
 * costs planning time.
 *
 * @param columns the SQL of each column in terms of the FROM clause
 * @param tail GROUP BY, ORDER BY and LIMIT
 * @param computed whether any column is more than a reference, so that it must not be copied or padded
 */
record Select(String from, Map<Column, String> columns, List<String> where, String tail, boolean computed) {
    static Select of(String from, Map<Column, String> columns) {
        return new Select(from, columns, List.of(), "", false);
    }

    /** Whether another operator can merge into it. */
    boolean open() {
        return !computed && tail.isEmpty();
    }

    Select where(String condition) {
        return new Select(from, columns, Lists.plus(where, condition), tail, computed);
    }

    Select computing(Map<Column, String> outputs, String clauses) {
        return new Select(from, outputs, where, clauses, true);
    }

    String sql(List<Column> outputs, List<String> names) {
        List<String> items = Lists.zip(outputs, names, (column, name) -> columns.get(column) + " AS " + name);
        return "SELECT " + (items.isEmpty() ? "1 AS f0" : String.join(", ", items)) + " FROM " + from
                + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where)) + tail;
    }
}

package dev.firn.planner.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans whose rows are written out in the statement: a VALUES list or a SELECT without FROM, under projections. */
public final class ListedRows {
    private ListedRows() {}

    /** The rows, if every cell is a constant already, so that no executor is needed. */
    public static Optional<List<List<@Nullable Object>>> constants(Plan plan) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<Expr> row : cells(plan).orElse(List.of())) {
            List<@Nullable Object> values = new ArrayList<>(row.size());
            for (Expr cell : row) {
                if (!(cell instanceof Expr.Literal literal)) {
                    return Optional.empty();
                }
                values.add(literal.value());
            }
            rows.add(values);
        }
        return rows.isEmpty() ? Optional.empty() : Optional.of(rows);
    }

    private static Optional<List<List<Expr>>> cells(Plan plan) {
        if (plan instanceof Plan.Project project) {
            List<Column> given = project.input().columns();
            return cells(project.input())
                    .map(rows -> Lists.map(
                            rows,
                            row -> Lists.map(project.assignments(), item -> {
                                int place = given.indexOf(item.value());
                                return place < 0 ? item.value() : row.get(place);
                            })));
        }
        return plan instanceof Plan.Values values ? Optional.of(values.rows()) : Optional.empty();
    }
}

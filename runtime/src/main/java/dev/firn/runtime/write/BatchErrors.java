package dev.firn.runtime.write;

import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import java.util.List;
import java.util.Optional;

/**
 * Finds the row and the column that keep a batch from being stored, which the executor's error does not tell. The batch
 * is halved until one row is left, and each column is then tried on that row. Nothing is written.
 *
 * @param source where the plan reads the batch
 * @param fitted the batch's rows as the binder has fitted them to the table
 */
public record BatchErrors(QueryExecutor queries, OperationContext context, Source source, Plan fitted) {
    /** The failure with its place, or as it is if no single row causes it. */
    public SqlException locate(SqlException failure, Spool batch) {
        if (!(fitted instanceof Plan.Project project) || batch.rows() == 0) {
            return failure;
        }
        List<Assignment> columns = Lists.filter(project.assignments(), column -> !Exprs.isVolatile(column.value()));
        int from = 0;
        int until = batch.rows();
        while (until - from > 1) {
            int middle = (from + until) >>> 1;
            if (failure(batch.slice(from, middle), project, columns).isPresent()) {
                until = middle;
            } else {
                from = middle;
            }
        }
        int place = from;
        Spool row = batch.slice(from, until);
        // An Arrow value that cannot be read fails whichever column is asked for, and its error names the field.
        return failure(row, project, List.of())
                .map(e -> inRow(place, "", e))
                .or(() -> columns.stream()
                        .flatMap(column -> failure(row, project, List.of(column)).stream()
                                .map(e -> inRow(
                                        place,
                                        "column " + Name.spell(column.column().name()),
                                        e)))
                        .findFirst())
                .orElse(failure);
    }

    private Optional<SqlException> failure(Spool rows, Plan.Project project, List<Assignment> columns) {
        context.resources().externalRows().put(source, List.of(rows));
        Plan plan = new Plan.Project(project.input(), Lists.plus(columns, Assignment.fresh("row", Expr.TRUE)));
        try {
            queries.run(context, List.of(plan), run -> run.workspace().materialize(run.ready(plan)));
            return Optional.empty();
        } catch (SqlException e) {
            context.progress().cancellation().check();
            return Optional.of(e).filter(found -> found.code().causedByData());
        }
    }

    /**
     * The failure with its place in a batch.
     *
     * @param row counted from 0. The message counts from 1
     * @param column such as {@code column PRICE}, or empty
     */
    public static SqlException inRow(int row, String column, SqlException e) {
        String place = "Row " + (row + 1) + " of the batch" + (column.isEmpty() ? "" : ", " + column);
        return new SqlException(
                new Problem(
                        e.code(),
                        place + ": " + e.problem().message(),
                        e.problem().position()),
                e);
    }
}

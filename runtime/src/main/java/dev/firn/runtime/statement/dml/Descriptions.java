package dev.firn.runtime.statement.dml;

import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import dev.firn.planner.type.Field;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import java.util.List;

/** Finds the columns of a statement's result, and changes nothing. */
public record Descriptions(QueryExecutor queries, StatementRunner statements) {

    /** A query or a change is bound, and so fails here as it would before running. */
    public List<Field> columns(OperationContext context, Statement statement) {
        statements.authorize(context, statement);
        if (statement instanceof Statement.Select select) {
            return queries.binder(context).query(select.query()).fields();
        }
        if (statement instanceof Dml.Insert insert) {
            queries.binder(context).insert(insert);
            return DataChanges.columns(insert);
        }
        if (statement instanceof MultiTableInsert insert) {
            return MultiTableInserts.columns(queries.binder(context), insert);
        }
        if (statement instanceof Dml.Mutating change) {
            queries.binder(context).mutation(change);
            return DataChanges.columns(change);
        }
        boolean onlyLooks = statement instanceof Statement.Show
                || statement instanceof Access.Listing
                || statement instanceof Statement.Describe
                || statement instanceof Statement.Explain
                || statement instanceof Statement.ExplainDynamicTable
                || statement instanceof Transfer.ListFiles;
        return (onlyLooks ? statements.run(context, statement) : Rows.done()).columns();
    }
}

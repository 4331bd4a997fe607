package dev.firn.runtime.statement.dml;

import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import java.util.List;

/** Finds the columns of a statement's result, and changes nothing. */
public final class Descriptions {
    private Descriptions() {}

    /** A query or a change is bound, and so fails here as it would before running. */
    public static List<Field> columns(Context context, Statement statement) {
        context.admit(statement);
        if (statement instanceof Statement.Select select) {
            return context.binder().query(select.query()).fields();
        }
        if (statement instanceof Dml.Insert insert) {
            context.binder().insert(insert);
            return DataChanges.columns(insert);
        }
        if (statement instanceof MultiTableInsert insert) {
            return MultiTableInserts.columns(context, insert);
        }
        if (statement instanceof Dml.Mutating change) {
            context.binder().mutation(change);
            return DataChanges.columns(change);
        }
        boolean onlyLooks = statement instanceof Statement.Show
                || statement instanceof Access.Listing
                || statement instanceof Statement.Describe
                || statement instanceof Statement.Explain
                || statement instanceof Statement.ExplainDynamicTable
                || statement instanceof Transfer.ListFiles;
        return (onlyLooks ? context.run(statement) : Rows.done()).columns();
    }
}

package dev.firn.runtime.statement.dynamic;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.SharedRows;
import java.util.List;

/** BACKFILL FROM: a new dynamic table starts from another table's files, and its first load leaves the frozen rows. */
record Backfill(CatalogObject source, Relation.Table clause) {
    static Backfill of(OperationContext context, Relation.Table clause) {
        return new Backfill(SharedRows.source(context, clause.name()), clause);
    }

    /** The definition with the field ids under which the source's files hold the columns, matched by place. */
    DynamicTableDefinition fit(DynamicTableDefinition table) {
        List<Field> given = ((Definition.Stored) source.definition()).fields();
        if (given.size() != table.fields().size()) {
            throw misfit("it has " + given.size() + " columns, and the query "
                    + table.fields().size());
        }
        List<Field> fields = Lists.zip(table.fields(), given, (field, from) -> {
            if (!from.type().fitsIn(field.type()) && !field.type().fitsIn(from.type())) {
                throw misfit("its column " + Name.spell(from.name()) + " is " + from.type() + ", where "
                        + Name.spell(field.name()) + " is " + field.type());
            }
            return Field.of(from.id(), field.name(), from.type().fitsIn(field.type()) ? field.type() : from.type())
                    .withComment(field.comment());
        });
        int last = ((Definition.Stored) source.definition()).lastFieldId();
        return table.with(fields, table.clusterBy(), table.options().with(OptionKey.LAST_FIELD_ID, last));
    }

    private SqlException misfit(String difference) {
        return new SqlException(
                ErrorCode.TYPE_MISMATCH,
                "Cannot backfill from " + clause.name() + ": " + difference + ".",
                clause.name().position());
    }

    void fill(Engine engine, QueryExecutor queries, OperationContext context, CatalogObject draft) {
        engine.node()
                .dynamicTables()
                .adopt(new SharedRows(engine, queries, context, clause.travel()).share(source, draft), null, false);
    }
}

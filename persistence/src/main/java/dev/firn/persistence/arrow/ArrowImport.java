package dev.firn.persistence.arrow;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.foreign.ForeignScalar;
import dev.firn.persistence.foreign.ForeignType;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.SqlType;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Brings record batches into the executor. */
final class ArrowImport {
    private ArrowImport() {}

    /** Copies spools that have one schema into a temporary table, whose fields count from 1. */
    static Plan.Scan load(Workspace workspace, List<Spool> spools) {
        List<Field> given = spools.get(0).schema().getFields();
        List<Column> columns = Lists.map(spools.get(0).columns(), field -> Column.fresh(field.name(), field.type()));
        List<Integer> fields = Lists.oneTo(columns.size());
        Schema schema = new Schema(Lists.zip(given, fields, ArrowColumns::plain));
        List<Column> raw = Lists.map(columns, column -> Column.fresh(column.name(), SqlType.TEXT));
        List<Assignment> values =
                Lists.generate(raw.size(), i -> new Assignment(columns.get(i), value(spools.get(0), i, raw.get(i))));
        return workspace
                .duckDb()
                .scanOnce(
                        Spool.reader(schema, spools, Spool.MEMORY),
                        Spool.MEMORY,
                        stream -> workspace
                                .createTable(new Plan.Project(
                                        new Plan.Scan(new Source.Scratch(stream), raw, fields), values))
                                .scan());
    }

    /** Firn's own values need no check, and its text of a VARIANT is canonical already. */
    private static Expr value(Spool spool, int column, Column raw) {
        SqlType type = spool.columns().get(column).type();
        ForeignType form = ArrowColumns.typeOf(spool.schema().getFields().get(column));
        if (spool.isForeign()) {
            return form.value(raw);
        }
        return (type.holdsTimeOfDay() ? (ForeignScalar) form : ForeignScalar.cast(type))
                .read()
                .apply(raw);
    }
}

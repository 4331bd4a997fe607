package dev.firn.persistence.arrow;

import dev.firn.persistence.executor.Workspace;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Sql;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Brings record batches into the executor. */
public final class ArrowImport {
    private ArrowImport() {}

    /** Copies spools that have one schema into a temporary table, whose fields count from 1. */
    public static Plan.Scan load(Workspace workspace, List<Spool> spools) {
        List<Field> given = spools.get(0).schema().getFields();
        List<Column> columns = Lists.map(spools.get(0).columns(), field -> Column.fresh(field.name(), field.type()));
        List<Integer> fields = IntStream.rangeClosed(1, columns.size()).boxed().toList();
        Schema schema = new Schema(Lists.zip(given, fields, ArrowImport::plain));
        List<String> items = Lists.map(fields, field -> {
            String value = ArrowTypes.isNested(given.get(field - 1))
                    ? "to_json(a." + Sql.field(field) + ")"
                    : "a." + Sql.field(field);
            return "CAST(" + value + " AS "
                    + workspace.width().physical(columns.get(field - 1).type()) + ") AS " + Sql.field(field);
        });
        String name = workspace.newName();
        try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(Spool.MEMORY)) {
            Data.exportArrayStream(Spool.MEMORY, Spool.reader(schema, spools, Spool.MEMORY), stream);
            try {
                workspace.connection().registerArrowStream(name, stream);
                // A registered stream can be scanned only once.
                Source source = new Source.Scratch("(SELECT " + String.join(", ", items) + " FROM " + name + " AS a)");
                return workspace
                        .materialize(new Plan.Scan(source, columns, fields))
                        .scan();
            } finally {
                if (stream.snapshot().release != 0) {
                    stream.release();
                }
            }
        }
    }

    /** Under Firn's own name, without metadata, and without the zone of an instant, which would only slow its cast. */
    private static Field plain(Field field, int place) {
        ArrowType type = field.getType() instanceof ArrowType.Timestamp time
                ? new ArrowType.Timestamp(time.getUnit(), null)
                : field.getType();
        return new Field(Sql.field(place), FieldType.nullable(type), field.getChildren());
    }
}

package dev.firn.runtime.write;

import dev.firn.actors.protocol.OffsetMove;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.write.TableWriter.Insertion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes batch after batch into one table, with the casts, defaults and checks of an INSERT. These are bound once, and
 * again only when the catalog or the batches' columns change. It serves one session's scope, and one thread at a time.
 */
public final class BatchWriter {
    private static final Source BATCHES = new Source.Scratch("batches");

    /** All that the binding depends on. */
    private record BatchShape(long catalogVersion, String table, List<Field> columns, boolean byName) {}

    private final TableWriter writer;
    private @Nullable BatchShape boundFor;
    private @Nullable Insertion insertion;

    public BatchWriter(TableWriter writer) {
        this.writer = writer;
    }

    /**
     * Commits spools that have one schema together with their producers' offsets, and counts the rows.
     *
     * @param byName whether their columns go to the table's by name, and not by place
     */
    public long write(
            OperationContext context, CatalogObject table, List<Spool> spools, boolean byName, List<OffsetMove> moves) {
        context.session().begin();
        long rows = writer.write(context, writes -> {
            moves.forEach(move -> writes.transaction().move(table, move));
            return spools.isEmpty()
                    ? 0
                    : insert(writes, bind(writes, table, spools.get(0).columns(), byName), spools);
        });
        context.commit();
        return rows;
    }

    private long insert(WriteSet writes, Insertion bound, List<Spool> spools) {
        writes.context().resources().externalRows().put(BATCHES, spools);
        try {
            return writer.insert(writes, bound);
        } catch (SqlException e) {
            throw e.code().causedByData() && spools.size() == 1
                    ? new BatchErrors(writer.queries(), writes.context(), BATCHES, bound.rows())
                            .locate(e, spools.get(0))
                    : e;
        }
    }

    private Insertion bind(WriteSet writes, CatalogObject table, List<Field> columns, boolean byName) {
        OperationContext context = writes.context();
        BatchShape shape = new BatchShape(context.catalog().version(), table.id(), columns, byName);
        if (insertion == null || !shape.equals(boundFor)) {
            String name = context.names().qualified(table);
            List<Field> all = ((Definition.Table) table.definition()).fields();
            List<Name> given = Lists.map(
                    byName ? columns : all, column -> Name.of(named(all, column.name(), name), new Position(1, 1)));
            if (given.size() != columns.size() || given.isEmpty()) {
                throw new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        "The rows have " + columns.size() + " values, and " + name + " has " + all.size()
                                + " columns.");
            }
            Plan rows = writer.queries().binder(context).batch(table, given, Plan.Scan.of(BATCHES, columns));
            insertion = writer.prepare(context, table, rows);
            // A default that calls CURRENT_TRANSACTION is bound to this commit alone.
            boundFor = holds(rows, writes.transaction().id()) ? null : shape;
        }
        return insertion;
    }

    private static boolean holds(Plan plan, String constant) {
        return Plans.operators(plan).stream()
                .flatMap(operator -> Plans.expressions(operator).stream())
                .anyMatch(expr -> Exprs.contains(
                        expr, part -> part instanceof Expr.Literal literal && constant.equals(literal.value())));
    }

    /** An exact match comes before one in another case. */
    private static String named(List<Field> fields, String column, String table) {
        List<String> names = Lists.map(fields, Field::name);
        return names.contains(column)
                ? column
                : names.stream()
                        .filter(column::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new SqlException(
                                ErrorCode.INVALID_IDENTIFIER,
                                table + " has no column '" + column + "'. Its columns are " + String.join(", ", names)
                                        + "."));
    }
}

package dev.firn.persistence.executor;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.StoredTimes;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.batch.VectorDecoder;
import dev.firn.persistence.batch.VectorEncoder;
import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.inline.LazyRows;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorTable;
import dev.firn.planner.vector.Vectors;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a step has given, whose fields count from 1. They stay with the executor that made them, and are copied to
 * the other when it first reads them.
 */
final class StepResult implements ScanSource {
    private static final long MOST_COPIED_BYTES = 16 << 20;

    private final Workspace workspace;
    private final List<SqlType> types;
    private final long rows;
    private @Nullable VectorTable onHeap;
    private @Nullable String relation;
    private boolean tooLong;

    private StepResult(Workspace workspace, List<SqlType> types, long rows) {
        this.workspace = workspace;
        this.types = types;
        this.rows = rows;
    }

    static StepResult onHeap(Workspace workspace, VectorTable table) {
        StepResult result = new StepResult(workspace, Lists.map(table.columns(), ColumnVector::type), table.rows());
        result.onHeap = table;
        return result;
    }

    static StepResult inDuckDb(Workspace workspace, String relation, List<Column> columns, long rows) {
        StepResult result = new StepResult(workspace, Lists.map(columns, Column::type), rows);
        result.relation = relation;
        return result;
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public boolean findsNothing(Plan.Scan scan, Expr condition) {
        return rows == 0;
    }

    @Override
    public Selection select(Plan.Scan scan, Expr condition) {
        if (relation == null) {
            relation = types.isEmpty() ? "range(" + rows + ")" : exported(requireNonNull(onHeap));
        }
        return new Selection(relation, List.of(), 0, false);
    }

    private String exported(VectorTable table) {
        List<Integer> fields = Lists.oneTo(types.size());
        RowBatch batch = VectorEncoder.encode(table, fields);
        Map<Integer, StoredType> stored = batch.schema().types();
        String name = BatchTransfer.write(
                workspace.duckDb(), batch.schema(), List.of(batch).iterator());
        String items = Lists.join(", ", fields, field -> {
            boolean hasNanos = stored.containsKey(StoredTimes.nanosField(field));
            return requireNonNull(stored.get(field)).read("d", field, types.get(field - 1), workspace.width(), hasNanos)
                    + " AS " + Sql.field(field);
        });
        return "(SELECT " + items + " FROM " + name + " AS d)";
    }

    @Override
    public List<InlineHost.Piece> pieces(Plan.Scan scan, Expr condition) {
        if (onHeap == null && !tooLong && rows <= workspace.inlineRows() / 4) {
            List<Column> columns = Lists.map(types, type -> Column.fresh("copy", type));
            Plan all = new Plan.Scan(new Source.Scratch(requireNonNull(relation)), columns, Lists.oneTo(types.size()));
            onHeap = imported(workspace, all, (int) rows).orElse(null);
            tooLong = onHeap == null;
        }
        VectorTable table = onHeap;
        if (table == null) {
            throw BeyondInline.size();
        }
        return List.of(new InlineHost.Piece(
                LazyRows.of(table.rows(), column -> {
                    int place = scan.columns().indexOf(column);
                    return place < 0
                            ? null
                            : Vectors.as(table.columns().get(scan.fields().get(place) - 1), column.type());
                }),
                null));
    }

    /** Runs a plan on DuckDB. Nothing if its rows take too many bytes, or are more than given. Without columns, they are just so many. */
    static Optional<VectorTable> imported(Workspace workspace, Plan plan, int rows) {
        List<Column> columns = plan.columns();
        BatchQuery query = rows == 0 || columns.isEmpty()
                ? null
                : BatchQuery.of(workspace, plan, Lists.oneTo(columns.size())).orElse(null);
        return query == null
                ? Optional.of(new VectorTable(
                        Lists.map(columns, column -> Vectors.constant(null, column.type(), 0)),
                        columns.isEmpty() ? rows : 0))
                : query.read(workspace, rows, MOST_COPIED_BYTES).map(batch -> decoded(batch, plan));
    }

    /** A batch of the plan's rows, whose fields count from 1. */
    static VectorTable decoded(RowBatch batch, Plan plan) {
        List<Column> columns = plan.columns();
        return new VectorTable(
                Lists.generate(
                        columns.size(),
                        i -> VectorDecoder.decode(batch, i + 1, columns.get(i).type(), null)),
                batch.rows());
    }
}

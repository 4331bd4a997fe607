package dev.firn.persistence.executor;

import dev.firn.persistence.batch.BatchSchema;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.StoredTimes;
import dev.firn.persistence.batch.StoredType;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A query whose columns are named and typed as batches and files store them. */
public record BatchQuery(String sql, Map<Integer, StoredType> types) {
    /** Casts each column to the type recorded for it, whatever type the plan's expression had. */
    private static final InternalOperation STORED = new InternalOperation("stored", "%s");

    /** For a plan with a column for each field. Nothing if it is known to have no rows. */
    public static Optional<BatchQuery> of(Workspace workspace, Plan rows, List<Integer> fields) {
        Width width = workspace.width();
        Map<Integer, StoredType> types = new LinkedHashMap<>();
        List<String> items = new ArrayList<>();
        List<Column> columns = rows.columns();
        for (int i = 0; i < fields.size(); i++) {
            SqlType type = columns.get(i).type();
            types.put(fields.get(i), StoredType.of(type, width));
            if (type.holdsTimeOfDay() && width.hasNanos()) {
                types.put(StoredTimes.nanosField(fields.get(i)), StoredType.INT64);
            }
            items.add(StoredTimes.split(fields.get(i), type, width));
        }
        Plan cast = new Plan.Project(
                rows, Lists.map(columns, column -> Assignment.fresh(column.name(), STORED.of(column.type(), column))));
        return workspace
                .prepareUnlessEmpty(cast, Lists.map(fields, Sql::field))
                .map(query -> new BatchQuery(StoredTimes.select(items, query, width), types));
    }

    void stream(Workspace workspace, Consumer<RowBatch> consumer) {
        BatchTransfer.stream(workspace.duckDb(), sql, BatchSchema.of(types), consumer);
    }

    /** Runs it. Nothing if its result has more rows or bytes than given. */
    public Optional<RowBatch> read(Workspace workspace, int mostRows, long mostBytes) {
        return BatchTransfer.read(workspace.duckDb(), sql, BatchSchema.of(types), mostRows, mostBytes);
    }
}

package dev.firn.persistence.table;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Iterators;
import dev.firn.persistence.batch.BatchBuilder;
import dev.firn.persistence.batch.BatchSchema;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.executor.BatchTransfer;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.InlineRows;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.Vectors;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Brings rows that are on the heap into a workspace, as temporary tables that last as long as it does. */
final class InlineTable {

    private static final BatchSchema POSITIONS = BatchSchema.of(Map.of(Plan.Scan.POSITION, StoredType.INT64));
    private static final int POSITIONS_A_BATCH = 1 << 16;

    /** A tail has thousands of batches, and few schemas. */
    private static final LoadingCache<BatchSchema, BatchSchema> WITH_LOCATORS =
            CacheBuilder.newBuilder().maximumSize(256).build(CacheLoader.from(InlineTable::withLocators));

    private InlineTable() {}

    /** The columns of a batch's table: its own, and all three locators. */
    static BatchSchema schema(BatchSchema own) {
        return WITH_LOCATORS.getUnchecked(own);
    }

    private static BatchSchema withLocators(BatchSchema own) {
        Map<Integer, StoredType> types = new TreeMap<>(own.types());
        Plan.Scan.LOCATORS.forEach(field -> types.put(field, StoredType.INT64));
        return BatchSchema.of(types);
    }

    /** A table of inline slices that all have that schema, without their removed rows. */
    static String of(Workspace workspace, BatchSchema schema, List<Slice> slices) {
        return workspace.once(
                slices,
                () -> BatchTransfer.write(
                        workspace.duckDb(),
                        schema,
                        List.of(joined(schema, slices)).iterator()));
    }

    /** Whether one table holds all the slices, in their order. */
    static boolean holds(List<Slice> slices) {
        return slices.stream().allMatch(Slice::isInline)
                && slices.stream().map(InlineTable::shape).distinct().count() == 1;
    }

    /** What the slices of one table have in common. */
    record Shape(BatchSchema schema, long shift) {}

    static Shape shape(Slice inline) {
        return new Shape(schema(((InlineRows) inline.fragment()).batch().schema()), inline.shift());
    }

    /** Runs work that scans such slices exactly once, and so needs no copy of them in DuckDB. */
    static <T> T streamed(Workspace workspace, List<Slice> slices, Supplier<T> work) {
        return BatchTransfer.scanOnce(
                workspace.duckDb(), joined(shape(slices.get(0)).schema(), slices), stream -> {
                    workspace.once(slices, () -> stream);
                    return work.get();
                });
    }

    private static RowBatch joined(BatchSchema schema, List<Slice> slices) {
        BatchBuilder all = new BatchBuilder(schema);
        for (Slice slice : slices) {
            if (slice.removed().isEmpty()) {
                add(all, slice, 0, (int) slice.rows());
            } else {
                Positions.of(List.of(slice.positions()))
                        .minus(slice.removed())
                        .forEachRun((first, last) ->
                                add(all, slice, (int) (first - slice.first()), (int) (last - slice.first() + 1)));
            }
        }
        return all.build();
    }

    private static void add(BatchBuilder all, Slice slice, int from, int until) {
        RowBatch batch = ((InlineRows) slice.fragment()).batch();
        all.add(batch, from, until);
        if (!slice.fragment().stores(Plan.Scan.ROW_ID)) {
            all.addAll(Plan.Scan.ROW_ID, Vectors.constant(null, SqlType.COUNT, until - from));
        }
        if (!slice.fragment().stores(Plan.Scan.POSITION)) {
            all.addAll(Plan.Scan.POSITION, LongVector.counting(slice.first() + from, until - from));
        }
        all.addAll(
                Plan.Scan.RETIRED, Vectors.constant(BigDecimal.valueOf(slice.retired()), SqlType.COUNT, until - from));
    }

    /** A table of positions. */
    static String of(Workspace workspace, Positions positions) {
        return workspace.once(positions, () -> {
            Iterator<RowBatch> batches =
                    Iterators.transform(Iterators.partition(positions.iterator(), POSITIONS_A_BATCH), some -> {
                        BatchBuilder batch = new BatchBuilder(POSITIONS);
                        some.forEach(position -> batch.add(Plan.Scan.POSITION, position));
                        return batch.build();
                    });
            return BatchTransfer.write(workspace.duckDb(), POSITIONS, batches);
        });
    }
}

package dev.firn.persistence.batch;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.Units;
import dev.firn.planner.vector.VectorTable;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a batch of the inline executor's vectors. Each column is stored as narrow as its values allow. */
public final class VectorEncoder {
    private VectorEncoder() {}

    /** The table has a column for each field, and at least one. */
    public static RowBatch encode(VectorTable table, List<Integer> fields) {
        Map<Integer, StoredType> types = new LinkedHashMap<>();
        List<ColumnVector> columns = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            ColumnVector column = table.columns().get(i);
            types.put(fields.get(i), StoredType.of(column.type(), isWide(column) ? Width.WIDE : Width.NARROW));
            columns.add(column);
            ColumnVector nanos = nanos(column);
            if (nanos != null) {
                types.put(StoredTimes.nanosField(fields.get(i)), StoredType.INT64);
                columns.add(nanos);
            }
        }
        BatchBuilder batch = new BatchBuilder(BatchSchema.of(types));
        Iterator<ColumnVector> next = columns.iterator();
        types.keySet().forEach(field -> batch.addAll(field, next.next()));
        return batch.build();
    }

    private static boolean isWide(ColumnVector column) {
        SqlType type = column.type();
        if (!type.is(SqlType.Kind.NUMBER) || (type.scale() == 0 && column instanceof LongVector)) {
            return false;
        }
        for (int row = 0; row < column.size(); row++) {
            boolean fits = column.isNull(row)
                    || (column instanceof LongVector longs
                            ? Units.fit(longs.units(row), Units.DIGITS)
                            : ((BigDecimal) requireNonNull(column.get(row))).precision() <= Units.DIGITS);
            if (!fits) {
                return true;
            }
        }
        return false;
    }

    /** The last three digits of times, if any has some. */
    private static @Nullable ColumnVector nanos(ColumnVector column) {
        if (column instanceof LongVector || !column.type().holdsTimeOfDay()) {
            return null;
        }
        int[] finer = Vectors.where(column.size(), row -> Nanos.of(column.get(row)) != 0);
        VectorWriter digits = new VectorWriter(SqlType.COUNT, column.size());
        for (int row : finer) {
            digits.setUnits(row, Nanos.of(column.get(row)));
        }
        return finer.length == 0 ? null : digits.build();
    }
}

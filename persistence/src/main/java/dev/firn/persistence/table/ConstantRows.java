package dev.firn.persistence.table;

import dev.firn.persistence.batch.BatchBuilder;
import dev.firn.persistence.batch.BatchSchema;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.StoredType;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a batch of the values that an INSERT lists, without the executor. */
final class ConstantRows {
    private static final int NARROW_DIGITS = 18;

    private ConstantRows() {}

    /** Rows of the Java values that {@link SqlType.Kind} names, each with a value for every field. */
    static RowBatch batch(List<Field> fields, List<List<@Nullable Object>> rows) {
        Map<Integer, StoredType> types = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            boolean wide = false;
            boolean nanos = false;
            for (List<@Nullable Object> row : rows) {
                wide |= row.get(i) instanceof BigDecimal number
                        && number.precision() - number.scale() + field.type().scale() > NARROW_DIGITS;
                nanos |= field.type().holdsTimeOfDay() && Nanos.of(row.get(i)) != 0;
            }
            types.put(field.id(), StoredType.of(field.type(), wide ? Width.WIDE : Width.NARROW));
            if (nanos) {
                types.put(StoredTimes.nanosField(field.id()), StoredType.INT64);
            }
        }
        BatchBuilder batch = new BatchBuilder(BatchSchema.of(types));
        for (int i = 0; i < fields.size(); i++) {
            int field = fields.get(i).id();
            boolean withNanos = types.containsKey(StoredTimes.nanosField(field));
            for (List<@Nullable Object> row : rows) {
                batch.add(field, row.get(i));
                if (withNanos) {
                    long nanos = Nanos.of(row.get(i));
                    batch.add(StoredTimes.nanosField(field), nanos == 0 ? null : nanos);
                }
            }
        }
        return batch.build();
    }
}

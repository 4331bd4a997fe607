package dev.firn.persistence.batch;

import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import dev.firn.planner.vector.Units;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.Temporal;

/** Between the Java values that {@link SqlType.Kind} names, and the units of a {@link StoredType}. */
final class StoredValues {
    private StoredValues() {}

    /** Digits beyond microseconds are left out. A zoned timestamp gives its instant. */
    static Object stored(Object value, StoredType type) {
        if (value instanceof BigDecimal number) {
            return type.kind() == StoredType.Kind.INT64
                    ? (Object) number.longValueExact()
                    : number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        }
        return value instanceof Temporal ? (Object) Units.of(value) : value;
    }

    /** The way back, for a type that {@link ValueOrder} covers. */
    static Object value(Object stored, SqlType type) {
        if (!(stored instanceof Long units)) {
            return stored;
        }
        return type.is(SqlType.Kind.NUMBER) ? BigDecimal.valueOf(units) : Units.value(units, type);
    }
}

package dev.firn.persistence.batch;

import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Between the Java values that {@link SqlType.Kind} names, and the units of a {@link StoredType}. */
final class StoredValues {
    private StoredValues() {}

    /** Digits beyond microseconds are left out. A zoned timestamp gives its instant. */
    static Object stored(Object value, StoredType type) {
        if (value instanceof BigDecimal number) {
            return type.kind() == StoredType.Kind.INT64
                    ? (Object) number.longValueExact()
                    : number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / Nanos.PER_MICRO;
        } else if (value instanceof LocalDateTime local) {
            return Micros.of(local.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant instant) {
            return Micros.of(instant);
        } else if (value instanceof OffsetDateTime zoned) {
            return Micros.of(zoned.toInstant());
        }
        return value;
    }

    /** The way back, for a type that {@link ValueOrder} covers. */
    static Object value(Object stored, SqlType type) {
        if (!(stored instanceof Long units)) {
            return stored;
        }
        return switch (type.kind()) {
            case DATE -> LocalDate.ofEpochDay(units);
            case TIME -> LocalTime.ofNanoOfDay(units * Nanos.PER_MICRO);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(Micros.toInstant(units), ZoneOffset.UTC);
            case TIMESTAMP_LTZ -> Micros.toInstant(units);
            default -> BigDecimal.valueOf(units);
        };
    }
}

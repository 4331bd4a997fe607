package dev.firn.planner.type;

/**
 * How many bits the executor gives a NUMBER, and apart from that a time. Work runs narrow, which is 2 to 10 times faster.
 * It runs again with wide numbers if one overflows, and with nanoseconds if a time has them. No result may depend on the
 * width.
 */
public enum Width {
    NARROW,
    WIDE,
    NARROW_WITH_NANOS,
    WIDE_WITH_NANOS;

    private static final int NARROW_DIGITS = 18;

    public boolean hasWideNumbers() {
        return this == WIDE || this == WIDE_WITH_NANOS;
    }

    /** Whether times are held as {@link Nanos} describes, and not as DuckDB's own, which count microseconds. */
    public boolean hasNanos() {
        return this == NARROW_WITH_NANOS || this == WIDE_WITH_NANOS;
    }

    public Width withWideNumbers() {
        return hasNanos() ? WIDE_WITH_NANOS : WIDE;
    }

    public Width withNanos() {
        return hasWideNumbers() ? WIDE_WITH_NANOS : NARROW_WITH_NANOS;
    }

    public Width withoutNanos() {
        return hasWideNumbers() ? WIDE : NARROW;
    }

    /** The DuckDB type of every expression of this type. */
    public String physical(SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> number(type);
            case FLOAT -> "DOUBLE";
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> "VARCHAR";
            case BOOLEAN -> "BOOLEAN";
            case BINARY -> "BLOB";
            case DATE -> "DATE";
            case TIME -> hasNanos() ? "HUGEINT" : "TIME";
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ -> hasNanos() ? "HUGEINT" : "TIMESTAMP";
            case TIMESTAMP_TZ -> "STRUCT(utc " + physical(SqlType.TIMESTAMP_LTZ) + ", minutes INTEGER)";
        };
    }

    /** Whether a NUMBER of this type is held in 64 bits. */
    public boolean fitsLong(SqlType type) {
        return type.precision() <= NARROW_DIGITS || (!hasWideNumbers() && type.scale() < NARROW_DIGITS);
    }

    private String number(SqlType type) {
        if (!fitsLong(type)) {
            return "DECIMAL(" + SqlType.MAX_DIGITS + "," + type.scale() + ")";
        }
        return type.scale() == 0 ? "BIGINT" : "DECIMAL(" + NARROW_DIGITS + "," + type.scale() + ")";
    }
}

package dev.firn.planner.type;

/**
 * How many bits the executor gives a NUMBER. Work runs narrow, which is 2 to 10 times faster, and runs again wide if
 * it overflows. No result may depend on the width.
 */
public enum Width {
    NARROW,
    WIDE;

    private static final int NARROW_DIGITS = 18;

    /** The DuckDB type of every expression and written column of this type. */
    public String physical(SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> number(type);
            case FLOAT -> "DOUBLE";
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> "VARCHAR";
            case BOOLEAN -> "BOOLEAN";
            case BINARY -> "BLOB";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ -> "TIMESTAMP";
            case TIMESTAMP_TZ -> "STRUCT(utc TIMESTAMP, minutes INTEGER)";
        };
    }

    /** Whether a NUMBER of this type is held in 64 bits. */
    public boolean fitsLong(SqlType type) {
        return type.precision() <= NARROW_DIGITS || (this == NARROW && type.scale() < NARROW_DIGITS);
    }

    private String number(SqlType type) {
        if (!fitsLong(type)) {
            return "DECIMAL(" + SqlType.MAX_DIGITS + "," + type.scale() + ")";
        }
        return type.scale() == 0 ? "BIGINT" : "DECIMAL(" + NARROW_DIGITS + "," + type.scale() + ")";
    }
}

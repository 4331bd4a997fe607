package dev.firn.planner.type;

/**
 * A Snowflake type.
 *
 * @param precision digits of a NUMBER, the greatest length of TEXT or BINARY, fraction digits of a time; otherwise 0
 */
public record SqlType(Kind kind, int precision, int scale) {
    /** Each kind names the Java class of its values in literals and results. */
    public enum Kind {
        /** The type of a bare NULL, until its context gives it another. */
        NULL,
        /** BigDecimal, at the type's scale. */
        NUMBER,
        /** Double. */
        FLOAT,
        /** String. */
        TEXT,
        /** Boolean. */
        BOOLEAN,
        /** byte[]. */
        BINARY,
        /** LocalDate. */
        DATE,
        /** LocalTime. */
        TIME,
        /** LocalDateTime. */
        TIMESTAMP_NTZ,
        /** Instant. */
        TIMESTAMP_LTZ,
        /** OffsetDateTime. */
        TIMESTAMP_TZ,
        /** String in the canonical form that {@code Json} defines, as for OBJECT and ARRAY. */
        VARIANT,
        OBJECT,
        ARRAY
    }

    public static final int MAX_DIGITS = 38;
    public static final int MAX_TEXT_LENGTH = 16_777_216;
    public static final int MAX_BINARY_LENGTH = 8_388_608;

    public static final SqlType NULL = plain(Kind.NULL);
    public static final SqlType INTEGER = number(MAX_DIGITS, 0);
    /** Counts, ordinals and row ids: 64 bits in either {@link Width}. */
    public static final SqlType COUNT = number(18, 0);

    public static final SqlType FLOAT = plain(Kind.FLOAT);
    public static final SqlType TEXT = text(MAX_TEXT_LENGTH);
    public static final SqlType BOOLEAN = plain(Kind.BOOLEAN);
    public static final SqlType BINARY = new SqlType(Kind.BINARY, MAX_BINARY_LENGTH, 0);
    public static final SqlType DATE = plain(Kind.DATE);
    public static final SqlType TIME = new SqlType(Kind.TIME, 9, 0);
    public static final SqlType TIMESTAMP_NTZ = new SqlType(Kind.TIMESTAMP_NTZ, 9, 0);
    public static final SqlType TIMESTAMP_LTZ = new SqlType(Kind.TIMESTAMP_LTZ, 9, 0);
    public static final SqlType TIMESTAMP_TZ = new SqlType(Kind.TIMESTAMP_TZ, 9, 0);
    public static final SqlType VARIANT = plain(Kind.VARIANT);
    public static final SqlType OBJECT = plain(Kind.OBJECT);
    public static final SqlType ARRAY = plain(Kind.ARRAY);

    public static SqlType number(int precision, int scale) {
        return new SqlType(Kind.NUMBER, precision, scale);
    }

    public static SqlType text(int length) {
        return new SqlType(Kind.TEXT, length, 0);
    }

    private static SqlType plain(Kind kind) {
        return new SqlType(kind, 0, 0);
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean holdsJson() {
        return kind == Kind.VARIANT || kind == Kind.OBJECT || kind == Kind.ARRAY;
    }

    public boolean holdsTimestamp() {
        return kind == Kind.TIMESTAMP_NTZ || kind == Kind.TIMESTAMP_LTZ || kind == Kind.TIMESTAMP_TZ;
    }

    /** Whether its values have a time of day, and so fractions of a second. */
    public boolean holdsTimeOfDay() {
        return kind == Kind.TIME || holdsTimestamp();
    }

    /** Whether every value of this type is a value of the other, unchanged. */
    public boolean fitsIn(SqlType other) {
        return kind == other.kind && scale <= other.scale && precision - scale <= other.precision - other.scale;
    }

    /** The type as DESCRIBE shows it. */
    @Override
    public String toString() {
        return switch (kind) {
            case NUMBER -> "NUMBER(" + precision + "," + scale + ")";
            case TEXT -> "VARCHAR(" + precision + ")";
            case BINARY, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> kind + "(" + precision + ")";
            default -> kind.name();
        };
    }
}

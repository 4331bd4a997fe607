package dev.firn.persistence.batch;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;

/**
 * How a file or a batch holds a column. One field may be stored narrow in one place and wide in another.
 *
 * @param scale of a decimal; otherwise 0
 */
public record StoredType(Kind kind, int scale) {
    public static final StoredType INT64 = new StoredType(Kind.INT64, 0);

    /** A date counts days since 1970, and a time or a timestamp microseconds. The names are stored. */
    public enum Kind {
        INT64,
        DECIMAL18,
        DECIMAL38,
        FLOAT64,
        TEXT,
        BOOLEAN,
        BINARY,
        DATE,
        TIME,
        TIMESTAMP,
        /** A timestamp in UTC, and its offset in minutes. */
        ZONED
    }

    public static StoredType of(SqlType type, Width width) {
        Kind kind = switch (type.kind()) {
            case NUMBER -> !width.fitsLong(type) ? Kind.DECIMAL38 : type.scale() == 0 ? Kind.INT64 : Kind.DECIMAL18;
            case FLOAT -> Kind.FLOAT64;
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> Kind.TEXT;
            case BOOLEAN -> Kind.BOOLEAN;
            case BINARY -> Kind.BINARY;
            case DATE -> Kind.DATE;
            case TIME -> Kind.TIME;
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ -> Kind.TIMESTAMP;
            case TIMESTAMP_TZ -> Kind.ZONED;
        };
        return new StoredType(kind, type.is(SqlType.Kind.NUMBER) ? type.scale() : 0);
    }

    /** A SQL type that wide work holds in just this way. */
    public SqlType sqlType() {
        return switch (kind) {
            case INT64 -> SqlType.COUNT;
            case DECIMAL18 -> SqlType.number(18, scale);
            case DECIMAL38 -> SqlType.number(SqlType.MAX_DIGITS, scale);
            case FLOAT64 -> SqlType.FLOAT;
            case TEXT -> SqlType.TEXT;
            case BOOLEAN -> SqlType.BOOLEAN;
            case BINARY -> SqlType.BINARY;
            case DATE -> SqlType.DATE;
            case TIME -> SqlType.TIME;
            case TIMESTAMP -> SqlType.TIMESTAMP_NTZ;
            case ZONED -> SqlType.TIMESTAMP_TZ;
        };
    }

    /** The type as the executor spells it. */
    public String physical() {
        return Width.WIDE.physical(sqlType());
    }

    /**
     * SQL that reads a relation's column, which is stored so, as a width holds its type.
     *
     * @param hasNanos whether some of its times have digits beyond microseconds
     */
    public String read(String relation, int field, SqlType type, Width width, boolean hasNanos) {
        if (type.holdsTimeOfDay() && (hasNanos || width.hasNanos())) {
            return StoredTimes.joined(relation, field, type, width, hasNanos);
        }
        String value = relation + "." + Sql.field(field);
        return physical().equals(width.physical(type)) ? value : "CAST(" + value + " AS " + width.physical(type) + ")";
    }

    /** The one that can hold the values of both, which must be of one field. */
    public StoredType wider(StoredType other) {
        return other.kind == Kind.DECIMAL38 ? other : this;
    }

    @JsonValue
    @Override
    public String toString() {
        return scale == 0 ? kind.name() : kind.name() + "." + scale;
    }

    @JsonCreator
    static StoredType parse(String text) {
        int dot = text.indexOf('.');
        return dot < 0
                ? new StoredType(Kind.valueOf(text), 0)
                : new StoredType(Kind.valueOf(text.substring(0, dot)), Integer.parseInt(text.substring(dot + 1)));
    }
}

package dev.firn.persistence.batch;

import java.util.List;

/** How Arrow lays out the values of one vector, beside their validity bits. */
enum VectorLayout {
    /** It has none. Its children follow it. */
    STRUCT(0),
    BITS(0),
    /** Offsets into bytes. */
    VARYING(0),
    FOUR_BYTES(4),
    EIGHT_BYTES(8),
    SIXTEEN_BYTES(16);

    final int width;

    VectorLayout(int width) {
        this.width = width;
    }

    /** The vectors of a column, in Arrow's order. */
    static List<VectorLayout> of(StoredType type) {
        return switch (type.kind()) {
            case INT64, FLOAT64, TIME, TIMESTAMP -> List.of(EIGHT_BYTES);
            case DECIMAL18, DECIMAL38 -> List.of(SIXTEEN_BYTES);
            case TEXT, BINARY -> List.of(VARYING);
            case BOOLEAN -> List.of(BITS);
            case DATE -> List.of(FOUR_BYTES);
            case ZONED -> List.of(STRUCT, EIGHT_BYTES, FOUR_BYTES);
        };
    }

    int buffers() {
        return this == STRUCT ? 1 : this == VARYING ? 3 : 2;
    }
}

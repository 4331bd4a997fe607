package dev.firn.persistence.batch;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The columns of a batch, by field id. It takes a tenth of the room of Arrow's own schema, which follows from it. */
public final class BatchSchema {
    /** A tail has thousands of batches, and nearly all have one schema. */
    private static final Interner<BatchSchema> KNOWN = Interners.newWeakInterner();

    /** Where a column's vectors and buffers start among those of a record batch. */
    record Place(StoredType type, int vector, int buffer) {}

    private final List<Integer> fields;
    private final Map<Integer, StoredType> types;
    private final Map<Integer, Place> places = new HashMap<>();
    private final int hash;

    private BatchSchema(Map<Integer, StoredType> types) {
        this.types = Collections.unmodifiableMap(new LinkedHashMap<>(types));
        fields = List.copyOf(types.keySet());
        hash = types.hashCode();
        int vector = 0;
        int buffer = 0;
        for (Map.Entry<Integer, StoredType> column : types.entrySet()) {
            places.put(column.getKey(), new Place(column.getValue(), vector, buffer));
            for (VectorLayout layout : VectorLayout.of(column.getValue())) {
                vector++;
                buffer += layout.buffers();
            }
        }
    }

    /** The columns are in the order of the map. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static BatchSchema of(Map<Integer, StoredType> types) {
        return KNOWN.intern(new BatchSchema(types));
    }

    @JsonValue
    public Map<Integer, StoredType> types() {
        return types;
    }

    @Nullable
    Place place(int field) {
        return places.get(field);
    }

    /** As Arrow's libraries need it, with the names that files give their columns. */
    public Schema arrow() {
        return new Schema(Lists.map(types.entrySet(), column -> field(Sql.field(column.getKey()), column.getValue())));
    }

    private static Field field(String name, StoredType type) {
        ArrowType arrow = switch (type.kind()) {
            case INT64 -> new ArrowType.Int(64, true);
            case DECIMAL18, DECIMAL38 -> new ArrowType.Decimal(type.sqlType().precision(), type.scale(), 128);
            case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case TEXT -> ArrowType.Utf8.INSTANCE;
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
            case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case ZONED -> ArrowType.Struct.INSTANCE;
        };
        return new Field(
                name,
                FieldType.nullable(arrow),
                type.kind() != StoredType.Kind.ZONED
                        ? List.of()
                        : List.of(
                                field("utc", new StoredType(StoredType.Kind.TIMESTAMP, 0)),
                                Field.nullable("minutes", new ArrowType.Int(32, true))));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof BatchSchema that && fields.equals(that.fields) && types.equals(that.types));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}

package dev.firn.persistence.manifest;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredTimes;
import dev.firn.persistence.batch.StoredType;
import dev.firn.planner.plan.Plan;
import java.util.Map;
import java.util.Optional;

/**
 * Immutable rows of a table, in a Parquet file or in a commit. Its columns go by field id. {@link Plan.Scan#ROW_ID},
 * {@link Plan.Scan#POSITION} and {@link Plan.Scan#RETIRED} are among them where they do not follow from a row's place.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
@JsonSubTypes({
    @JsonSubTypes.Type(value = DataFile.class, name = "file"),
    @JsonSubTypes.Type(value = InlineRows.class, name = "inline")
})
public sealed interface Fragment permits DataFile, InlineRows {
    long rows();

    long bytes();

    Map<Integer, StoredType> types();

    /** Nothing if it has no such column. */
    Optional<ColumnRange> range(int field);

    /** Whether it is known that no row has a value in the field. */
    boolean isAllNull(int field);

    /** Whether some value of a field has digits beyond microseconds. */
    default boolean hasNanos(int field) {
        return field > 0 && !isAllNull(StoredTimes.nanosField(field));
    }

    default boolean stores(int field) {
        return types().containsKey(field);
    }
}

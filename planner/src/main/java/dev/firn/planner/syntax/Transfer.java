package dev.firn.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that moves or lists files. FILES, PATTERN and FILE_FORMAT are among the options. */
public sealed interface Transfer extends Statement {
    /**
     * COPY INTO a table.
     *
     * @param from the location, also when it stands inside the SELECT
     * @param transform the transforming SELECT, which reads one {@link Relation.Staged}
     * @param width the highest {@code $n} in the SELECT; 0 without one
     */
    record CopyIntoTable(
            Name table,
            List<Name> columns,
            Location from,
            @Nullable Query transform,
            int width,
            List<Option> options) implements Transfer {}

    /** A table as the source is already {@code SELECT *} of it. A bare HEADER has the value TRUE. */
    record CopyIntoLocation(Location into, Query query, List<Option> options) implements Transfer {}

    record ListFiles(Location location, List<Option> options) implements Transfer {}

    record Remove(Location location, List<Option> options) implements Transfer {}

    /** The source is a {@code file://} URL, perhaps with wildcards. */
    record Put(String source, Location into, List<Option> options) implements Transfer {}
}

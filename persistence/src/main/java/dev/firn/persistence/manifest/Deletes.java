package dev.firn.persistence.manifest;

import dev.firn.planner.plan.Lists;
import java.util.List;

/**
 * Positions that are deleted: some listed, some in the position column of files, some as spans. They may name positions
 * that a data file does not hold.
 *
 * @param rows how many rows of the data file they remove
 */
public record Deletes(long rows, List<Long> positions, List<String> files, List<Span> spans) {
    public static final Deletes NONE = new Deletes(0, List.of(), List.of(), List.of());

    /** Both ends are included. */
    public record Span(long first, long last) {}

    public static Deletes listed(List<Long> positions) {
        return new Deletes(positions.size(), positions, List.of(), List.of());
    }

    public static Deletes inFiles(long rows, List<String> files) {
        return new Deletes(rows, List.of(), files, List.of());
    }

    public Deletes plus(Deletes other) {
        return new Deletes(
                rows + other.rows,
                Lists.concat(positions, other.positions),
                Lists.union(files, other.files),
                Lists.concat(spans, other.spans));
    }

    /** What was deleted after an earlier state of the same file. */
    public Deletes since(Deletes earlier) {
        return new Deletes(
                rows - earlier.rows,
                Lists.minus(positions, earlier.positions),
                Lists.minus(files, earlier.files),
                Lists.minus(spans, earlier.spans));
    }
}

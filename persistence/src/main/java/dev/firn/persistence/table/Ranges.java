package dev.firn.persistence.table;

import dev.firn.persistence.manifest.DataFile;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Reads the ranges that files record for their columns. */
final class Ranges {
    /** A range's ends, as values that {@link ValueOrder} compares. */
    record Bounds(Object min, Object max) {}

    private record Known(DataFile.Range range, Bounds bounds) {}

    private Ranges() {}

    /** Nothing if they are unknown, or every value is NULL. */
    static Optional<Bounds> bounds(DataFile.Range range, SqlType type) {
        if (range.min() == null || range.max() == null || !ValueOrder.covers(type)) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Bounds(ValueOrder.parse(range.min(), type), ValueOrder.parse(range.max(), type)));
        } catch (DateTimeParseException beyondYear9999) {
            return Optional.empty();
        }
    }

    /** The range of a field over files that all hold it as one type. */
    static DataFile.Range across(List<DataFile> files, int field, SqlType type) {
        List<DataFile.Range> all = Lists.map(files, file -> range(file, field));
        List<DataFile> withValues =
                Lists.filter(files, file -> range(file, field).nulls() != file.rows());
        List<Known> known = withValues.stream()
                .map(file -> range(file, field))
                .flatMap(range -> bounds(range, type).map(bounds -> new Known(range, bounds)).stream())
                .toList();
        long nulls = all.stream().anyMatch(range -> range.nulls() < 0) ? -1 : Lists.sum(all, DataFile.Range::nulls);
        String physical = all.get(0).physical();
        if (known.isEmpty() || known.size() < withValues.size()) {
            return new DataFile.Range(physical, null, null, nulls);
        }
        Known least = Collections.min(known, Comparator.comparing(one -> one.bounds.min, ValueOrder::compare));
        Known greatest = Collections.max(known, Comparator.comparing(one -> one.bounds.max, ValueOrder::compare));
        return new DataFile.Range(physical, least.range.min(), greatest.range.max(), nulls);
    }

    private static DataFile.Range range(DataFile file, int field) {
        return Objects.requireNonNull(file.columns().get(field));
    }
}

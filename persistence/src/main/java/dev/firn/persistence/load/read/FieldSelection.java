package dev.firn.persistence.load.read;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Which fields of each record are wanted. */
public sealed interface FieldSelection {
    int width();

    /**
     * The first {@code width} fields. JSON and Parquet have only one, the whole record.
     *
     * @param exact whether a CSV record must have just that many
     */
    record ByPlace(int width, boolean exact) implements FieldSelection {}

    /** Those named as these columns are. A missing one is NULL. */
    record ByName(List<Field> columns, boolean caseSensitive) implements FieldSelection {
        @Override
        public int width() {
            return columns.size();
        }

        /** The index of the column for a name in the file, or -1. */
        int place(String name) {
            List<String> names = Lists.map(columns, Field::name);
            return names.contains(name) || caseSensitive
                    ? names.indexOf(name)
                    : IntStream.range(0, names.size())
                            .filter(i -> names.get(i).equalsIgnoreCase(name))
                            .findFirst()
                            .orElse(-1);
        }

        /** For each column, the index of its name among the file's, or -1. */
        int[] sources(List<String> names) {
            int[] sources = new int[width()];
            Arrays.fill(sources, -1);
            for (int source = 0; source < names.size(); source++) {
                int place = place(names.get(source));
                if (place >= 0
                        && (sources[place] < 0
                                || names.get(source).equals(columns.get(place).name()))) {
                    sources[place] = source;
                }
            }
            return sources;
        }

        /** Loading nothing but NULLs is never what was meant. */
        Problem noMatch(List<String> names) {
            return new Problem(
                    ErrorCode.BAD_FILE,
                    "None of the file's columns (" + RecordError.brief(String.join(", ", names))
                            + ") is one of the table's. "
                            + (caseSensitive
                                    ? "Try MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE."
                                    : "Check the file format."),
                    null);
        }
    }
}

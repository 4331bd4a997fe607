package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a file. Whatever is absent is worked out.
 *
 * @param headerLine the line that names the columns; 0 if none does
 * @param nulls texts that mean NULL
 * @param units texts to drop from beside numbers
 * @param types types for columns of a new table, by name
 * @param rowsKey the member of a JSON document that holds the rows; a dot for the document itself
 * @param verbatim whether text keeps its outer spaces and its Unicode form
 * @param round whether a value may lose digits or its time of day to fit its column
 */
public record Hints(
        @Nullable String encoding,
        @Nullable String separator,
        @Nullable Long headerLine,
        Set<Long> skippedLines,
        boolean keepTotals,
        @Nullable Decimal decimal,
        @Nullable Dates dates,
        Set<String> nulls,
        List<String> units,
        Map<String, SqlType> types,
        @Nullable String rowsKey,
        boolean verbatim,
        boolean round) {

    /** The mark before a fraction. The other one may group thousands. */
    public enum Decimal {
        POINT,
        COMMA
    }

    /** How to read a date that does not start with its year. */
    public enum Dates {
        DMY,
        MDY,
        /** A spreadsheet's count of days. */
        SERIAL
    }
}

package dev.firn.persistence.load.read;

import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import org.jspecify.annotations.Nullable;

/**
 * A record that cannot be loaded, or a file that cannot be read.
 *
 * @param row 0 for a fault of the whole file
 * @param line 0 where the file has no lines
 * @param field the place of the field at fault, from 1; 0 if there is none
 * @param column the name of the table's column that it was meant for
 */
public record RecordError(
        int file,
        long row,
        long line,
        int field,
        @Nullable String column,
        Problem problem,
        @Nullable Spot spot) {
    /** The place of the fault in the record, from 1, and the start of the record. */
    public record Spot(int character, String record) {}

    static RecordError ofFile(int file, Problem problem) {
        return new RecordError(file, 0, 0, 0, null, problem, null);
    }

    public RecordError in(@Nullable String name) {
        return new RecordError(file, row, line, field, name, problem, spot);
    }

    RecordError at(Spot found) {
        return new RecordError(file, row, line, field, column, problem, found);
    }

    /** The fault as the failure of a statement. */
    public SqlException failure(StagedFile source, String advice) {
        String place = line > 0 ? ", line " + line : row > 0 ? ", row " + row : "";
        String which = column == null
                ? field > 0 ? ", column " + field : ""
                : field > 0 ? ", column " + field + " (" + column + ")" : ", column " + column;
        return new SqlException(
                problem.code(), "File '" + source.shown() + "'" + place + which + ": " + problem.message() + advice);
    }

    public static String brief(String text) {
        return text.length() > 200 ? text.substring(0, 200) + "..." : text;
    }
}

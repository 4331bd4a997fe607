package dev.firn.persistence.version;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * How much some edits do.
 *
 * @param edits how many they are
 * @param withFiles how many of them wrote a file
 * @param positions that their rows take, hidden state included
 * @param inserted visible rows added, where an update counts here and as deleted
 * @param bytes of their rows, in files or not
 * @param inlineBytes what they add to a message, and to the journal
 * @param clockings how many of them give the columns that read the clock a new instant
 */
public record EditTotals(
        long edits,
        long withFiles,
        long positions,
        long inserted,
        long deleted,
        long bytes,
        long inlineBytes,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long clockings) {
    public static final EditTotals NONE = new EditTotals(0, 0, 0, 0, 0, 0, 0);

    public EditTotals(
            long edits, long withFiles, long positions, long inserted, long deleted, long bytes, long inlineBytes) {
        this(edits, withFiles, positions, inserted, deleted, bytes, inlineBytes, 0);
    }

    public static EditTotals of(List<Edit> edits) {
        return edits.stream().map(Edit::totals).reduce(NONE, EditTotals::plus);
    }

    public EditTotals plus(EditTotals other) {
        return plus(1, other);
    }

    public EditTotals minus(EditTotals other) {
        return plus(-1, other);
    }

    private EditTotals plus(int sign, EditTotals other) {
        return new EditTotals(
                edits + sign * other.edits,
                withFiles + sign * other.withFiles,
                positions + sign * other.positions,
                inserted + sign * other.inserted,
                deleted + sign * other.deleted,
                bytes + sign * other.bytes,
                inlineBytes + sign * other.inlineBytes,
                clockings + sign * other.clockings);
    }

    /** Whether readers see a difference: a refresh may change hidden state alone. */
    public boolean visible() {
        return inserted + deleted + clockings > 0;
    }
}

package dev.firn.actors.protocol;

import dev.firn.persistence.version.Written;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one statement or transaction does to one base table.
 *
 * @param edits in the order in which they were made; there may be none
 * @param lease the token of the write lease under which the rows to delete were read; none for plain inserts
 * @param marks only an appender has any. Its change is at most one edit, so it never needs two-phase commit
 */
public record TableWrite(
        List<Written> edits,
        @Nullable String lease,
        @Nullable Note note,
        List<Mark> marks) {
    public TableWrite(List<Written> edits, @Nullable String lease, @Nullable Note note) {
        this(edits, lease, note, List.of());
    }

    public static TableWrite of(Written insert) {
        return new TableWrite(List.of(insert), null, null);
    }
}

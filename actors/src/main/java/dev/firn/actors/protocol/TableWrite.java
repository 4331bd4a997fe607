package dev.firn.actors.protocol;

import dev.firn.persistence.version.Edit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one statement or transaction does to one base table.
 *
 * @param edits in the order in which they were made; there may be none
 * @param lease the token of the write lease under which the rows to delete were read; none for plain inserts
 * @param moves at most one for each offset
 */
public record TableWrite(List<Edit> edits, @Nullable String lease, List<OffsetMove> moves) {
    public static TableWrite of(Edit insert) {
        return new TableWrite(List.of(insert), null, List.of());
    }
}

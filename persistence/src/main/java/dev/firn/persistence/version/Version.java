package dev.firn.persistence.version;

import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's state, and the way to name one of its versions: a checkpoint and the commits since. Earlier versions are
 * found through the chain of manifests, for as long as they are retained.
 *
 * @param number the version meant; 1 is the empty table
 * @param rows how many rows the newest version has
 * @param nextPosition the first position that no edit has taken
 */
public record Version(
        String table,
        long number,
        long rows,
        long nextPosition,
        @Nullable Checkpoint checkpoint,
        List<Commit> tail) {
    public static Version empty(String table) {
        return new Version(table, 1, 0, 1, null, List.of());
    }

    /** The sequence number of the last commit. */
    public long sequence() {
        return !tail.isEmpty() ? tail.get(tail.size() - 1).sequence() : checkpoint == null ? 0 : checkpoint.sequence();
    }

    /** The newest version that it knows of, which is later than {@link #number} after {@link #asOf}. */
    public long latest() {
        return !tail.isEmpty() ? tail.get(tail.size() - 1).version() : checkpoint == null ? 1 : checkpoint.version();
    }

    /** The size of the checkpoint's files and of all written since. */
    public long bytes() {
        return (checkpoint == null ? 0 : checkpoint.bytes())
                + tail.stream()
                        .flatMap(commit -> commit.edits().stream())
                        .mapToLong(Edit::bytes)
                        .sum();
    }

    /** Sets positions aside from {@link #nextPosition}, so that a transaction can place an edit and read it back. */
    public Version reserve(long positions) {
        return new Version(table, number, rows, nextPosition + positions, checkpoint, tail);
    }

    /** The state after one more commit. Edits that have no positions yet are given them. */
    public Version commit(List<Edit> edits, long stamp) {
        long next = nextPosition;
        long count = rows;
        List<Edit> placed = new ArrayList<>();
        for (Edit edit : edits) {
            placed.add(edit.firstPosition() == 0 ? edit.placedAt(next) : edit);
            next += edit.firstPosition() == 0 ? edit.positions() : 0;
            count += edit.inserted() - edit.deleted();
        }
        long version = edits.stream().anyMatch(Edit::visible) ? number + 1 : number;
        Commit commit = new Commit(sequence() + 1, version, stamp, List.copyOf(placed));
        return new Version(table, version, count, next, checkpoint, Lists.plus(tail, commit));
    }

    /** The same rows over a newer checkpoint, which must have been made from this version's own. */
    public Version install(Checkpoint newer) {
        return new Version(
                table, number, rows, nextPosition, newer, Lists.filter(tail, c -> c.sequence() > newer.sequence()));
    }

    /** Names an earlier version. It can be read, and not committed to. */
    public Version asOf(long earlier) {
        return new Version(table, earlier, rows, nextPosition, checkpoint, tail);
    }
}

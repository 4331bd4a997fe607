package dev.firn.persistence.version;

import dev.firn.planner.plan.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's state, and the name of one of its versions. The state is a checkpoint and the commits since, its tail,
 * which any node can read from the journal.
 *
 * @param number the version meant; 1 is the empty table
 * @param latest the newest version that it knows of, which is later than the number after {@link #asOf}
 * @param sequence of the last commit
 * @param totals of all commits
 * @param unstored the last commits, if the journal does not have them, such as a transaction's own writes
 */
public record Version(
        String table,
        long number,
        long latest,
        long sequence,
        EditTotals totals,
        @Nullable Checkpoint checkpoint,
        List<Commit> unstored) {

    public static Version empty(String table) {
        return new Version(table, 1, 1, 0, EditTotals.NONE, null, List.of());
    }

    /** The state that a checkpoint leaves, with no commit after it. */
    public static Version of(String table, long number, Checkpoint checkpoint) {
        return new Version(table, number, number, checkpoint.sequence(), checkpoint.totals(), checkpoint, List.of());
    }

    /** How many rows the latest version has. */
    public long rows() {
        return totals.inserted() - totals.deleted();
    }

    /** The first position that no row has had. */
    public long nextPosition() {
        return 1 + totals.positions();
    }

    /** The totals of the commits that the checkpoint does not cover. */
    public EditTotals tail() {
        return checkpoint == null ? totals : totals.minus(checkpoint.totals());
    }

    /** The size of the checkpoint's live files and of all written since. */
    public long bytes() {
        return (checkpoint == null ? 0 : checkpoint.bytes()) + tail().bytes();
    }

    /** What keeps this version readable. */
    public Pin pin() {
        return new Pin(number, checkpoint == null ? 0 : checkpoint.number());
    }

    /** The commit that would come next. */
    public Commit next(List<Edit> edits, long stamp) {
        return next(edits, stamp, nextPosition());
    }

    private Commit next(List<Edit> edits, long stamp, long firstPosition) {
        long made = EditTotals.of(edits).visible() ? latest + 1 : latest;
        return new Commit(sequence + 1, made, stamp, firstPosition, List.copyOf(edits));
    }

    /** The state after a commit that is in the journal. */
    public Version after(EditTotals commit) {
        return after(commit, unstored);
    }

    /** The state after a commit that is not. */
    public Version with(Commit commit) {
        return after(commit.totals(), Lists.plus(unstored, commit));
    }

    private Version after(EditTotals commit, List<Commit> carried) {
        long made = commit.visible() ? latest + 1 : latest;
        return new Version(table, made, made, sequence + 1, totals.plus(commit), checkpoint, carried);
    }

    /** As a transaction sees it after some more of its edits. */
    public Version over(List<Edit> edits) {
        return edits.isEmpty()
                ? this
                : with(next(
                        edits, Long.MAX_VALUE, Edit.PROVISIONAL + edits.get(0).offset()));
    }

    /** The same rows over a newer checkpoint, which must have been made from this version's own. */
    public Version install(Checkpoint newer) {
        return new Version(
                table,
                number,
                latest,
                sequence,
                totals,
                newer,
                Lists.filter(unstored, commit -> commit.sequence() > newer.sequence()));
    }

    /** Names an earlier version. It can be read, and not committed to. */
    public Version asOf(long earlier) {
        return new Version(table, earlier, latest, sequence, totals, checkpoint, unstored);
    }
}

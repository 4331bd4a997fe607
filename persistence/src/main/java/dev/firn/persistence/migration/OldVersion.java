package dev.firn.persistence.migration;

import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's latest version in format 1: the newest of a chain of manifests, and the commits since.
 *
 * @param nextPosition the first that no edit has taken or reserved
 */
record OldVersion(
        String table,
        long number,
        long rows,
        long nextPosition,
        @Nullable Link checkpoint,
        List<OldCommit> tail) {
    /** Names a manifest, with the last commit that it covers and the version after that. */
    record Link(String manifest, long sequence, long version, long bytes) {}

    /** It left the version as it was unless an edit inserted or deleted rows. */
    record OldCommit(long sequence, long version, long stamp, List<OldEdit> edits) {}

    /**
     * One write.
     *
     * @param name of the file that describes it, unless it carries its rows
     * @param firstPosition 0 until its commit, unless a transaction has reserved its positions
     */
    record OldEdit(
            String name,
            long startedAt,
            long firstPosition,
            long positions,
            long inserted,
            long deleted,
            long bytes,
            @Nullable CarriedText carried) {
        boolean visible() {
            return inserted + deleted > 0;
        }

        OldEdit placedAt(long position) {
            return new OldEdit(name, startedAt, position, positions, inserted, deleted, bytes, carried);
        }
    }

    static OldVersion empty(String table) {
        return new OldVersion(table, 1, 0, 1, null, List.of());
    }

    long sequence() {
        return !tail.isEmpty() ? Lists.last(tail).sequence() : checkpoint == null ? 0 : checkpoint.sequence();
    }

    OldVersion reserve(long positions) {
        return new OldVersion(table, number, rows, nextPosition + positions, checkpoint, tail);
    }

    OldVersion commit(List<OldEdit> edits, long stamp) {
        long next = nextPosition;
        List<OldEdit> placed = new ArrayList<>();
        for (OldEdit edit : edits) {
            placed.add(edit.firstPosition() == 0 ? edit.placedAt(next) : edit);
            next += edit.firstPosition() == 0 ? edit.positions() : 0;
        }
        long made = edits.stream().anyMatch(OldEdit::visible) ? number + 1 : number;
        long count = rows + Lists.sum(edits, edit -> edit.inserted() - edit.deleted());
        OldCommit commit = new OldCommit(sequence() + 1, made, stamp, placed);
        return new OldVersion(table, made, count, next, checkpoint, Lists.plus(tail, commit));
    }

    OldVersion install(Link newer) {
        List<OldCommit> rest = Lists.filter(tail, commit -> commit.sequence() > newer.sequence());
        return new OldVersion(table, number, rows, nextPosition, newer, rest);
    }
}

package dev.firn.persistence.manifest;

import dev.firn.persistence.version.CarriedRows;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Finds a version's files and the commits behind it, following the chain of manifests back as far as needed. */
public record VersionHistory(TableFolders folders) {

    public Layout layout(Version version) {
        Checkpoint base = version.checkpoint();
        List<Commit> commits = version.tail();
        while (base != null && base.version() > version.number()) {
            Manifest manifest = manifest(version, base);
            base = manifest.previous();
            commits = manifest.commits();
        }
        Layout layout = base == null ? Layout.EMPTY : manifest(version, base).layout();
        for (Commit commit : Lists.filter(commits, commit -> commit.version() <= version.number())) {
            for (Edit edit : commit.edits()) {
                layout = layout.apply(record(version, edit), edit.firstPosition());
            }
        }
        return layout;
    }

    /** The commits that made the versions after one, up to the given one, in order. */
    public List<Commit> commitsAfter(long number, Version version) {
        Deque<List<Commit>> segments = new ArrayDeque<>(List.of(version.tail()));
        Checkpoint base = version.checkpoint();
        while (base != null && base.version() > number) {
            Manifest manifest = manifest(version, base);
            segments.push(manifest.commits());
            base = manifest.previous();
        }
        return segments.stream()
                .flatMap(List::stream)
                .filter(commit -> commit.visible() && commit.version() > number && commit.version() <= version.number())
                .toList();
    }

    /** The version that the last commit stamped at or before an instant left. */
    public Version at(Version version, long stamp) {
        Checkpoint base = version.checkpoint();
        List<Commit> commits = version.tail();
        while (true) {
            List<Commit> earlier = Lists.filter(commits, commit -> commit.stamp() <= stamp);
            if (!earlier.isEmpty() || base == null) {
                long found =
                        earlier.isEmpty() ? 1 : earlier.get(earlier.size() - 1).version();
                return version.asOf(Math.min(found, version.number()));
            }
            Manifest manifest = manifest(version, base);
            commits = manifest.commits();
            base = manifest.previous();
        }
    }

    public EditRecord record(Version version, Edit edit) {
        CarriedRows carried = edit.carried();
        return carried == null ? retained(version, edit.name(), EditRecord.class) : EditRecord.carrying(edit, carried);
    }

    public Manifest manifest(Version version, Checkpoint checkpoint) {
        return checkpoint.equals(version.checkpoint())
                ? folders.read(version.table(), checkpoint.manifest(), Manifest.class)
                : retained(version, checkpoint.manifest(), Manifest.class);
    }

    private <T> T retained(Version version, String name, Class<T> type) {
        return folders.find(version.table(), name, type)
                .orElseThrow(
                        () -> new SqlException(
                                ErrorCode.HISTORY_EXPIRED,
                                "That version of the table is no longer retained. Raise DATA_RETENTION_TIME_IN_DAYS to keep history for longer."));
    }
}

package dev.firn.persistence.migration;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Manifest;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.manifest.VersionEntries;
import dev.firn.persistence.manifest.VersionLog;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns a table's chain of manifests into one manifest of format 2. It replays the retained commits, one manifest's at a
 * time. Live files and large removals are linked, and the many small removals are merged into files of history.
 */
final class RowsConversion {
    private static final int MERGED_AT_ONCE = 256;

    /** History of this many rows is worth a file of its own. */
    private static final long LARGE_ROWS = 16_384;

    private static final int ENTRIES_A_FILE = 65_536;

    private final TableMaintenance maintenance;
    private final OldFolder folder;
    private final WriteAttempt attempt;

    private final PastRows history = new PastRows();
    private final PastRows restated = new PastRows();
    private final List<VersionLog.LogFile> logFiles = new ArrayList<>();
    private final List<VersionLog.Arrival> arrivals = new ArrayList<>();

    /** Those that no file of the log has, up to the version that has been reached. */
    private final List<VersionEntries.Entry> entries = new ArrayList<>();

    private OldLayout layout = OldLayout.EMPTY;
    private long reached = 1;

    /** Above the positions of all commits so far. */
    private long watermark = 1;

    private RowsConversion(TableMaintenance maintenance, OldFolder folder, WriteAttempt attempt) {
        this.maintenance = maintenance;
        this.folder = folder;
        this.attempt = attempt;
    }

    /** Keeps the versions from a manifest on, or all if none is given. It leaves the old files as they are. */
    static Version convert(TableMaintenance maintenance, OldVersion old, OldVersion.@Nullable Link horizon) {
        if (old.sequence() == 0) {
            return Version.empty(old.table());
        }
        TableFolders folders = maintenance.store().folders();
        try (WriteAttempt attempt = folders.begin(old.table())) {
            OldFolder folder = new OldFolder(folders, maintenance.executor(), old.table());
            return new RowsConversion(maintenance, folder, attempt).convert(old, horizon);
        }
    }

    private Version convert(OldVersion old, OldVersion.@Nullable Link horizon) {
        entries.add(VersionLog.EMPTY.recent().get(1));
        if (horizon != null) {
            startAt(horizon);
        }
        long oldest = reached - entries.size() + 1;
        for (OldVersion.Link link : linksAfter(horizon, old)) {
            OldLayout.OldManifest manifest = folder.manifest(link);
            replay(manifest.commits());
            layout = manifest.layout();
        }
        replay(old.tail());

        VersionEntries.Entry last = Lists.last(entries);
        Map<Integer, List<Slice>> parts = new TreeMap<>(Maps.transformValues(layout.parts(), this::live));
        parts.values().removeIf(List::isEmpty);
        Layout converted = new Layout(parts, history.finish(), restated.finish());
        if (reached != old.number() || last.rows() != old.rows() || converted.rows(Layout.VISIBLE) != old.rows()) {
            throw new SqlException(ErrorCode.ROW_ID_CHECK, "Its files do not have the rows that the journal counts.");
        }
        if (entries.size() > maintenance.store().tuning().recentVersions()) {
            spillEntries();
        }
        VersionLog log = new VersionLog(logFiles, VersionEntries.of(reached - entries.size() + 1, entries), arrivals);
        EditTotals totals = new EditTotals(0, 0, old.nextPosition() - 1, last.inserted(), last.deleted(), 0, 0);
        Checkpoint checkpoint =
                new Manifest(converted, log, oldest, List.of()).write(attempt, 1, old.sequence(), totals);
        return Version.of(old.table(), old.number(), checkpoint);
    }

    /** The oldest first. Only their names are held, since a day can have tens of thousands. */
    private Deque<OldVersion.Link> linksAfter(OldVersion.@Nullable Link horizon, OldVersion old) {
        Deque<OldVersion.Link> links = new ArrayDeque<>();
        for (OldVersion.Link link = old.checkpoint();
                link != null && !link.equals(horizon);
                link = folder.manifest(link).previous()) {
            links.push(link);
        }
        return links;
    }

    private void startAt(OldVersion.Link horizon) {
        OldLayout.OldManifest manifest = folder.manifest(horizon);
        layout = manifest.layout();
        // A clone's first version follows the empty table.
        if (horizon.version() != 2 || manifest.previous() != null) {
            entries.clear();
        }
        reached = horizon.version();
        for (OldFile live : Iterables.concat(layout.parts().values())) {
            watermark = Math.max(watermark, live.file().last() + 1);
        }
        // If the commit that made the version is gone, it is known only to have come before the manifest.
        long stamp = Lists.find(manifest.commits(), commit -> commit.version() == horizon.version())
                .map(OldVersion.OldCommit::stamp)
                .orElse(manifest.createdAt());
        long rows = Lists.sum(layout.files(Layout.VISIBLE), OldFile::rows);
        entries.add(new VersionEntries.Entry(reached == 1 ? 0 : stamp, watermark, rows, 0));
    }

    private void replay(List<OldVersion.OldCommit> commits) {
        List<OldVersion.OldEdit> inFiles =
                Lists.filter(Lists.flatMap(commits, OldVersion.OldCommit::edits), edit -> edit.carried() == null);
        folder.holding(Lists.map(inFiles, OldVersion.OldEdit::name), () -> {
            commits.forEach(this::replay);
            return true;
        });
    }

    private void replay(OldVersion.OldCommit commit) {
        VersionEntries.Entry before = Lists.last(entries);
        // What a commit does out of sight counts as a part of the next version.
        long next = reached + 1;
        for (OldVersion.OldEdit edit : commit.edits()) {
            OldLayout.OldRecord record = folder.record(edit);
            List<Slice> deleted = Lists.map(record.deleted(), folder::deleted);
            deleted.forEach(slice -> history.add(slice.retiredIn(next)));
            if (Lists.sum(record.visible().deletes().values(), OldFile.Deletes::rows) > edit.deleted()) {
                moved(record, deleted).forEach(slice -> restated.add(slice.retiredIn(next)));
            }
            for (OldFile.Rows file : record.visible().added()) {
                Extent positions = file.movedBy(edit.firstPosition()).positions();
                boolean moved = !record.inserted().contains(file);
                if (moved || positions.first() < before.watermark()) {
                    arrivals.add(new VersionLog.Arrival(positions, next, moved));
                }
            }
            layout = layout.apply(record, edit.firstPosition());
            if (edit.positions() > 0) {
                watermark = Math.max(watermark, edit.firstPosition() + edit.positions());
            }
        }
        if (commit.edits().stream().anyMatch(OldVersion.OldEdit::visible)) {
            reached = next;
            entries.add(new VersionEntries.Entry(
                    commit.stamp(),
                    watermark,
                    before.inserted() + Lists.sum(commit.edits(), OldVersion.OldEdit::inserted),
                    before.deleted() + Lists.sum(commit.edits(), OldVersion.OldEdit::deleted)));
            if (entries.size() > ENTRIES_A_FILE) {
                spillEntries();
            }
        }
    }

    /** The live rows that an edit removes without listing them as deleted, since it writes them again. */
    private List<Slice> moved(OldLayout.OldRecord record, List<Slice> deleted) {
        OldFile.Deletes all =
                record.visible().deletes().values().stream().reduce(OldFile.Deletes.NONE, OldFile.Deletes::plus);
        Positions moved = folder.positions(all, Extent.ALL);
        for (Slice slice : deleted) {
            moved = moved.minus(folder.positions(slice));
        }
        List<Slice> slices = new ArrayList<>();
        for (Slice live : Lists.map(layout.files(Layout.VISIBLE), folder::slice)) {
            Positions own = folder.positions(live);
            Positions others = own.minus(moved);
            if (others.count() < own.count()) {
                slices.add(live.without(others, own.count() - others.count()));
            }
        }
        return slices;
    }

    private void spillEntries() {
        List<VersionEntries.Entry> older = entries.subList(0, entries.size() - 1);
        VersionEntries spilled = VersionEntries.of(reached - older.size(), older);
        logFiles.add(new VersionLog.LogFile(
                attempt.describe("versions", spilled), spilled.versions(), spilled.leastStamp()));
        older.clear();
    }

    /** Format 2 has no nested ranges, and no rows but in files. Only such files are written anew. */
    private List<Slice> live(List<OldFile> files) {
        List<List<Slice>> runs = new ArrayList<>();
        long reach = 0;
        boolean afterInline = false;
        for (OldFile file : files) {
            Slice slice = folder.slice(file);
            if (slice.first() > reach && !(afterInline && slice.isInline())) {
                runs.add(new ArrayList<>());
            }
            Lists.last(runs).add(slice);
            afterInline = slice.isInline() && slice.first() > reach;
            reach = Math.max(reach, slice.last());
        }
        return Lists.map(runs, this::oneFile);
    }

    private Slice oneFile(List<Slice> slices) {
        return slices.size() == 1 && !slices.get(0).isInline() ? folder.linked(slices.get(0), attempt) : merged(slices);
    }

    private Slice merged(List<Slice> slices) {
        List<String> names = slices.stream().flatMap(Slice::files).toList();
        return folder.scanning(names, () -> maintenance.merge(folder.table(), slices));
    }

    /** Removed rows on their way into few files. */
    private final class PastRows {
        private final List<Slice> done = new ArrayList<>();
        private final List<Slice> small = new ArrayList<>();

        void add(Slice slice) {
            if (slice.rows() >= LARGE_ROWS) {
                done.add(oneFile(List.of(slice)));
            } else if (slice.rows() > 0) {
                small.add(slice);
                if (small.size() == MERGED_AT_ONCE) {
                    add(mergeSmall());
                }
            }
        }

        private Slice mergeSmall() {
            Slice merged = merged(small);
            // The result of the last merge may have been among them.
            small.stream()
                    .flatMap(Slice::files)
                    .filter(name -> FileChecksum.in(name).isPresent())
                    .forEach(name -> folder.folders().delete(folder.table(), name));
            small.clear();
            return merged;
        }

        List<Slice> finish() {
            if (!small.isEmpty()) {
                done.add(mergeSmall());
            }
            done.sort(Comparator.comparingLong(Slice::retired));
            return done;
        }
    }
}

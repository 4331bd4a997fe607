package dev.firn.persistence.manifest;

import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.RowCounts;
import dev.firn.persistence.version.StoredCbor;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.rewrite.ColumnPruning;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * A table after one commit: its manifest, with the tail applied. It gives the rows of any retained version.
 *
 * @param tailFiles all that the tail's edits wrote
 */
public record TableImage(TableFolders folders, String table, Manifest manifest, List<String> tailFiles) {
    public Layout layout() {
        return manifest.layout();
    }

    public VersionLog log() {
        return manifest.log();
    }

    /** After some more commits. */
    TableImage plus(List<Commit> commits) {
        if (commits.isEmpty()) {
            return this;
        }
        LayoutEditor editor = new LayoutEditor(layout());
        List<VersionEntries.Entry> entries = new ArrayList<>();
        List<VersionLog.Arrival> arrivals = new ArrayList<>();
        List<String> files = new ArrayList<>(tailFiles);
        VersionEntries.Entry last = entry(log().latest());
        VersionLog log = log();
        long clock = last.clock();
        for (Commit commit : commits) {
            // What a commit does out of sight counts as a part of the next version.
            long next = log().latest() + entries.size() + 1;
            for (EditRecord edit : EditRecord.placed(commit, edit -> record(edit, files))) {
                editor.apply(edit, next);
                edit.restated().forEach(positions -> arrivals.add(new VersionLog.Arrival(positions, next, true)));
                edit.slices().flatMap(Slice::files).forEach(files::add);
                Clocking clocking = edit.clocking();
                if (clocking != null) {
                    clock = clocking.instant();
                    log = log.computing(next, clocking.formulas());
                }
            }
            EditTotals totals = commit.totals();
            if (totals.visible()) {
                last = new VersionEntries.Entry(
                        commit.stamp(),
                        commit.firstPosition() + totals.positions(),
                        last.inserted() + totals.inserted(),
                        last.deleted() + totals.deleted(),
                        clock);
                entries.add(last);
            }
        }
        return new TableImage(
                folders,
                table,
                new Manifest(editor.layout(), log.plus(entries, arrivals), manifest.horizon(), manifest.garbage()),
                files);
    }

    private EditRecord record(Edit edit, List<String> files) {
        byte[] inline = edit.record();
        if (inline != null) {
            return StoredCbor.decode(inline, EditRecord.class);
        }
        files.add(edit.name());
        return folders.read(table, edit.name(), EditRecord.class);
    }

    /** The live rows of a part, at the latest version. */
    public RowSet live(int part) {
        return RowSet.of(table, layout().live(part));
    }

    /** The rows of a version: those that had come by then, and are live or were removed later. */
    public RowSet rows(long version) {
        return stored(version).with(clocking(version));
    }

    public Clocking clocking(long version) {
        return new Clocking(entry(version).clock(), log().formulasOf(version));
    }

    /** Whether a query uses a field that is computed in a version. */
    public boolean readsClock(long version, Plan query) {
        return !log().formulasOf(version).isEmpty()
                && Plans.scans(ColumnPruning.keep(query, query.columns())).stream()
                        .anyMatch(scan -> scan.source() instanceof Source.Table read
                                && read.id().equals(table)
                                && clocking(version).computesAny(scan.fields()));
    }

    private RowSet stored(long version) {
        if (version == log().latest()) {
            return live(Layout.VISIBLE);
        }
        VersionEntries.Entry entry = entry(version);
        List<Extent> come = List.of(new Extent(0, entry.watermark() - 1));
        return new RowSet(
                table,
                everRows(),
                without(come, Lists.filter(log().arrivals(), arrival -> arrival.version() > version)),
                Extent.from(version + 1),
                entry.rows());
    }

    /** The rows that the versions after one added, up to another, whether or not they are still there. */
    public RowSet added(long after, long upTo) {
        Extent between = new Extent(entry(after).watermark(), entry(upTo).watermark() - 1);
        // Only arrivals that cross one of the two watermarks are exceptions here, which keeps the extents few.
        List<Extent> positions = without(
                List.of(between),
                Lists.filter(log().arrivals(), arrival -> arrival.restated() || arrival.version() > upTo));
        log().arrivals().stream()
                .filter(late -> !late.restated() && late.version() > after && late.version() <= upTo)
                .filter(late -> late.positions().first() < between.first())
                .forEach(late -> positions.add(late.positions()));
        long rows = counts(after, upTo).inserted();
        return new RowSet(table, rows == 0 ? List.of() : everRows(), positions, Extent.from(after + 1), rows);
    }

    /** The rows that the versions after one removed, up to another. */
    public RowSet removed(long after, long upTo) {
        long rows = counts(after, upTo).deleted();
        return new RowSet(
                table,
                rows == 0 ? List.of() : layout().history(),
                List.of(Extent.ALL),
                new Extent(after + 1, upTo),
                rows);
    }

    private List<Slice> everRows() {
        return Lists.concat(layout().live(Layout.VISIBLE), layout().past());
    }

    private static List<Extent> without(List<Extent> positions, List<VersionLog.Arrival> arrivals) {
        List<Extent> rest = positions;
        for (VersionLog.Arrival arrival : arrivals) {
            rest = Lists.flatMap(rest, extent -> extent.without(arrival.positions()));
        }
        return new ArrayList<>(rest);
    }

    public RowCounts counts(long after, long upTo) {
        if (after == upTo) {
            return RowCounts.NONE;
        }
        VersionEntries.Entry from = entry(after);
        VersionEntries.Entry to = entry(upTo);
        return new RowCounts(to.inserted() - from.inserted(), to.deleted() - from.deleted());
    }

    /** Fails with HISTORY_EXPIRED for a version that is no longer retained. */
    public VersionEntries.Entry entry(long version) {
        if (version < manifest.horizon()) {
            throw expired();
        }
        return Lists.find(log().files(), file -> file.versions().last() >= version)
                .map(this::entries)
                .orElse(log().recent())
                .get(version);
    }

    /** The version that was current at an instant; nothing if it is no longer retained. */
    public OptionalLong at(long stamp) {
        OptionalLong found = log().recent().at(stamp);
        for (int i = log().files().size() - 1; i >= 0 && found.isEmpty(); i--) {
            VersionLog.LogFile file = log().files().get(i);
            found = file.leastStamp() <= stamp ? entries(file).at(stamp) : found;
        }
        return found.orElse(0) < manifest.horizon() ? OptionalLong.empty() : found;
    }

    public VersionEntries entries(VersionLog.LogFile file) {
        return folders.read(table, file.name(), VersionEntries.class);
    }

    public static SqlException expired() {
        return new SqlException(
                ErrorCode.HISTORY_EXPIRED,
                "That version of the table is no longer retained. Unless it was lost to damage, raise DATA_RETENTION_TIME_IN_DAYS to keep history for longer.");
    }
}

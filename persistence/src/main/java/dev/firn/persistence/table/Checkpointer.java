package dev.firn.persistence.table;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Manifest;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableImage;
import dev.firn.persistence.manifest.VersionEntries;
import dev.firn.persistence.manifest.VersionLog;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one checkpoint: the tail's batches as files, the version log, and the manifest. */
record Checkpointer(TableStore store, Executor executor, Version version, WriteAttempt attempt) {
    /** The most entries in one file of the version log, which a reader loads whole. */
    private static final double MOST_ENTRIES = 65_536;

    Checkpoint write(@Nullable Rewrite rewrite, Storage.Expiry expiry) {
        TableImage image = store.image(version);
        Manifest old = image.manifest();
        long horizon = Math.max(old.horizon(), Math.min(expiry.horizon(), version.latest()));
        Layout compacted = rewrite == null ? image.layout() : rewrite.applyTo(image.layout());
        Manifest kept = new Manifest(
                withoutBatches(compacted.since(horizon)),
                shortened(image, image.log().since(horizon)),
                horizon,
                List.of());

        Set<String> unused = store.images().files(version);
        Stream.ofNullable(rewrite).flatMap(Rewrite::files).forEach(unused::add);

        kept.files().forEach(unused::remove);

        long number = version.pin().checkpoint() + 1;
        List<Manifest.Garbage> garbage = Lists.plus(
                Lists.filter(old.garbage(), left -> left.checkpoint() > expiry.collected()),
                new Manifest.Garbage(number, version.sequence(), List.copyOf(unused)));
        return new Manifest(kept.layout(), kept.log(), horizon, garbage)
                .write(attempt, number, version.sequence(), version.totals());
    }

    private Layout withoutBatches(Layout layout) {
        if (Stream.concat(layout.parts().values().stream().flatMap(List::stream), layout.past().stream())
                .noneMatch(Slice::isInline)) {
            return layout;
        }
        Layout before = store.images().atCheckpoint(version).layout();
        return executor.run(Executor.Size.SMALL, new Cancellation(), Width.WIDE, workspace -> {
            Compaction compaction = new Compaction(workspace, store, attempt);
            List<Rewrite.Swap> swaps = new ArrayList<>();
            layout.parts()
                    .forEach((part, live) -> CompactionPolicy.inlineRuns(live)
                            .forEach(run -> swaps.add(compaction.merge(run, newest(before.live(part))))));
            Stream.of(layout.history(), layout.restated())
                    .map(past -> Lists.filter(past, Slice::isInline))
                    .filter(run -> !run.isEmpty())
                    .forEach(run -> swaps.add(compaction.merge(run)));
            return new Rewrite(attempt.startedAt(), swaps).applyTo(layout);
        });
    }

    private static List<Slice> newest(List<Slice> files) {
        return files.subList(Math.max(0, files.size() - 1), files.size());
    }

    /** Moves all but the last few entries to a file once they are many. The new file may take in its neighbours. */
    private VersionLog shortened(TableImage image, VersionLog log) {
        Extent recent = log.recent().versions();
        if (recent.length() <= store.tuning().recentVersions()) {
            return log;
        }
        long split = recent.last() - store.tuning().recentVersions() / 16;
        VersionEntries moved = log.recent().only(new Extent(recent.first(), split - 1));
        List<Extent> all = Lists.plus(Lists.map(log.files(), VersionLog.LogFile::versions), moved.versions());
        List<List<Extent>> runs = Tiers.runs(all, Extent::length, some -> some.length() / MOST_ENTRIES);
        int unmerged = all.size() - Lists.last(runs).size();
        for (int i = log.files().size() - 1; i >= unmerged; i--) {
            moved = image.entries(log.files().get(i)).plus(moved);
        }
        VersionLog.LogFile file =
                new VersionLog.LogFile(attempt.describe("versions", moved), moved.versions(), moved.leastStamp());
        return new VersionLog(
                Lists.plus(log.files().subList(0, unmerged), file),
                log.recent().only(new Extent(split, recent.last())),
                log.arrivals(),
                log.formulas());
    }
}

package dev.firn.persistence.table;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.manifest.EditRecord;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.persistence.manifest.Manifest;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.manifest.VersionHistory;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checkpoints, compacts and deletes the files of a {@link TableStore}. */
public final class TableMaintenance implements Storage {
    /** Routine compactions stay under this, and so leave the other cores to refreshes. */
    private static final long MOST_ROWS_ON_ONE_THREAD = 4_000_000;

    private final TableFolders folders;
    private final VersionHistory history;
    private final Executor executor;
    private final Tuning tuning;

    public TableMaintenance(TableStore store, Executor executor) {
        folders = store.folders();
        history = new VersionHistory(folders);
        this.executor = executor;
        tuning = store.tuning();
    }

    @Override
    public Checkpoint checkpoint(Version version, @Nullable String rewrite) {
        Layout layout = history.layout(version);
        if (rewrite != null) {
            layout = folders.read(version.table(), rewrite, CompactionRecord.class)
                    .applyTo(layout);
        }
        try (WriteAttempt attempt = folders.begin(version.table())) {
            layout = unloaded(layout, attempt);
            String name = attempt.describe(
                    "manifest", new Manifest(layout, version.checkpoint(), version.tail(), attempt.startedAt()));
            attempt.finish();
            if (rewrite != null) {
                folders.delete(version.table(), rewrite);
            }
            return new Checkpoint(
                    name,
                    version.sequence(),
                    version.number(),
                    Lists.sum(layout.parts().keySet(), layout::bytes));
        }
    }

    private Layout unloaded(Layout layout, WriteAttempt attempt) {
        List<List<LiveFile>> runs = CompactionPolicy.carriedRuns(layout.files(Layout.VISIBLE));
        if (runs.isEmpty()) {
            return layout;
        }
        return executor.run(Executor.Size.SMALL, new Cancellation(), Width.WIDE, workspace -> {
            Compaction compaction = new Compaction(workspace, attempt, tuning);
            return new CompactionRecord(Lists.map(runs, run -> compaction.merge(Layout.VISIBLE, run))).applyTo(layout);
        });
    }

    @Override
    public Optional<String> compact(Version version) {
        Layout layout = history.layout(version);
        List<Function<Compaction, CompactionRecord.Swap>> jobs = new ArrayList<>();
        List<LiveFile> merged = new ArrayList<>();
        layout.parts().forEach((part, all) -> {
            // Carried rows are left to checkpoints, one of which may be writing them now.
            List<LiveFile> files = Lists.filter(all, live -> live.file().inStore());
            List<List<LiveFile>> merges = CompactionPolicy.merges(files);
            merges.forEach(merged::addAll);
            merges.forEach(sources -> jobs.add(compaction -> compaction.merge(part, sources)));
            files.stream()
                    .filter(live -> CompactionPolicy.hasScatteredDeletes(live)
                            && merges.stream().noneMatch(sources -> sources.contains(live)))
                    .forEach(live -> jobs.add(compaction -> compaction.gatherDeletes(part, live)));
        });
        if (jobs.isEmpty()) {
            return Optional.empty();
        }
        Executor.Size size =
                Lists.sum(merged, LiveFile::rows) > MOST_ROWS_ON_ONE_THREAD ? Executor.Size.LARGE : Executor.Size.SMALL;
        return executor.run(size, new Cancellation(), Width.WIDE, workspace -> {
            try (WriteAttempt attempt = folders.begin(version.table())) {
                Compaction compaction = new Compaction(workspace, attempt, tuning);
                String name = attempt.describe(
                        "rewrite", new CompactionRecord(Lists.map(jobs, job -> job.apply(compaction))));
                attempt.finish();
                return Optional.of(name);
            }
        });
    }

    @Override
    public Optional<Checkpoint> horizon(Version version, long keepVersion, long keepStamp) {
        return chain(version.table(), version.checkpoint()).entrySet().stream()
                .filter(link -> link.getKey().version() <= keepVersion
                        && link.getValue().createdAt() <= keepStamp)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    @Override
    public void collect(Version version, @Nullable Checkpoint horizon, long sweepBefore) {
        String table = version.table();
        Set<String> needed = new HashSet<>(namesIn(table, version.tail()));
        Set<String> expired = new HashSet<>();
        Deque<String> expiredManifests = new ArrayDeque<>();
        boolean past = false;
        for (var link : chain(table, version.checkpoint()).entrySet()) {
            link.getValue().layout().names().forEach((past ? expired : needed)::add);
            if (past) {
                expiredManifests.push(link.getKey().manifest());
            } else {
                needed.add(link.getKey().manifest());
            }
            past |= link.getKey().equals(horizon);
            (past ? expired : needed).addAll(namesIn(table, link.getValue().commits()));
        }
        if (version.checkpoint() != null) {
            // Without its manifest, every file of the table would look abandoned.
            history.manifest(version, version.checkpoint());
        }
        // Descriptions go after the files that they list, so that an interrupted run can find the rest.
        folders.list(table).stream()
                .filter(name -> !needed.contains(SearchIndexes.dataFileOf(name)))
                .filter(name -> expired.contains(SearchIndexes.dataFileOf(name))
                        || WriteAttempt.startOf(name).orElse(Long.MAX_VALUE) < sweepBefore)
                .sorted(Comparator.comparing((String name) -> !name.endsWith(".parquet"))
                        .thenComparing(name -> name))
                .forEach(name -> folders.delete(table, name));
        expiredManifests.forEach(name -> folders.delete(table, name));
    }

    @Override
    public List<Commit> commitsAfter(long number, Version version) {
        return history.commitsAfter(number, version);
    }

    @Override
    public void drop(String table) {
        folders.drop(table);
    }

    /** The manifests that still exist, newest first. */
    private Map<Checkpoint, Manifest> chain(String table, @Nullable Checkpoint newest) {
        Map<Checkpoint, Manifest> chain = new LinkedHashMap<>();
        Checkpoint link = newest;
        while (link != null) {
            Manifest manifest =
                    folders.find(table, link.manifest(), Manifest.class).orElse(null);
            if (manifest == null) {
                break;
            }
            chain.put(link, manifest);
            link = manifest.previous();
        }
        return chain;
    }

    private Set<String> namesIn(String table, List<Commit> commits) {
        Set<String> names = new HashSet<>();
        for (Commit commit : commits) {
            for (Edit edit : Lists.filter(commit.edits(), edit -> edit.carried() == null)) {
                names.add(edit.name());
                folders.find(table, edit.name(), EditRecord.class).ifPresent(record -> names.addAll(record.names()));
            }
        }
        return names;
    }
}

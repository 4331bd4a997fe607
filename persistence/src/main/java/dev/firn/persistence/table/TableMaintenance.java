package dev.firn.persistence.table;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.index.IndexStatus;
import dev.firn.persistence.index.KeyIndexes;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Manifest;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.RowCounts;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checkpoints, compacts and deletes the files of a {@link TableStore}. */
public record TableMaintenance(TableStore store, Executor executor) implements Storage {
    /** Routine compactions stay under this, and so leave the other cores to refreshes. */
    private static final long MOST_ROWS_ON_ONE_THREAD = 4_000_000;

    @Override
    public Checkpoint checkpoint(Version version, @Nullable Rewrite rewrite, Expiry expiry) {
        try (WriteAttempt attempt = store.folders().begin(version.table())) {
            Checkpoint made = new Checkpointer(store, executor, version, attempt).write(rewrite, expiry);
            store.images().forget(version);
            return made;
        }
    }

    @Override
    public Optional<Rewrite> compact(Version version) {
        Layout layout = store.images().atCheckpoint(version).layout();
        List<List<Slice>> merges = new ArrayList<>(Lists.flatMap(layout.parts().values(), CompactionPolicy::merges));
        merges.addAll(CompactionPolicy.historyMerges(layout.history()));
        merges.addAll(CompactionPolicy.historyMerges(layout.restated()));
        List<Slice> merged = Lists.flatMap(merges, sources -> sources);
        List<Slice> spilled = Stream.concat(
                        layout.parts().values().stream().flatMap(List::stream), layout.past().stream())
                .filter(file -> CompactionPolicy.hasLargeBitmap(file) && !merged.contains(file))
                .toList();
        if (merged.isEmpty() && spilled.isEmpty()) {
            return Optional.empty();
        }
        return executor.run(sizeFor(merged), new Cancellation(), Width.WIDE, workspace -> {
            try (WriteAttempt attempt = store.folders().begin(version.table())) {
                List<Rewrite.Swap> swaps = Lists.concat(
                        unlessDamaged(merges, new Compaction(workspace, store, attempt)::merge),
                        unlessDamaged(spilled, file -> withBitmapFile(attempt, file)));
                attempt.finish();
                return swaps.isEmpty() ? Optional.empty() : Optional.of(new Rewrite(attempt.startedAt(), swaps));
            }
        });
    }

    /** A damaged file has been reported, and must not keep the table's other files from being merged. */
    private static <T> List<Rewrite.Swap> unlessDamaged(List<T> sources, Function<T, Rewrite.Swap> rewrite) {
        List<Rewrite.Swap> swaps = new ArrayList<>();
        for (T source : sources) {
            try {
                swaps.add(rewrite.apply(source));
            } catch (SqlException e) {
                if (e.code() != ErrorCode.DAMAGED) {
                    throw e;
                }
            }
        }
        return swaps;
    }

    /** Writes the rows of some slices, which are all live or all history, as one durable file. */
    public Slice merge(String table, List<Slice> slices) {
        return executor.run(sizeFor(slices), new Cancellation(), Width.WIDE, workspace -> {
            try (WriteAttempt attempt = store.folders().begin(table)) {
                Slice merged =
                        new Compaction(workspace, store, attempt).merge(slices).result();
                attempt.finish();
                return merged;
            }
        });
    }

    private static Executor.Size sizeFor(List<Slice> merged) {
        return Lists.sum(merged, Slice::rows) > MOST_ROWS_ON_ONE_THREAD ? Executor.Size.LARGE : Executor.Size.SMALL;
    }

    private Rewrite.Swap withBitmapFile(WriteAttempt attempt, Slice file) {
        String name = attempt.describe("removed", store.folders().removed(attempt.table(), file));
        return new Rewrite.Swap(List.of(file), file.withRemovedIn(name));
    }

    @Override
    public long versionAt(Version version, long stamp) {
        return store.image(version).at(stamp).orElse(1);
    }

    @Override
    public void collect(Version version, long after, long upTo) {
        long sequence = 0;
        for (Manifest.Garbage garbage :
                store.images().atCheckpoint(version).manifest().garbage()) {
            if (garbage.checkpoint() > after && garbage.checkpoint() <= upTo) {
                for (String name : garbage.files()) {
                    store.decoded().forget(version.table(), name);
                    store.folders().delete(version.table(), name);
                }
                sequence = garbage.sequence();
            }
        }
        store.images().commits().trim(version.table(), sequence);
    }

    @Override
    public void sweep(Version version, long before, long collected) {
        Set<String> needed = new HashSet<>(store.images().files(version));
        store.image(version).manifest().garbage().stream()
                .filter(garbage -> garbage.checkpoint() > collected)
                .forEach(garbage -> needed.addAll(garbage.files()));
        store.folders().list(version.table()).stream()
                .filter(name -> !needed.contains(name))
                .filter(name -> WriteAttempt.startOf(name).orElse(Long.MAX_VALUE) < before)
                .forEach(name -> store.folders().delete(version.table(), name));
    }

    @Override
    public Optional<Damage> inspect(Version version) {
        return store.audit().firstDamage(version);
    }

    @Override
    public Version restart(Version lost, long stamp) {
        return store.restart(lost, stamp);
    }

    @Override
    public RowCounts changedAfter(long number, Version version) {
        return store.image(version).counts(number, version.number());
    }

    @Override
    public void drop(String table) {
        store.indexes().ifPresent(indexes -> indexes.drop(table));
        store.folders().drop(table);
        store.images().commits().trim(table, Long.MAX_VALUE);
    }

    @Override
    public void committed(String table, Commit commit) {
        store.images().offer(table, commit);
    }

    @Override
    public List<IndexStatus> indexes() {
        return store.indexes().map(KeyIndexes::status).orElse(List.of());
    }

    @Override
    public Reads reads() {
        return new Reads(
                store.folders().bytesRead(), store.folders().bytesMerged().sum());
    }
}

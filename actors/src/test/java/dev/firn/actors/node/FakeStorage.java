package dev.firn.actors.node;

import dev.firn.persistence.index.IndexStatus;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.RowCounts;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.catalog.CatalogObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Upkeep without files, which notes what it was asked to do. It leaves every commit in the journal. */
public final class FakeStorage implements Storage {
    public record Swept(String table, long before) {}

    public final List<String> dropped = new CopyOnWriteArrayList<>();
    public final List<Swept> sweeps = new CopyOnWriteArrayList<>();
    public final List<Rewrite> installedRewrites = new CopyOnWriteArrayList<>();
    public final AtomicReference<Rewrite> nextRewrite = new AtomicReference<>();

    /** By table, the last checkpoint whose garbage has been deleted. */
    public final Map<String, Long> collected = new ConcurrentHashMap<>();

    public volatile CompletableFuture<?> checkpointGate = CompletableFuture.completedFuture(null);

    private final Supplier<Journal> journal;

    public FakeStorage(Supplier<Journal> journal) {
        this.journal = journal;
    }

    private Stream<Commit> commits(Version version) {
        return journal.get().commits(version.table(), 0, version.sequence()).stream()
                .map(stored -> Commit.decode(stored.payload()));
    }

    /** The name of the edit that made the version, which is not the first. */
    String editOf(Version version) {
        return commits(version)
                .filter(commit -> commit.version() == version.number())
                .findFirst()
                .orElseThrow()
                .edits()
                .get(0)
                .name();
    }

    @Override
    public Checkpoint checkpoint(Version version, @Nullable Rewrite rewrite, Expiry expiry) {
        checkpointGate.join();
        if (rewrite != null) {
            installedRewrites.add(rewrite);
        }
        return new Checkpoint(
                version.pin().checkpoint() + 1,
                CatalogObject.newId(),
                version.sequence(),
                version.totals(),
                0,
                Long.MAX_VALUE);
    }

    @Override
    public Optional<Rewrite> compact(Version version) {
        return Optional.ofNullable(nextRewrite.getAndSet(null));
    }

    @Override
    public long versionAt(Version version, long stamp) {
        return commits(version)
                .filter(commit -> commit.stamp() <= stamp)
                .mapToLong(Commit::version)
                .max()
                .orElse(1);
    }

    @Override
    public void collect(Version version, long after, long upTo) {
        collected.put(version.table(), upTo);
    }

    @Override
    public void sweep(Version version, long before, long collected) {
        sweeps.add(new Swept(version.table(), before));
    }

    @Override
    public Optional<Damage> inspect(Version version) {
        return Optional.empty();
    }

    @Override
    public Version restart(Version lost, long stamp) {
        throw new UnsupportedOperationException("A table without files cannot be damaged.");
    }

    @Override
    public RowCounts changedAfter(long number, Version version) {
        EditTotals totals = commits(version)
                .filter(commit -> commit.version() > number && commit.version() <= version.number())
                .map(Commit::totals)
                .reduce(EditTotals.NONE, EditTotals::plus);
        return new RowCounts(totals.inserted(), totals.deleted());
    }

    @Override
    public void drop(String table) {
        dropped.add(table);
    }

    @Override
    public void committed(String table, Commit commit) {}

    @Override
    public List<IndexStatus> indexes() {
        return List.of();
    }

    @Override
    public Reads reads() {
        return new Reads(0, 0);
    }
}

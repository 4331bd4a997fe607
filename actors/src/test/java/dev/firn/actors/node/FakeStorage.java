package dev.firn.actors.node;

import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Lists;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Upkeep without files, which notes what it was asked to do. */
public final class FakeStorage implements Storage {
    public record Collected(String table, @Nullable Checkpoint horizon, long sweepBefore) {}

    public final List<String> dropped = new java.util.concurrent.CopyOnWriteArrayList<>();
    public final List<Collected> collections = new java.util.concurrent.CopyOnWriteArrayList<>();
    public final List<String> installedRewrites = new java.util.concurrent.CopyOnWriteArrayList<>();
    public final AtomicReference<String> nextRewrite = new AtomicReference<>();
    public final AtomicInteger horizonsFound = new AtomicInteger();
    public volatile CompletableFuture<?> checkpointGate = CompletableFuture.completedFuture(null);

    private final Map<String, Deque<Checkpoint>> chains = new ConcurrentHashMap<>();
    private final Map<String, Queue<Commit>> foldedCommits = new ConcurrentHashMap<>();

    /** The name of the edit that made the version, which is not the first. */
    String editOf(Version version) {
        return Stream.concat(version.tail().stream(), folded(version.table()).stream())
                .filter(commit -> commit.version() == version.number())
                .findFirst()
                .orElseThrow()
                .edits()
                .get(0)
                .name();
    }

    @Override
    public Checkpoint checkpoint(Version version, @Nullable String rewrite) {
        checkpointGate.join();
        folded(version.table()).addAll(version.tail());
        if (rewrite != null) {
            installedRewrites.add(rewrite);
        }
        Checkpoint made = new Checkpoint(CatalogObject.newId(), version.sequence(), version.number(), 0);
        chain(version.table()).addFirst(made);
        return made;
    }

    @Override
    public Optional<String> compact(Version version) {
        return Optional.ofNullable(nextRewrite.getAndSet(null));
    }

    @Override
    public Optional<Checkpoint> horizon(Version version, long keepVersion, long keepStamp) {
        horizonsFound.incrementAndGet();
        return chain(version.table()).stream()
                .filter(checkpoint -> checkpoint.version() <= keepVersion)
                .findFirst();
    }

    @Override
    public void collect(Version version, @Nullable Checkpoint horizon, long sweepBefore) {
        collections.add(new Collected(version.table(), horizon, sweepBefore));
    }

    @Override
    public List<Commit> commitsAfter(long number, Version version) {
        return Lists.filter(
                version.tail(), commit -> commit.version() > number && commit.version() <= version.number());
    }

    @Override
    public void drop(String table) {
        dropped.add(table);
    }

    private Queue<Commit> folded(String table) {
        return foldedCommits.computeIfAbsent(table, key -> new ConcurrentLinkedQueue<>());
    }

    private Deque<Checkpoint> chain(String table) {
        return chains.computeIfAbsent(table, key -> new ConcurrentLinkedDeque<>());
    }
}

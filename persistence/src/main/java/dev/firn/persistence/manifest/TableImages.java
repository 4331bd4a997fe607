package dev.firn.persistence.manifest;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.firn.persistence.journal.StoredCommit;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the images of tables from their manifests and the journal, and keeps the latest so that each commit is read once. */
public final class TableImages {
    private static final long CACHED_BYTES = Runtime.getRuntime().maxMemory() / 16;

    /** Readers that began a moment ago want the images just before the latest. */
    private static final int KEPT = 4;

    /** About what a slice takes on the heap, beside any rows. */
    private static final int SLICE_BYTES = 1024;

    private record Base(String table, @Nullable String manifest) {}

    /** The images over one manifest, by the sequence number of their last commit. */
    private record Recent(NavigableMap<Long, TableImage> images, long bytes) {}

    private record Place(String table, long sequence) {}

    private final TableFolders folders;
    private final CommitLog commits;
    private final Cache<Base, Recent> cache = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHED_BYTES)
            .<Base, Recent>weigher((base, recent) -> Ints.saturatedCast(recent.bytes()))
            .expireAfterAccess(Duration.ofMinutes(2))
            .build();

    /** The commits that this node has just made. They last until the next tick of a table with a lag of under a minute. */
    private final Cache<Place, Commit> offered = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHED_BYTES / 8)
            .<Place, Commit>weigher(
                    (place, commit) -> Ints.saturatedCast(commit.totals().inlineBytes() + SLICE_BYTES))
            .expireAfterWrite(Duration.ofSeconds(30))
            .build();

    public TableImages(TableFolders folders, CommitLog commits) {
        this.folders = folders;
        this.commits = commits;
    }

    public void dropExpired() {
        cache.cleanUp();
        offered.cleanUp();
    }

    public CommitLog commits() {
        return commits;
    }

    /** The journal must have the commit. */
    public void offer(String table, Commit commit) {
        offered.put(new Place(table, commit.sequence()), commit);
    }

    public TableImage of(Version version) {
        return stored(version, version.sequence() - version.unstored().size()).plus(version.unstored());
    }

    /** As the version's checkpoint left the table. */
    public TableImage atCheckpoint(Version version) {
        Checkpoint checkpoint = version.checkpoint();
        Manifest manifest = checkpoint == null
                ? Manifest.EMPTY
                : folders.read(version.table(), checkpoint.manifest(), Manifest.class);
        return new TableImage(folders, version.table(), manifest, List.of());
    }

    /** The names of all the files that a table's state needs. */
    public Set<String> files(Version version) {
        Set<String> names = new TreeSet<>(of(version).tailFiles());
        atCheckpoint(version).manifest().files().forEach(names::add);
        Stream.ofNullable(version.checkpoint()).map(Checkpoint::manifest).forEach(names::add);
        return names;
    }

    /** Frees the images over a version's checkpoint, once a newer one has replaced it. */
    public void forget(Version version) {
        cache.invalidate(base(version));
    }

    private static Base base(Version version) {
        Checkpoint checkpoint = version.checkpoint();
        return new Base(version.table(), checkpoint == null ? null : checkpoint.manifest());
    }

    private TableImage stored(Version version, long sequence) {
        Recent recent = cache.getIfPresent(base(version));
        Map.Entry<Long, TableImage> known =
                recent == null ? null : recent.images().floorEntry(sequence);
        if (known != null && known.getKey() == sequence) {
            return known.getValue();
        }
        Checkpoint checkpoint = version.checkpoint();
        long after = known != null ? known.getKey() : checkpoint == null ? 0 : checkpoint.sequence();
        TableImage image =
                (known != null ? known.getValue() : atCheckpoint(version)).plus(read(version.table(), after, sequence));
        Layout layout = image.layout();
        long slices = Lists.sum(layout.parts().values(), List::size)
                + layout.history().size()
                + 1;
        Recent added = new Recent(
                new TreeMap<>(Map.of(sequence, image)), version.tail().inlineBytes() + slices * SLICE_BYTES);
        cache.asMap().merge(base(version), added, TableImages::joined);
        return image;
    }

    private static Recent joined(Recent older, Recent newer) {
        NavigableMap<Long, TableImage> images = new TreeMap<>(older.images());
        images.putAll(newer.images());
        if (images.size() > KEPT) {
            images.pollFirstEntry();
        }
        return new Recent(images, Math.max(older.bytes(), newer.bytes()));
    }

    private List<Commit> read(String table, long after, long upTo) {
        Deque<Commit> newest = new ArrayDeque<>();
        for (long sequence = upTo; sequence > after && newest.size() == upTo - sequence; sequence--) {
            Optional.ofNullable(offered.getIfPresent(new Place(table, sequence)))
                    .ifPresent(newest::addFirst);
        }
        long stored = upTo - newest.size();
        List<StoredCommit> found = after == stored ? List.of() : readSound(table, after, stored);
        if (found.size() != stored - after) {
            String fault = "its commits from number " + (after + 1) + " on are not whole in the journal";
            throw folders.store().report(Damage.ofTable(table, fault));
        }
        return Lists.concat(Lists.map(found, commit -> Commit.decode(commit.payload())), newest);
    }

    /** None if any is damaged. */
    private List<StoredCommit> readSound(String table, long after, long upTo) {
        try {
            return commits.read(table, after, upTo);
        } catch (SqlException e) {
            if (e.code() != ErrorCode.DAMAGED) {
                throw e;
            }
            return List.of();
        }
    }
}

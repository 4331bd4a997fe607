package dev.firn.persistence.load.memory;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.io.Closer;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The segments of one memory. Each has at least twice the entries of the next, so their number, and how often an entry
 * is rewritten, grow with the logarithm of the entries.
 *
 * @param newestFirst the segments
 */
record LoadSegments(Store store, Path folder, List<LoadSegment> newestFirst) {
    /** A file's name starts with the revision of the memory for which it was written. */
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-.*\\.loads");

    List<Path> files() {
        return Lists.map(newestFirst, segment -> folder.resolve(segment.name()));
    }

    /** The latest entry of each key that has one. */
    Map<LoadEntry.Key, LoadEntry> find(Collection<LoadEntry.Key> keys) {
        List<LoadEntry.Key> sorted = keys.stream()
                .sorted(Comparator.comparingLong(LoadEntry.Key::high))
                .toList();
        Map<LoadEntry.Key, LoadEntry> found = new HashMap<>();
        for (LoadSegment segment : newestFirst) {
            List<LoadEntry.Key> wanted = Lists.filter(sorted, key -> !found.containsKey(key));
            if (!wanted.isEmpty()) {
                try (LoadSegmentFile file = new LoadSegmentFile(store, folder, segment)) {
                    wanted.forEach(key -> file.find(key).ifPresent(entry -> found.put(key, entry)));
                } catch (IOException e) {
                    throw FileErrors.cannot("read", folder.resolve(segment.name()), e);
                }
            }
        }
        return found;
    }

    /** Writes one file, with the new entries and those of the small segments, and gives all segments from then on. */
    List<LoadSegment> plus(Collection<LoadEntry> added, long revision, long now) {
        Iterator<LoadEntry> merged = added.stream().sorted(LoadEntry.ORDER).iterator();
        long entries = added.size();
        int taken = 0;
        try (Closer open = Closer.create()) {
            for (; taken < newestFirst.size() && newestFirst.get(taken).entries() < 2 * entries; taken++) {
                LoadSegment older = newestFirst.get(taken);
                LoadSegmentFile file = open.register(new LoadSegmentFile(store, folder, older));
                merged = merge(merged, Iterators.filter(file.entries(), entry -> entry.expires() >= now));
                entries += older.entries();
            }
            String name = revision + "-" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits()) + ".loads";
            return Lists.concat(
                    List.of(LoadSegmentFile.write(store, folder, name, merged)),
                    newestFirst.subList(taken, newestFirst.size()));
        } catch (IOException e) {
            throw FileErrors.cannot("write to", folder, e);
        }
    }

    /** Where one transaction has loaded a file twice, only the later entry is kept. */
    private static Iterator<LoadEntry> merge(Iterator<LoadEntry> newerEntries, Iterator<LoadEntry> olderEntries) {
        PeekingIterator<LoadEntry> newer = Iterators.peekingIterator(newerEntries);
        PeekingIterator<LoadEntry> older = Iterators.peekingIterator(olderEntries);
        return new AbstractIterator<>() {
            @Override
            protected @Nullable LoadEntry computeNext() {
                if (!newer.hasNext() || !older.hasNext()) {
                    return newer.hasNext() ? newer.next() : older.hasNext() ? older.next() : endOfData();
                }
                int order = LoadEntry.ORDER.compare(newer.peek(), older.peek());
                if (order == 0) {
                    older.next();
                }
                return order <= 0 ? newer.next() : older.next();
            }
        };
    }

    boolean isDamaged() {
        try {
            Io.get(() -> store.borrow(files()), e -> FileErrors.cannot("read", folder, e))
                    .run();
            return false;
        } catch (SqlException e) {
            if (e.code() != ErrorCode.DAMAGED) {
                throw e;
            }
            return true;
        }
    }

    /** Shares the files that another folder lacks with it. It stops at one that is gone, and names that. */
    Optional<Path> shareWith(Path other) {
        try {
            FolderStore.createSynced(other);
            List<String> there = store.list(other);
            for (LoadSegment segment : Lists.filter(newestFirst, each -> !there.contains(each.name()))) {
                try {
                    store.share(folder.resolve(segment.name()), other.resolve(segment.name()));
                } catch (NoSuchFileException e) {
                    return Optional.of(folder.resolve(segment.name()));
                }
            }
            store.keep(other);
            return Optional.empty();
        } catch (IOException e) {
            throw FileErrors.cannot("write to", other, e);
        }
    }

    /** Deletes the other files of earlier revisions: those merged or expired, and those that never committed. */
    void deleteOthersBefore(long revision) {
        Set<String> live = Set.copyOf(Lists.map(newestFirst, LoadSegment::name));
        try {
            for (String name : store.list(folder)) {
                Matcher written = NAME.matcher(name);
                if (!live.contains(name) && written.matches() && Long.parseLong(written.group(1)) < revision) {
                    store.delete(folder.resolve(name));
                }
            }
        } catch (IOException e) {
            throw FileErrors.cannot("delete from", folder, e);
        }
    }
}

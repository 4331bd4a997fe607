package dev.firn.persistence.load.copy;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.collect.Maps;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that a table has loaded in the last 64 days. Each state is an immutable file, which takes effect when the
 * commit that adds the rows names it.
 */
public record LoadMemory(Store store, Path folder, String name, Stored stored, Instant now) {
    /** In place of the stamp of a state's own commit, which is not known when the state is written. */
    public static final long UNCOMMITTED = 0;

    private static final int FORMAT = 2;
    private static final String FOLDER = "loaded";
    private static final long NEVER = Long.MAX_VALUE;
    private static final Duration SPAN = Duration.ofDays(64);
    private static final Duration ABANDONED_AFTER = Duration.ofDays(7);
    /** A file is named for the moment when it was written. */
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-.*\\.json");

    /** Whether a staged file has been loaded before. */
    public enum Standing {
        NEW,
        LOADED,
        /** So old that its load would have been forgotten by now. */
        UNCERTAIN
    }

    /**
     * Instants are epoch microseconds. The modification time decides nothing, since a changed file can keep it.
     *
     * @param since the stamp of the commit that first loaded this content
     */
    record Entry(long size, long modified, long checksum, long loadedAt, long since) {
        Entry since(long stamp) {
            return new Entry(size, modified, checksum, loadedAt, stamp);
        }
    }

    /** What a TRUNCATE made the table forget, for a clone of an earlier version. */
    record Truncated(long firstLoad, Map<String, Entry> files, long until, long keptUntil) {}

    record Stored(
            int format,
            String previous,
            long firstLoad,
            Map<String, Entry> files,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Truncated> truncated) {
        /** With the stamp of the commit that named it. Format 1 has none, and the start of each load stands in. */
        Stored committedAt(long stamp) {
            return new Stored(
                    FORMAT,
                    previous,
                    firstLoad,
                    stamped(files, stamp),
                    Lists.map(
                            truncated,
                            old -> new Truncated(
                                    old.firstLoad(),
                                    stamped(old.files(), stamp),
                                    old.until() == UNCOMMITTED ? stamp : old.until(),
                                    old.keptUntil())));
        }

        private Map<String, Entry> stamped(Map<String, Entry> entries, long stamp) {
            return new TreeMap<>(Maps.transformValues(
                    entries,
                    entry -> entry.since() != UNCOMMITTED
                            ? entry
                            : entry.since(format == 1 ? entry.loadedAt() : stamp)));
        }
    }

    /**
     * Reads a state by name; the empty name means that nothing was loaded. Empty if the state's file is gone.
     *
     * @param stamp of the commit that named it, or {@link #UNCOMMITTED}
     */
    public static Optional<LoadMemory> read(Store store, Path tableFolder, String name, long stamp, Instant now) {
        Path folder = tableFolder.resolve(FOLDER);
        if (name.isEmpty()) {
            return Optional.of(
                    new LoadMemory(store, folder, name, new Stored(FORMAT, "", NEVER, Map.of(), List.of()), now));
        }
        Path path = folder.resolve(name);
        return Io.get(
                () -> VersionedJson.read(store, path, FORMAT, Stored.class)
                        .map(stored -> new LoadMemory(store, folder, name, stored.committedAt(stamp), now)),
                e -> FileErrors.cannot("read", path, e));
    }

    public Standing standing(StagedFile file) {
        Entry entry = stored.files().get(file.identity());
        long forgotten = Micros.of(now.minus(SPAN));
        if (entry != null && entry.loadedAt() >= forgotten) {
            return entry.size() == file.size() && file.hasChecksum(entry.checksum()) ? Standing.LOADED : Standing.NEW;
        }
        return stored.firstLoad() < forgotten && Micros.of(file.modified()) < forgotten
                ? Standing.UNCERTAIN
                : Standing.NEW;
    }

    /** Writes the state in which these files, with their checksums, are loaded too, and gives its name. */
    public String plus(Map<StagedFile, Long> loaded) {
        Map<String, Entry> files = new TreeMap<>(stored.files());
        files.values().removeIf(entry -> entry.loadedAt() < Micros.of(now.minus(SPAN)));
        loaded.forEach((file, checksum) -> files.merge(
                file.identity(),
                new Entry(file.size(), Micros.of(file.modified()), checksum, Micros.of(now), UNCOMMITTED),
                (before, again) -> before.checksum() == again.checksum() ? again.since(before.since()) : again));
        return write(folder, new Stored(FORMAT, name, Math.min(stored.firstLoad(), Micros.of(now)), files, retained()));
    }

    /** Writes the state after a TRUNCATE, unless it is this one, and gives its name. */
    public String cleared(Duration retention) {
        if (stored.firstLoad() == NEVER) {
            return name;
        }
        // The commit may come up to a day from now.
        long keptUntil = Micros.of(now.plus(retention).plus(Duration.ofDays(1)));
        Truncated forgotten = new Truncated(stored.firstLoad(), stored.files(), UNCOMMITTED, keptUntil);
        return write(folder, new Stored(FORMAT, name, NEVER, Map.of(), Lists.plus(retained(), forgotten)));
    }

    private List<Truncated> retained() {
        return Lists.filter(stored.truncated(), old -> old.keptUntil() > Micros.of(now));
    }

    /** Writes the state as it was at an instant into a clone's folder, and gives its name there. */
    public String copyTo(Path tableFolder, long instant) {
        Truncated then = Lists.find(stored.truncated(), old -> old.until() > instant)
                .orElse(new Truncated(stored.firstLoad(), stored.files(), NEVER, NEVER));
        Map<String, Entry> files = Maps.filterValues(then.files(), entry -> entry.since() <= instant);
        return then.firstLoad() > instant
                ? ""
                : write(tableFolder.resolve(FOLDER), new Stored(FORMAT, "", then.firstLoad(), files, List.of()));
    }

    private String write(Path into, Stored next) {
        String written = Instant.now().toEpochMilli() + "-" + UUID.randomUUID() + ".json";
        Io.run(
                () -> VersionedJson.write(store, into.resolve(written), next),
                e -> FileErrors.cannot("write to", into, e));
        return written;
    }

    /** Deletes the state that this one replaced, and long abandoned ones. Call it only on a committed state. */
    public void tidy() {
        long abandoned = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        try {
            for (String other : store.list(folder)) {
                Matcher written = NAME.matcher(other);
                if (!other.equals(name)
                        && written.matches()
                        && (other.equals(stored.previous()) || Long.parseLong(written.group(1)) < abandoned)) {
                    store.delete(folder.resolve(other));
                }
            }
        } catch (IOException e) {
            throw FileErrors.cannot("delete from", folder, e);
        }
    }
}

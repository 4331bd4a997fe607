package dev.firn.persistence.load.memory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files that a table has loaded in the last 64 days. They are listed in immutable segments, which an offset of the
 * table names. So a load is remembered by the commit that adds its rows.
 */
public final class LoadMemory {
    /** In place of the stamp of a commit that has yet to happen. */
    public static final long UNCOMMITTED = Long.MAX_VALUE;

    public static final Duration SPAN = Duration.ofDays(64);

    private static final int FORMAT = 3;
    private static final String FOLDER = "loaded";
    private static final long NEVER = Long.MAX_VALUE;
    private static final ObjectMapper CBOR = new CBORMapper();

    /** Whether a staged file has been loaded before. */
    public enum Standing {
        NEW,
        LOADED,
        /** So old that its load would have been forgotten by now. */
        UNCERTAIN
    }

    /**
     * The offset's value.
     *
     * @param revision rises with each commit
     * @param generation how many TRUNCATEs have cleared loads
     * @param firstLoad of this generation
     * @param truncatedAt the stamp of the last of those TRUNCATEs, or 0
     * @param mendedAt the stamp of the last one that found the memory damaged and dropped it, or 0
     */
    record State(
            int format,
            long revision,
            long generation,
            long firstLoad,
            long truncatedAt,
            long mendedAt,
            List<LoadSegment> segments) {}

    private final Store store;
    private final byte[] offset;
    private final Instant now;

    /** With all stamps that are known, and the revision of the next commit. */
    private final State state;

    private final LoadSegments segments;

    /** @param stamp of the commit that set the offset, or {@link #UNCOMMITTED} for a transaction's own */
    public LoadMemory(Store store, Path tableFolder, byte[] offset, long stamp, Instant now) {
        this.store = store;
        this.offset = offset;
        this.now = now;
        State stored = offset.length == 0 ? new State(FORMAT, 0, 0, NEVER, 0, 0, List.of()) : decode(offset);
        state = new State(
                FORMAT,
                stamp == UNCOMMITTED ? Math.max(1, stored.revision()) : stored.revision() + 1,
                stored.generation(),
                stored.firstLoad(),
                stored.truncatedAt() == UNCOMMITTED ? stamp : stored.truncatedAt(),
                stored.mendedAt() == UNCOMMITTED ? stamp : stored.mendedAt(),
                Lists.map(stored.segments(), segment -> segment.committedAt(stamp)));
        segments = new LoadSegments(
                store,
                tableFolder.resolve(FOLDER),
                Lists.filter(state.segments(), segment -> segment.expires() >= Micros.of(now)));
    }

    private static State decode(byte[] offset) {
        try {
            JsonNode tree = CBOR.readTree(offset);
            if (tree.path("format").asInt() > FORMAT) {
                throw new SqlException(
                        ErrorCode.STORAGE, "A later release of Firn has loaded files into this table. Use that one.");
            }
            return CBOR.treeToValue(tree, State.class);
        } catch (IOException e) {
            throw Io.failure(e, "The table's memory of its loaded files cannot be read. Restore a backup.");
        }
    }

    private byte[] encode(long generation, long firstLoad, long truncatedAt, long mendedAt, List<LoadSegment> all) {
        State next = new State(FORMAT, state.revision(), generation, firstLoad, truncatedAt, mendedAt, all);
        return Io.get(() -> CBOR.writeValueAsBytes(next), UncheckedIOException::new);
    }

    /** The value that it was read from. */
    public byte[] offset() {
        return offset;
    }

    /** The files of the store that it needs. */
    public List<Path> files() {
        return segments.files();
    }

    /** Looks up the files together. The content of one is compared only when its standing is asked for. */
    public Function<StagedFile, Standing> standings(List<StagedFile> files) {
        Map<LoadEntry.Key, LoadEntry> found = segments.find(Lists.map(files, this::key));
        return file -> standing(file, found.get(key(file)));
    }

    private LoadEntry.Key key(StagedFile file) {
        return LoadEntry.Key.ofFile(state.generation(), file.identity());
    }

    /** The modification time does not show that a file is the same, since a changed file can keep it. */
    private Standing standing(StagedFile file, @Nullable LoadEntry entry) {
        if (entry != null && entry.expires() >= Micros.of(now)) {
            return entry.size() == file.size() && file.hasChecksum(entry.content()) ? Standing.LOADED : Standing.NEW;
        }
        long forgotten = Micros.of(now.minus(SPAN));
        return state.firstLoad() < forgotten && Micros.of(file.modified()) < forgotten
                ? Standing.UNCERTAIN
                : Standing.NEW;
    }

    /** Writes that these files, with their checksums, are loaded too, and gives the offset that says so. */
    public byte[] plus(Map<StagedFile, Long> loaded) {
        long expires = Micros.of(now.plus(SPAN));
        return plus(Lists.map(
                loaded.entrySet(),
                load -> new LoadEntry(
                        key(load.getKey()), UNCOMMITTED, load.getKey().size(), load.getValue(), expires)));
    }

    public byte[] plus(Collection<LoadEntry> entries) {
        return encode(
                state.generation(),
                Math.min(state.firstLoad(), Micros.of(now)),
                state.truncatedAt(),
                state.mendedAt(),
                segments.plus(entries, state.revision(), Micros.of(now)));
    }

    /** The offset after a TRUNCATE. The entries stay, for clones of earlier versions, unless they are damaged. */
    public byte[] cleared(Duration retention) {
        if (offset.length == 0) {
            return offset;
        }
        if (segments.isDamaged()) {
            return encode(state.generation() + 1, NEVER, UNCOMMITTED, UNCOMMITTED, List.of());
        }
        if (state.firstLoad() == NEVER) {
            return encode(state.generation(), NEVER, state.truncatedAt(), state.mendedAt(), segments.newestFirst());
        }
        // The commit may come up to a day from now.
        long expires = Micros.of(now.plus(retention).plus(Duration.ofDays(1)));
        LoadEntry truncate =
                new LoadEntry(LoadEntry.Key.ofTruncate(state.generation()), UNCOMMITTED, 0, state.firstLoad(), expires);
        return encode(
                state.generation() + 1,
                NEVER,
                UNCOMMITTED,
                state.mendedAt(),
                segments.plus(List.of(truncate), state.revision(), Micros.of(now)));
    }

    /** Whether it knows what had been loaded at an instant. */
    public boolean reachesBackTo(long instant) {
        return state.mendedAt() <= instant;
    }

    /**
     * Shares the memory as it was at an instant with a clone, and gives the clone's offset.
     *
     * @param superseded whether the table has another offset by now. If so, a file may be gone, and nothing is returned
     */
    public Optional<byte[]> shareWith(Path cloneFolder, long instant, BooleanSupplier superseded) {
        if (offset.length == 0) {
            return Optional.of(offset);
        }
        try {
            return shareAsOf(cloneFolder, instant, superseded);
        } catch (SqlException e) {
            if (superseded.getAsBoolean()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Optional<byte[]> shareAsOf(Path cloneFolder, long instant, BooleanSupplier superseded) {
        // The generation of the instant is the first whose TRUNCATE came later.
        long generation = state.generation();
        long firstLoad = state.firstLoad();
        for (long low = state.truncatedAt() > instant ? 0 : generation; low < generation; ) {
            long middle = (low + generation) >>> 1;
            LoadEntry.Key key = LoadEntry.Key.ofTruncate(middle);
            LoadEntry truncate = segments.find(List.of(key)).get(key);
            if (truncate != null && truncate.stamp() > instant) {
                generation = middle;
                firstLoad = truncate.content();
            } else {
                low = middle + 1;
            }
        }
        if (firstLoad > instant) {
            return Optional.of(new byte[0]);
        }
        Optional<Path> gone = segments.shareWith(cloneFolder.resolve(FOLDER));
        if (gone.isEmpty()) {
            List<LoadSegment> shared = Lists.map(segments.newestFirst(), segment -> segment.asOf(instant));
            return Optional.of(encode(generation, firstLoad, 0, 0, shared));
        }
        if (superseded.getAsBoolean()) {
            return Optional.empty();
        }
        throw store.damaged(gone.get(), Damage.LOST);
    }

    /** Deletes the files that no later offset can name. Call it only on a committed memory. */
    public void tidy() {
        new LoadSegments(store, segments.folder(), state.segments()).deleteOthersBefore(state.revision());
    }
}

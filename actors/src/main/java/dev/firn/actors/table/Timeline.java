package dev.firn.actors.table;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetPage;
import dev.firn.planner.time.Ticks;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * A base table's hybrid logical clock, and which version it had when. No commit is stamped at or below an instant that
 * has been read.
 */
final class Timeline {
    private static final int REMEMBERED = 4096;

    private final Entity<TableState> self;
    private final NavigableMap<Long, Long> versions;
    /** The offsets after each of the latest commits that moved a producer's. They share their structure. */
    private final NavigableMap<Long, Offsets> offsets = new TreeMap<>();

    /** The latest instant that has been read or stamped. */
    private long floor;

    Timeline(Entity<TableState> self) {
        this.self = self;
        TableState state = self.state();
        floor = state.seal();
        versions = versions(state);
        rememberOffsets(state.offsets().lastStamp());
    }

    /** The one version whose stamp the state has, by that stamp. */
    static NavigableMap<Long, Long> versions(TableState state) {
        return new TreeMap<>(Map.of(state.lastStamp(), state.version().number()));
    }

    /** The lowest stamp that the next commit may have. */
    long nextStamp(long after) {
        return Math.max(self.now(), Math.max(floor, after) + 1);
    }

    /** A seal to persist. It runs a second ahead, so that most reads need no event. */
    long sealAhead() {
        return self.now() + Ticks.SECOND;
    }

    /** Notes the commit that has just been recorded. */
    void committed(long stamp) {
        floor = Math.max(floor, stamp);
        versions.put(self.state().lastStamp(), self.state().version().number());
        if (versions.size() > REMEMBERED) {
            versions.pollFirstEntry();
        }
    }

    /** Notes the offsets that have just been recorded. */
    void moved(Set<String> names, long stamp) {
        if (names.stream().anyMatch(Offset::isProducer)) {
            rememberOffsets(stamp);
        }
    }

    /** Notes the offsets that a clone has been given, unless the message is a late copy. */
    void inherited() {
        if (offsets.size() == 1) {
            rememberOffsets(offsets.firstKey());
        }
    }

    private void rememberOffsets(long stamp) {
        offsets.put(stamp, self.state().offsets());
        if (offsets.size() > REMEMBERED) {
            offsets.pollFirstEntry();
        }
    }

    /** The next offsets by name, as they stood at an instant. */
    OffsetPage offsetsAt(long instant, String after) {
        Offsets past = Objects.requireNonNullElse(offsets.floorEntry(instant), offsets.firstEntry())
                .getValue();
        return self.state().offsets().pageAfter(after, instant, past);
    }

    /** The numbers of the latest versions, by their stamps. */
    NavigableMap<Long, Long> versions() {
        return versions;
    }

    /** Promises that no later commit is stamped at or below the instant. */
    void seal(long instant) {
        floor = Math.max(floor, instant);
        if (instant > self.state().seal()) {
            self.record(new TableState.Sealed(Math.max(instant, sealAhead())));
        }
    }
}

package dev.firn.actors.table;

import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.actors.protocol.OffsetPage;
import dev.firn.actors.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.pcollections.TreePMap;

/** A base table's offsets. None is forgotten, since its source may send the same rows again. */
record Offsets(Map<String, Offset> byName) {
    static final Offsets NONE = new Offsets(Map.of());

    private static final long WEEK = Clock.micros(Duration.ofDays(7));

    /** Each state shares its structure with the one before. */
    Offsets {
        byName = sorted(byName);
    }

    private static TreePMap<String, Offset> sorted(Map<String, Offset> offsets) {
        return offsets instanceof TreePMap<String, Offset> sorted ? sorted : TreePMap.from(offsets);
    }

    /** The new values by name, as an event has them. */
    static Map<String, byte[]> valuesAfter(List<OffsetMove> moves) {
        Map<String, byte[]> values = new LinkedHashMap<>();
        moves.forEach(move -> values.put(move.name(), move.value()));
        return values;
    }

    Offset of(String name) {
        return byName.getOrDefault(name, Offset.NONE);
    }

    /** A move that expects another value than its offset has. */
    Optional<OffsetMove> overtaken(List<OffsetMove> moves) {
        return moves.stream()
                .filter(move -> move.expected() != null
                        && !Arrays.equals(move.expected(), of(move.name()).value()))
                .findFirst();
    }

    boolean hasRoomFor(List<OffsetMove> moves, long now) {
        long added = moves.stream()
                .filter(move -> Offset.isProducer(move.name()) && !byName.containsKey(move.name()))
                .count();
        return added == 0 || added + producersSince(now - WEEK) <= Offset.MAX_PRODUCERS;
    }

    private long producersSince(long instant) {
        return byName.entrySet().stream()
                .filter(entry ->
                        Offset.isProducer(entry.getKey()) && entry.getValue().stamp() >= instant)
                .count();
    }

    Offsets plus(Map<String, byte[]> values, long stamp) {
        TreePMap<String, Offset> next = sorted(byName);
        for (Map.Entry<String, byte[]> value : values.entrySet()) {
            next = next.plus(value.getKey(), new Offset(value.getValue(), stamp));
        }
        return new Offsets(next);
    }

    /** With those of a clone's source, where it has none of its own. */
    Offsets inheriting(Map<String, Offset> source) {
        return new Offsets(sorted(source).plusAll(byName));
    }

    long lastStamp() {
        return byName.values().stream().mapToLong(Offset::stamp).max().orElse(0);
    }

    /**
     * The next offsets by name, as they stood at an instant.
     *
     * @param past has the producers of that instant, or of the earliest one that is remembered
     */
    OffsetPage pageAfter(String after, long instant, Offsets past) {
        return OffsetPage.take(sorted(byName).tailMap(after, false).keySet().stream()
                .map(name -> Map.entry(
                        name, (Offset.isProducer(name) ? past : this).of(name).asOf(instant)))
                .filter(entry -> !entry.getValue().isEmpty())
                .iterator());
    }
}

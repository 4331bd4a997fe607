package dev.firn.persistence.manifest;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** An immutable set of row positions: a Roaring bitmap of the low 32 bits for each value of the high ones. */
public final class Positions {
    public static final Positions NONE = new Positions(new TreeMap<>());

    private static final long LOW = 0xFFFFFFFFL;

    private final NavigableMap<Long, RoaringBitmap> bitmaps;

    /** Takes one run of consecutive positions. */
    @FunctionalInterface
    public interface RunConsumer {
        void accept(long first, long last);
    }

    /** Gathers positions in any order, for one set. */
    public static final class Builder {
        private final NavigableMap<Long, RoaringBitmap> bitmaps = new TreeMap<>();

        public void add(long position) {
            bitmap(position >>> 32).add((int) position);
        }

        public void add(long first, long last) {
            for (long high = first >>> 32; high <= last >>> 32; high++) {
                bitmap(high).add(low(first, high), low(last + 1, high));
            }
        }

        public void add(Positions more) {
            more.bitmaps.forEach((high, bitmap) -> bitmap(high).or(bitmap));
        }

        private RoaringBitmap bitmap(long high) {
            return bitmaps.computeIfAbsent(high, absent -> new RoaringBitmap());
        }

        public Positions build() {
            bitmaps.values().forEach(RoaringBitmap::runOptimize);
            return new Positions(bitmaps);
        }
    }

    private Positions(NavigableMap<Long, RoaringBitmap> bitmaps) {
        bitmaps.values().removeIf(RoaringBitmap::isEmpty);
        this.bitmaps = bitmaps;
    }

    public static Positions of(List<Extent> extents) {
        Builder all = new Builder();
        extents.forEach(extent -> all.add(extent.first(), extent.last()));
        return all.build();
    }

    /** Where a position falls in one bitmap, or the end of it that is nearer. */
    private static long low(long position, long high) {
        return Math.max(0, Math.min(LOW + 1, position - (high << 32)));
    }

    public boolean isEmpty() {
        return bitmaps.isEmpty();
    }

    public boolean contains(long position) {
        RoaringBitmap bitmap = bitmaps.get(position >>> 32);
        return bitmap != null && bitmap.contains((int) position);
    }

    public long count() {
        return Lists.sum(bitmaps.values(), RoaringBitmap::getLongCardinality);
    }

    /** The least that is not below the given one; -1 if there is none. */
    public long ceiling(long position) {
        for (var entry : bitmaps.tailMap(position >>> 32, true).entrySet()) {
            long found = entry.getValue().nextValue((int) low(position, entry.getKey()));
            if (found >= 0) {
                return entry.getKey() << 32 | found;
            }
        }
        return -1;
    }

    /** From the least to the greatest, of a set that is not empty. */
    public Extent extent() {
        var last = bitmaps.lastEntry();
        return new Extent(ceiling(0), last.getKey() << 32 | (last.getValue().last() & LOW));
    }

    public Positions plus(Positions other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        NavigableMap<Long, RoaringBitmap> both = new TreeMap<>(bitmaps);
        other.bitmaps.forEach((high, bitmap) -> both.merge(high, bitmap, (a, b) -> RoaringBitmap.or(a, b)));
        return new Positions(both);
    }

    public Positions minus(Positions other) {
        NavigableMap<Long, RoaringBitmap> rest = new TreeMap<>(bitmaps);
        other.bitmaps.forEach(
                (high, bitmap) -> rest.computeIfPresent(high, (key, own) -> RoaringBitmap.andNot(own, bitmap)));
        return new Positions(rest);
    }

    public Positions within(Extent extent) {
        NavigableMap<Long, RoaringBitmap> inside = new TreeMap<>();
        bitmaps.subMap(extent.first() >>> 32, true, extent.last() >>> 32, true)
                .forEach((high, bitmap) -> inside.put(
                        high,
                        bitmap.selectRange(low(extent.first(), high), Math.min(LOW, low(extent.last(), high)) + 1)));
        return new Positions(inside);
    }

    /** With the same number added to each. */
    Positions moved(long distance) {
        Builder moved = new Builder();
        forEachRun((first, last) -> moved.add(first + distance, last + distance));
        return moved.build();
    }

    /** In rising order. A run ends where the high bits change. */
    public void forEachRun(RunConsumer consumer) {
        bitmaps.forEach((high, bitmap) -> {
            PeekableIntIterator rest = bitmap.getIntIterator();
            while (rest.hasNext()) {
                long first = rest.next() & LOW;
                long last = first;
                while (rest.hasNext() && (rest.peekNext() & LOW) == last + 1) {
                    // Whole containers are passed over, since a run can cover billions.
                    long whole = Math.min(LOW, last + (1 << 16));
                    last = (last & 0xFFFF) == 0xFFFF && bitmap.contains(last + 1, whole + 1) ? whole : last + 1;
                    rest.advanceIfNeeded((int) last);
                    rest.next();
                }
                consumer.accept(high << 32 | first, high << 32 | last);
            }
        });
    }

    /** In rising order. */
    public Iterator<Long> iterator() {
        return Iterators.concat(Iterators.transform(
                bitmaps.entrySet().iterator(),
                entry -> Iterators.transform(entry.getValue().iterator(), low -> entry.getKey() << 32 | (low & LOW))));
    }

    /** About how many bytes it takes to store. */
    public long bytes() {
        return Lists.sum(bitmaps.values(), RoaringBitmap::serializedSizeInBytes);
    }

    /** Each bitmap in Roaring's portable format. */
    @JsonValue
    Map<Long, byte[]> encode() {
        return new TreeMap<>(Maps.transformValues(bitmaps, bitmap -> {
            ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
            bitmap.serialize(bytes);
            return bytes.array();
        }));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Positions decode(Map<Long, byte[]> stored) throws IOException {
        NavigableMap<Long, RoaringBitmap> bitmaps = new TreeMap<>();
        for (Map.Entry<Long, byte[]> entry : stored.entrySet()) {
            RoaringBitmap bitmap = new RoaringBitmap();
            bitmap.deserialize(ByteBuffer.wrap(entry.getValue()));
            bitmaps.put(entry.getKey(), bitmap);
        }
        return bitmaps.isEmpty() ? NONE : new Positions(bitmaps);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Positions that && bitmaps.equals(that.bitmaps);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count());
    }
}

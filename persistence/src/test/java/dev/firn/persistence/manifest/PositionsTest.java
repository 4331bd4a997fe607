package dev.firn.persistence.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.StoredCbor;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PositionsTest {
    private static final long[] EDGES = {0, 1L << 16, 1L << 31, 1L << 32, 5L << 32, Edit.PROVISIONAL};

    @Test
    void itAgreesWithASortedSetAroundTheEdgesOfItsBitmaps() {
        long seed = new Random().nextLong();
        Random random = new Random(seed);
        for (int round = 0; round < 200; round++) {
            NavigableSet<Long> one = some(random);
            NavigableSet<Long> other = some(random);
            long from = near(random);
            long to = Math.max(from, near(random));
            Positions stored = StoredCbor.decode(StoredCbor.encode(of(one)), Positions.class);
            List<Long> runs = new ArrayList<>();
            stored.forEachRun(
                    (first, last) -> LongStream.rangeClosed(first, last).forEach(runs::add));

            assertThat(runs).as("seed " + seed).containsExactlyElementsOf(one);
            assertThat(stored.extent()).as("seed " + seed).isEqualTo(new Extent(one.first(), one.last()));
            assertThat(stored.ceiling(from))
                    .as("seed " + seed)
                    .isEqualTo(Objects.requireNonNullElse(one.ceiling(from), -1L));
            assertHolds(stored.plus(of(other)), Sets.union(one, other), seed);
            assertHolds(stored.minus(of(other)), Sets.difference(one, other), seed);
            assertHolds(stored.within(new Extent(from, to)), one.subSet(from, true, to, true), seed);
            assertHolds(stored, one, seed);
        }
    }

    @Test
    void aRunOfBillionsIsSmallAndIsWalkedAsRuns() {
        Positions all = Positions.of(List.of(new Extent(7, 5_000_000_000L)));
        List<Extent> runs = new ArrayList<>();

        all.forEachRun((first, last) -> runs.add(new Extent(first, last)));

        assertThat(runs).containsExactly(new Extent(7, (1L << 32) - 1), new Extent(1L << 32, 5_000_000_000L));
        assertThat(all.bytes()).isLessThan(2 << 20);
    }

    private static void assertHolds(Positions positions, Set<Long> expected, long seed) {
        assertThat(positions.iterator())
                .toIterable()
                .as("seed " + seed)
                .containsExactlyElementsOf(new TreeSet<>(expected));
        assertThat(positions.count()).isEqualTo(expected.size());
    }

    private static long near(Random random) {
        return Math.max(0, EDGES[random.nextInt(EDGES.length)] + random.nextInt(12) - 6);
    }

    private static NavigableSet<Long> some(Random random) {
        return LongStream.generate(() -> near(random))
                .limit(1 + random.nextInt(60))
                .boxed()
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Positions of(Set<Long> positions) {
        Positions.Builder all = new Positions.Builder();
        positions.forEach(all::add);
        return all.build();
    }
}

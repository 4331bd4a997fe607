package dev.firn.loadtests.exact;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExactnessTest {
    @TempDir
    Path folder;

    @Test
    void randomGraphsEqualARecomputeAfterEveryRefresh() {
        try (Exactness exactness = new Exactness(folder, false)) {
            LongStream.range(0, 9)
                    .forEach(seed -> assertThat(exactness.check(seed, Scenario.Size.USUAL))
                            .as("seed " + seed)
                            .isEmpty());
            assertThat(exactness.refreshes()).isGreaterThan(600);
            assertThat(exactness.executors().elementSet())
                    .containsExactly("DUCKDB", "INLINE", "MIXED", WorkbenchUnderTest.WITH_INDEXES);
        }
    }

    /** Every build tries a new scenario. Set {@code firn.seed} to choose it. */
    @Test
    void soDoesTheGraphOfAFreshSeed() {
        long seed = Long.getLong("firn.seed", ThreadLocalRandom.current().nextLong(1L << 40));
        System.out.println("ExactnessTest seed " + seed);
        try (Exactness exactness = new Exactness(folder, false)) {
            assertThat(exactness.check(seed, Scenario.Size.USUAL))
                    .as(
                            "Seed %d failed. To run it again: ./firn fuzz --seed %<d --queries 1, or this test with -Dfirn.seed=%<d",
                            seed)
                    .isEmpty();
        }
    }

    @Test
    void pastVersionsAndTheChangesBetweenThemEqualTheModel() {
        long fresh = Long.getLong("firn.seed", ThreadLocalRandom.current().nextLong(1L << 40));
        System.out.println("ExactnessTest history seed " + fresh);
        try (Exactness exactness = new Exactness(folder, true)) {
            LongStream.of(1, fresh)
                    .forEach(seed -> assertThat(exactness.checkHistory(seed, Scenario.Size.USUAL.rounds()))
                            .as("To run it again: ./firn fuzz --only HISTORY --seed %d --queries 1", seed)
                            .isEmpty());
            assertThat(exactness.recalls()).isGreaterThan(50);
        }
    }

    @Test
    void randomGraphsAreExactThroughAWholeNode() {
        try (Exactness exactness = new Exactness(folder, true)) {
            LongStream.range(100, 101)
                    .forEach(seed -> assertThat(exactness.check(seed, Scenario.Size.USUAL))
                            .as("seed " + seed)
                            .isEmpty());
            assertThat(exactness.refreshes()).isGreaterThan(40);
        }
    }
}

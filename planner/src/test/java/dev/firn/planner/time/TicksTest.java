package dev.firn.planner.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TicksTest {
    @ParameterizedTest
    @CsvSource({"0.1, 0.046875", "0.25, 0.09375", "0.5, 0.1875"})
    @CsvSource({"1, 0.375", "2, 0.75", "60, 48", "300, 192", "600, 384", "3600, 3072", "43200, 24576"})
    void takesTheLargestPeriodThatFits(double lagSeconds, double periodSeconds) {
        assertThat(Ticks.period(Math.round(lagSeconds * Ticks.SECOND), 0, 0))
                .isEqualTo((long) (periodSeconds * Ticks.SECOND));
    }

    @Test
    void keepsTheBudgetWhileARoundTakesUnderHalfOfIt() {
        for (long budget = Ticks.SECOND / 10; budget < 100_000 * Ticks.SECOND; budget += budget / 7) {
            for (long cost = 0; cost < budget / 2; cost += budget / 20) {
                assertThat(Ticks.period(budget, cost, 0) + cost).isLessThan(budget);
            }
        }
    }

    @Test
    void overloadDoesNotShortenThePeriodWithoutEnd() {
        assertThat(Ticks.period(60 * Ticks.SECOND, 500 * Ticks.SECOND, 0)).isEqualTo(24 * Ticks.SECOND);
    }

    @Test
    void isNeverShorterThanTheLongestRunUpstream() {
        assertThat(Ticks.period(Ticks.SECOND, 0, 5 * Ticks.SECOND)).isEqualTo(6 * Ticks.SECOND);
    }

    @Test
    void ticksCountFromTheEpoch() {
        assertThat(List.of(Ticks.latest(48, 96), Ticks.latest(48, 143), Ticks.next(48, 96)))
                .containsExactly(96L, 96L, 144L);
    }

    @Test
    void backOffDoublesUpToAMinute() {
        assertThat(Stream.of(1, 2, 3, 4, 99).map(failures -> Ticks.backOff(10 * Ticks.SECOND, failures) / Ticks.SECOND))
                .containsExactly(10L, 20L, 40L, 60L, 60L);
    }
}

package dev.firn.persistence.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.version.RefreshCosts;
import org.junit.jupiter.api.Test;

class CostModelTest {
    private static final long INPUT = 10_000_000;
    private static final RefreshCosts LOADED = CostModel.afterRecompute(RefreshCosts.UNKNOWN, 1_000_000, INPUT);

    private static boolean recomputes(RefreshCosts costs, long changed, long result) {
        return CostModel.prefersRecompute(costs, changed, INPUT, result).isPresent();
    }

    @Test
    void aSmallChangeIsAppliedHoweverSlowTheLastOneWas() {
        RefreshCosts stalled = CostModel.afterIncremental(LOADED, 600_000_000, 1);
        assertThat(recomputes(stalled, 40_000, 10)).isFalse();
        assertThat(CostModel.prefersRecompute(stalled, 9_999, 10_000, 10)).isEmpty();
        assertThat(recomputes(stalled, 60_000, 10)).isTrue();
    }

    @Test
    void aLargeResultMakesALargerChangeWorthApplying() {
        assertThat(recomputes(LOADED, INPUT / 5, 10)).isTrue();
        assertThat(recomputes(LOADED, INPUT / 5, INPUT)).isFalse();
        assertThat(recomputes(LOADED, INPUT * 2 / 3, INPUT)).isTrue();
    }

    @Test
    void whatAnyChangeCostsCountsAgainstALargerOne() {
        assertThat(recomputes(CostModel.afterIncremental(LOADED, 100_000, 100), INPUT / 50, 10))
                .isFalse();
        assertThat(recomputes(CostModel.afterIncremental(LOADED, 900_000, 100), INPUT / 50, 10))
                .isTrue();
    }

    @Test
    void aMeasuredChangeOverrulesTheAssumption() {
        assertThat(recomputes(CostModel.afterIncremental(LOADED, 100_000, INPUT / 20), INPUT / 4, 10))
                .isFalse();
    }

    @Test
    void oneSlowRunDoesNotRuleOutApplyingForGood() {
        RefreshCosts costs = CostModel.afterIncremental(LOADED, 3_000_000, INPUT / 100);
        int recomputes = 0;
        for (; recomputes < 100 && recomputes(costs, INPUT / 100, 10); recomputes++) {
            costs = CostModel.afterRecompute(costs, 1_000_000, INPUT);
        }
        assertThat(recomputes).isBetween(1, 15);
    }
}

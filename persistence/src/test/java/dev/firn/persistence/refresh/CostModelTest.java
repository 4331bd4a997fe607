package dev.firn.persistence.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.version.RefreshCosts;
import org.junit.jupiter.api.Test;

class CostModelTest {
    private static final long INPUT = 10_000_000;
    private static final RefreshCosts LOADED = CostModel.afterRecompute(RefreshCosts.UNKNOWN, 1_000_000, INPUT);

    private static boolean recomputes(RefreshCosts costs, long changed) {
        return CostModel.prefersRecompute(costs, changed, INPUT).isPresent();
    }

    @Test
    void aSmallChangeIsAppliedHoweverSlowTheLastOneWas() {
        RefreshCosts stalled = CostModel.afterIncremental(LOADED, 600_000_000, 1, false);
        assertThat(recomputes(stalled, 40_000)).isFalse();
        assertThat(CostModel.prefersRecompute(stalled, 9_999, 10_000)).isEmpty();
        assertThat(recomputes(stalled, 60_000)).isTrue();
    }

    @Test
    void aCostlyRecomputeMakesALargerChangeWorthApplying() {
        assertThat(recomputes(LOADED, INPUT / 5)).isTrue();
        RefreshCosts costly = CostModel.afterRecompute(LOADED, 10_000_000, INPUT);
        assertThat(recomputes(costly, INPUT / 5)).isFalse();
        assertThat(recomputes(costly, INPUT * 2 / 3)).isTrue();
    }

    @Test
    void whatAnyChangeCostsCountsAgainstALargerOne() {
        assertThat(recomputes(CostModel.afterIncremental(LOADED, 100_000, 100, false), INPUT / 50))
                .isFalse();
        assertThat(recomputes(CostModel.afterIncremental(LOADED, 900_000, 100, false), INPUT / 50))
                .isTrue();
    }

    @Test
    void aMeasuredChangeOverrulesTheAssumption() {
        assertThat(recomputes(CostModel.afterIncremental(LOADED, 100_000, INPUT / 20, false), INPUT / 4))
                .isFalse();
    }

    @Test
    void smallChangesDoNotEraseWhatALargeOneCost() {
        RefreshCosts costs = CostModel.afterIncremental(LOADED, 2_000_000, INPUT / 100, false);

        assertThat(recomputes(CostModel.afterIncremental(costs, 5000, 10, false), INPUT / 100))
                .isTrue();
    }

    @Test
    void aChangeThatIsBarelyCheaperToApplyDoesNotRepayState() {
        RefreshCosts costs = CostModel.afterIncremental(LOADED, 800_000, INPUT / 20, false);

        assertThat(recomputes(costs, INPUT / 20)).isFalse();
        assertThat(CostModel.repaysState(costs, INPUT / 20, INPUT)).isFalse();
        assertThat(CostModel.repaysState(costs, INPUT / 100, INPUT)).isTrue();
    }

    @Test
    void aRecomputeIsTimedOnceIfAChangeCostMuchOfALoad() {
        RefreshCosts loaded = CostModel.afterLoad(RefreshCosts.UNKNOWN, 1_000_000, INPUT);
        RefreshCosts applied = CostModel.afterIncremental(loaded, 400_000, INPUT / 100, false);

        assertThat(recomputes(loaded, INPUT / 20)).isFalse();
        assertThat(recomputes(applied, INPUT / 200)).isFalse();
        assertThat(CostModel.prefersRecompute(applied, INPUT / 100, INPUT).orElseThrow())
                .contains("timed once");
        assertThat(recomputes(CostModel.afterRecompute(applied, 900_000, INPUT), INPUT / 100))
                .isFalse();
    }

    @Test
    void oneSlowRunDoesNotRuleOutApplyingForGood() {
        RefreshCosts costs = CostModel.afterIncremental(LOADED, 3_000_000, INPUT / 100, false);
        int recomputes = 0;
        for (; recomputes < 100 && recomputes(costs, INPUT / 100); recomputes++) {
            costs = CostModel.afterRecompute(costs, 1_000_000, INPUT);
        }
        assertThat(recomputes).isBetween(1, 15);
    }
}

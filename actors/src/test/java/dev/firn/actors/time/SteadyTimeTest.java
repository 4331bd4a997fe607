package dev.firn.actors.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SteadyTimeTest {
    private static final long HOUR = 3600 * Ticks.SECOND;

    private long real = ManualClock.START;
    private long machineError;
    private long witnessError;
    private long stopwatchError = -real;

    private SteadyTime hasReference() {
        return new SteadyTime(
                () -> real + machineError, () -> real + stopwatchError, () -> OptionalLong.of(real + witnessError), 0);
    }

    private SteadyTime alone(long reached) {
        return new SteadyTime(() -> real + machineError, () -> real + stopwatchError, OptionalLong::empty, reached);
    }

    private void sleep(long micros) {
        real += micros;
        stopwatchError -= micros;
    }

    @Test
    void aNodeDoesNotStartFarFromTheWitnessAndTakesItsTimeWhenNear() {
        for (long error : new long[] {HOUR, -HOUR}) {
            machineError = error;
            assertThatThrownBy(this::hasReference).hasMessageContaining("that of the journal's server says");
        }
        machineError = 30 * Ticks.SECOND;
        assertThat(hasReference().now()).isEqualTo(real);
    }

    @Test
    void aJumpOfEitherClockIsNotFollowed() {
        SteadyTime time = hasReference();
        for (long[] errors : new long[][] {{HOUR, 0}, {-HOUR, 0}, {0, HOUR}, {0, -HOUR}}) {
            machineError = errors[0];
            witnessError = errors[1];
            assertThat(time.now()).isEqualTo(real);
            assertThat(time.check()).isPresent();
            real += HOUR;
            assertThat(time.now()).isEqualTo(real);
        }
        witnessError = 0;
        assertThat(time.check()).isEmpty();
    }

    @Test
    void aClockThatDriftsIsNotFollowedFar() {
        SteadyTime time = hasReference();
        for (int i = 0; i < 10_000; i++) {
            real += Ticks.SECOND;
            machineError += Ticks.SECOND / 100;
            stopwatchError += Ticks.SECOND / 100;
            time.check();
            assertThat(time.now() - real).isBetween(0L, 2 * SteadyTime.TOLERANCE);
        }
    }

    @Test
    void timeThatPassedDuringSleepOrWhileOffCounts() {
        SteadyTime hasReference = hasReference();
        SteadyTime alone = alone(real - 10_000 * HOUR);
        assertThat(alone.now()).isEqualTo(real);
        sleep(100 * HOUR);
        assertThat(alone.now()).isEqualTo(real);
        assertThat(hasReference.check()).isEmpty();
        assertThat(hasReference.now()).isEqualTo(real);
    }

    @Test
    void afterAWrongClockIsCorrectedTimeGoesOnUntilTheClockHasCaughtUp() {
        SteadyTime running = alone(0);
        machineError = HOUR;
        long reached = running.now();
        machineError = 0;
        List<SteadyTime> both = List.of(running, alone(reached));

        both.forEach(time -> assertThat(time.check().orElseThrow()).contains("half speed"));
        real += HOUR;
        both.forEach(time -> assertThat(time.now()).isEqualTo(reached + HOUR / 2));
        real += HOUR;
        both.forEach(time -> assertThat(time.check()).isEmpty());
        real += HOUR;
        both.forEach(time -> assertThat(time.now()).isEqualTo(real));
    }
}

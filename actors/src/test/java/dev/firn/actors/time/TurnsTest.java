package dev.firn.actors.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TurnsTest {
    @Test
    void aFewStartAtOnceAndTheRestAGapApartUntilTheRushIsOver() {
        Turns turns = new Turns(3, 10);
        assertThat(LongStream.of(100, 100, 100, 100, 100, 105, 500, 500).map(turns::take))
                .containsExactly(100L, 100L, 100L, 110L, 120L, 130L, 500L, 500L);
    }
}

package dev.firn.actors.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PacedClockTest {
    private final ManualClock time = new ManualClock(0);
    private final PacedClock clock = new PacedClock(time);
    private final List<String> rung = new ArrayList<>();

    private Clock.Alarm set(String name) {
        return clock.at(100, () -> rung.add(name));
    }

    @Test
    void eachAlarmThatIsHeardLetsTheMostUrgentOfTheRestRing() {
        time.advance(50);
        List<Clock.Alarm> first = IntStream.range(0, PacedClock.AT_ONCE)
                .mapToObj(i -> set("first"))
                .toList();
        set("set long ago");
        Clock.Alarm unwanted = set("unwanted");
        time.advance(49);
        set("set just now");
        time.advance(1);
        assertThat(rung).hasSize(PacedClock.AT_ONCE).containsOnly("first");

        rung.clear();
        unwanted.cancel();
        first.get(0).cancel();
        first.get(0).cancel();
        assertThat(rung).containsExactly("set just now");
        first.forEach(Clock.Alarm::cancel);
        assertThat(rung).containsExactly("set just now", "set long ago");
    }
}

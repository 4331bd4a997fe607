package dev.firn.actors.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.planner.plan.Lists;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HistoryTest {
    record Line(int number, String text) {}

    private static final HistoryLog<Line> LINES = new HistoryLog<>("lines", 1, Line.class, Duration.ofHours(1));

    @RegisterExtension
    final Rig rig = new Rig();

    private List<Integer> numbers(int limit) {
        return Lists.map(rig.histories().read(LINES, 0, line -> true, limit), Line::number);
    }

    @Test
    void entriesShareEventsAndSurviveDuplicatesAndARestart() {
        rig.network = (to, message) -> 2;
        // Not the node's own, which its warehouse flushes at moments of its choosing, cutting a batch in two.
        NodeHistories writer = new NodeHistories(rig.messenger(), rig.journal(), rig.clock);
        IntStream.range(0, 1000).forEach(i -> writer.add(LINES, new Line(i, "x".repeat(100))));
        rig.clock.advanceSeconds(1);
        Rig.eventually()
                .untilAsserted(
                        () -> assertThat(rig.events(Address.history("lines"))).isEqualTo(4));

        rig.restart();

        assertThat(numbers(2)).containsExactly(999, 998);
        assertThat(numbers(5000)).hasSize(1000).doesNotHaveDuplicates();
    }

    @Test
    void entriesOfANewerFormatAreNotPassedOver() {
        rig.histories().add(new HistoryLog<>("lines", 2, Line.class, Duration.ofHours(1)), new Line(1, ""));
        assertThatThrownBy(() -> numbers(1)).hasMessageContaining("format lines/2");
    }

    @Test
    void oldEntriesLeaveTheJournal() {
        for (int minute = 0; minute < 220; minute++) {
            rig.histories().add(LINES, new Line(minute, ""));
            rig.histories().flush().join();
            rig.clock.advanceSeconds(60);
        }

        assertThat(numbers(1000)).hasSize(60).startsWith(219);
        Rig.eventually()
                .until(() -> rig.journal()
                                .eventsBefore("history-lines", Long.MAX_VALUE, 1000)
                                .size()
                        < 100);
    }

    @Test
    void aFullLogGivesUpItsOldestStretch() {
        RetainedRange range = RetainedRange.EMPTY;
        List<byte[]> megabyte = List.of(new byte[1 << 20]);
        for (int i = 0; i < 300; i++) {
            range = range.plus(new HistoryActor.Batch("b" + i, i, 0, 1, Long.MAX_VALUE, megabyte));
        }

        assertThat(range.start()).isBetween(300L - 128, 300L - 120);
    }
}

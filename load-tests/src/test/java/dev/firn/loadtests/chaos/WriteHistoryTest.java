package dev.firn.loadtests.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.loadtests.chaos.WriteHistory.Write;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WriteHistoryTest {
    private final WriteHistory history = new WriteHistory();

    private void fail(long id, Write write, ErrorCode code) {
        assertThatThrownBy(() -> history.record(id, write, () -> {
                    throw new SqlException(code, "injected");
                }))
                .isInstanceOf(SqlException.class);
    }

    private List<String> judge(long[]... rows) {
        return history.judge(history.acknowledged(), List.of(rows));
    }

    @Test
    void aWriteInDoubtMayGoEitherWayAndNoOtherMay() {
        history.record(1, Write.INSERT, () -> {});
        history.record(1, Write.INCREMENT, () -> {});
        fail(1, Write.INCREMENT, ErrorCode.UNAVAILABLE);
        fail(2, Write.INSERT, ErrorCode.UNAVAILABLE);
        fail(3, Write.INSERT, ErrorCode.CONFLICT);
        history.record(4, Write.INSERT, () -> {});
        history.record(4, Write.DELETE, () -> {});

        assertThat(judge(new long[] {1, 1})).isEmpty();
        assertThat(judge(new long[] {1, 2}, new long[] {2, 0})).isEmpty();
        assertThat(judge()).containsExactly("the acknowledged row 1 is lost");
        assertThat(judge(new long[] {1, 0})).hasSize(1);
        assertThat(judge(new long[] {1, 3})).hasSize(1);
        assertThat(judge(new long[] {1, 1}, new long[] {1, 1}, new long[] {3, 0}, new long[] {4, 0}))
                .hasSize(3);
    }

    @Test
    void fourSeedsMeetEveryFault() {
        assertThat(LongStream.range(0, 4)
                        .boxed()
                        .flatMap(seed -> Fault.schedule(seed, 10, EnumSet.allOf(Fault.class)).stream()))
                .hasSize(40)
                .contains(Fault.values());
    }
}

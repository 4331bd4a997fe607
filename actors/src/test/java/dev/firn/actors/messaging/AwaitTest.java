package dev.firn.actors.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.planner.error.SqlException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AwaitTest {
    @Test
    void manyActorsAreAskedAFewAtATimeAndTheDroppedAreLeftOut() {
        List<Integer> keys = IntStream.range(0, 3 * Await.AT_ONCE).boxed().toList();
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        AtomicInteger asked = new AtomicInteger();
        CompletableFuture<Map<Integer, Integer>> answers = CompletableFuture.supplyAsync(() -> Await.each(keys, key -> {
            asked.incrementAndGet();
            return key == 5
                    ? CompletableFuture.failedFuture(new SqlException(Problems.DROPPED))
                    : gate.thenApply(open -> -key);
        }));
        await().atMost(Duration.ofMinutes(2)).until(() -> asked.get() >= Await.AT_ONCE);
        assertThat(asked).hasValue(Await.AT_ONCE);

        gate.complete(true);
        assertThat(answers.join()).hasSize(keys.size() - 1).doesNotContainKey(5).containsEntry(100, -100);
    }
}

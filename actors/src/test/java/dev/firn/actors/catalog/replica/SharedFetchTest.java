package dev.firn.actors.catalog.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SharedFetchTest {
    private final List<CompletableFuture<Integer>> sent = new ArrayList<>();
    private final SharedFetch<Integer> shared = new SharedFetch<>(() -> {
        sent.add(new CompletableFuture<>());
        return sent.get(sent.size() - 1);
    });

    @Test
    void thoseWhoArriveDuringAFetchShareTheNextAndNeverItsAnswer() {
        CompletableFuture<Integer> first = shared.get();
        List<CompletableFuture<Integer>> later = List.of(shared.get(), shared.get());
        sent.get(0).complete(1);

        assertThat(first).isCompletedWithValue(1);
        assertThat(later).noneMatch(CompletableFuture::isDone);
        sent.get(1).complete(2);
        assertThat(later).allSatisfy(answer -> assertThat(answer).isCompletedWithValue(2));
        assertThat(sent).hasSize(2);
    }

    @Test
    void aFailureIsThatOfItsOwnCallersAlone() {
        CompletableFuture<Integer> first = shared.get();
        CompletableFuture<Integer> second = shared.get();
        sent.get(0).completeExceptionally(new IllegalStateException());
        sent.get(1).complete(2);
        CompletableFuture<Integer> third = shared.get();
        sent.get(2).complete(3);

        assertThat(first).isCompletedExceptionally();
        assertThat(second).isCompletedWithValue(2);
        assertThat(third).isCompletedWithValue(3);
    }
}

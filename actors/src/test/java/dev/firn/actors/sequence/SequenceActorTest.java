package dev.firn.actors.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SequenceActorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void ordinalsGoOnAfterARestartAndNeverWrapAround() {
        String sequence = rig.add(FakeQueries.object("IDS", new Definition.Sequence(1, 1)));
        long first = rig.tables().takeFromSequence(sequence, 3);
        rig.restart();

        assertThat(rig.tables().takeFromSequence(sequence, 1)).isGreaterThanOrEqualTo(first + 3);
        Rig.assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> rig.tables().takeFromSequence(sequence, Long.MAX_VALUE));
    }

    @Test
    void concurrentTakersNeitherShareNorSkipAnOrdinalThoughMessagesAreDuplicated() {
        String sequence = rig.add(FakeQueries.object("IDS", new Definition.Sequence(1, 1)));
        rig.network = (to, message) -> 2;

        List<CompletableFuture<Long>> takers = IntStream.range(0, 20)
                .mapToObj(i -> rig.async(() -> rig.tables().takeFromSequence(sequence, 5)))
                .toList();

        assertThat(Lists.map(takers, CompletableFuture::join))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 20).mapToObj(i -> 5 * i).toList());
    }
}

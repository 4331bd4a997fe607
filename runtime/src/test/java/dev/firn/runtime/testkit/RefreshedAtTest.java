package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import akka.stream.javadsl.Sink;
import dev.firn.actors.api.Subscription;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.ScriptFile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every kind of reader sees the columns that read the clock as the version's refresh gave them. */
class RefreshedAtTest {
    @Test
    void sqlReaders() throws IOException {
        try (FirnTestKit kit = FirnTestKit.start()) {
            ScriptFile.run(ScriptFile.FOLDER.resolve("clocked/refreshed-at.sql"), kit.connection(), kit::skip);
        }
    }

    @Test
    void aSubscriberGetsEveryRowAtEachNewInstant() throws Exception {
        try (FirnTestKit kit = FirnTestKit.start()) {
            kit.run("""
                    CREATE TABLE lifts (id INT, note TEXT);
                    INSERT INTO lifts VALUES (1, 'a'), (2, 'b');
                    CREATE DYNAMIC TABLE seen TARGET_LAG = DOWNSTREAM AS SELECT id, MINUTE(CURRENT_TIMESTAMP()) AS m FROM lifts
                    """);
            var changes = kit.connection().changes("seen", Subscription.Start.snapshot());
            kit.skip(Duration.ofMinutes(5));
            kit.run("UPDATE lifts SET note = 'c' WHERE id = 1; ALTER DYNAMIC TABLE seen REFRESH");
            List<Subscription.Batch> batches = changes.take(2)
                    .runWith(Sink.seq(), kit.firn().system())
                    .toCompletableFuture()
                    .get();
            assertThat(Lists.flatMap(batches, Subscription.Batch::changes))
                    .map(change -> (change.deleted() ? "-" : "+") + change.values())
                    .containsExactly("+[1, 0]", "+[2, 0]", "-[1, 0]", "-[2, 0]", "+[1, 5]", "+[2, 5]");
            kit.restart();
            assertThat(kit.query("SELECT DISTINCT m FROM seen")).containsExactly(List.of("5"));
        }
    }
}

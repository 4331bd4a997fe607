package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.actors.api.Appended;
import dev.firn.actors.api.IdempotencyKey;
import dev.firn.actors.protocol.Offset;
import dev.firn.runtime.testkit.FirnTestKit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a table remembers of idempotency keys, over weeks and into its clones. */
class ProducersTest {
    private final FirnTestKit kit = FirnTestKit.start();

    @AfterEach
    void close() {
        kit.close();
    }

    private static CompletableFuture<Appended> append(Appender appender, String producer, long sequence) {
        return appender.append(List.of(List.of(sequence)), new IdempotencyKey(producer, sequence))
                .toCompletableFuture();
    }

    @Test
    void aLongSilentProducerIsRememberedHoweverManyCameSince() {
        kit.run("CREATE TABLE readings (n INT)");
        try (Appender appender = kit.connection().appender("readings")) {
            append(appender, "silent", 7).join();
            kit.skip(Duration.ofDays(8));
            IntStream.range(0, Offset.MAX_PRODUCERS)
                    .mapToObj(i -> append(appender, "gauge-" + i, 1))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        kit.run("CREATE TABLE copy CLONE readings");
        kit.restart();

        for (String table : List.of("readings", "copy")) {
            try (Appender appender = kit.connection().appender(table)) {
                assertThat(append(appender, "silent", 7).join().duplicate()).isTrue();
                assertThat(appender.lastSequence("gauge-0")).hasValue(1);
            }
        }
    }

    @Test
    void aCloneOfThePastHasTheKeysOfThatMomentOrRefusesToGuess() {
        kit.run("CREATE TABLE readings (n INT)");
        try (Appender appender = kit.connection().appender("readings")) {
            append(appender, "busy", 1).join();
            append(appender, "quiet", 1).join();
            kit.skip(Duration.ofMinutes(2));
            append(appender, "busy", 2).join();
        }
        kit.run("CREATE TABLE exact CLONE readings AT (OFFSET => -60)");
        kit.restart();
        kit.run("CREATE TABLE later CLONE readings AT (OFFSET => -60)");

        try (Appender exact = kit.connection().appender("exact");
                Appender later = kit.connection().appender("later")) {
            assertThat(exact.lastSequence("busy")).hasValue(1);
            assertThat(later.lastSequence("quiet")).hasValue(1);
            assertThatThrownBy(() -> later.lastSequence("busy")).hasMessageContaining("cannot tell");
            assertThat(append(later, "busy", 2)).failsWithin(Duration.ofMinutes(1));
            assertThatThrownBy(later::flush).hasMessageContaining("producer 'busy' up to 2");
            assertThat(append(later, "busy", 3).join().duplicate()).isFalse();
        }
    }
}

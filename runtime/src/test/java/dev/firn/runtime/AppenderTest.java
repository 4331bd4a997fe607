package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.actors.api.Appended;
import dev.firn.actors.api.IdempotencyKey;
import dev.firn.actors.api.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampMilliTZVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFirn.class)
class AppenderTest {
    private final BufferAllocator memory = new RootAllocator();
    private Connection connection;

    @BeforeEach
    void connect(Firn firn) {
        connection = SharedFirn.isolated(firn);
        connection.execute("CREATE TABLE counts (n NUMBER(4) NOT NULL)");
    }

    @AfterEach
    void disconnect() {
        connection.close();
        memory.close();
    }

    private String text(String sql) {
        return connection.execute(sql).text().toString();
    }

    private static List<List<Integer>> rows(int... values) {
        return IntStream.of(values).mapToObj(List::of).toList();
    }

    private static IdempotencyKey key(long sequence) {
        return new IdempotencyKey("meter", sequence);
    }

    private static Appended done(CompletionStage<Appended> stage) {
        return stage.toCompletableFuture().join();
    }

    private static String failure(CompletionStage<Appended> stage) {
        return stage.handle(
                        (appended, failure) -> failure == null ? "none" : ((FirnException) failure.getCause()).code())
                .toCompletableFuture()
                .join();
    }

    @Test
    void whatAResultGivesAnAppenderTakes() throws IOException {
        connection.executeScript("""
                CREATE TABLE original AS SELECT 1234567890123456789012.5 AS wide, 7::NUMBER(3) AS small, 0.25::FLOAT AS f,
                  'ü' AS s, TRUE AS b, X'00FF' AS x, '0001-02-03'::DATE AS d, '04:05:06.789'::TIME AS t,
                  '9999-12-31 01:02:03'::TIMESTAMP_NTZ AS ntz, '2031-01-01 00:00:00 +02:00'::TIMESTAMP_LTZ AS ltz,
                  '2031-01-01 00:00:00 -03:30'::TIMESTAMP_TZ AS tz, PARSE_JSON('"text"') AS v, {'a': [1]} AS o, [1, 2] AS a;
                INSERT INTO original (small) VALUES (NULL);
                CREATE TABLE twin LIKE original""");
        try (Appender appender = connection.appender("twin");
                Result original = connection.execute("SELECT * FROM original");
                ArrowReader batches = original.arrow(memory)) {
            while (batches.loadNextBatch()) {
                appender.append(batches.getVectorSchemaRoot());
            }
            appender.append(original.rows().stream()
                    .map(row -> IntStream.range(0, 14).mapToObj(row::get).toList())
                    .toList());
        }
        assertThat(text("SELECT * FROM twin ORDER BY small"))
                .isEqualTo(text("SELECT * FROM original UNION ALL SELECT * FROM original ORDER BY small"));
    }

    @Test
    void otherArrowTypesAreCastAndMissingColumnsGetTheirDefaults() {
        connection.execute(
                "CREATE TABLE pings (id INT AUTOINCREMENT, \"Size\" NUMBER(6,1), seen TIMESTAMP_LTZ, hops ARRAY, unit VARCHAR DEFAULT 'ms')");
        try (Appender appender = connection.appender("pings");
                UInt1Vector size = new UInt1Vector("size", memory);
                TimeStampMilliTZVector seen = new TimeStampMilliTZVector("seen", memory, "Asia/Tokyo");
                ListVector hops = ListVector.empty("hops", memory)) {
            size.setSafe(0, 200);
            seen.setSafe(0, 1500);
            var list = hops.getWriter();
            list.startList();
            list.writeInt(4);
            list.writeInt(5);
            list.endList();
            VectorSchemaRoot batch = VectorSchemaRoot.of(size, seen, hops);
            batch.setRowCount(1);
            appender.append(batch);
        }
        assertThat(text("SELECT id, \"Size\", DATE_PART(epoch_millisecond, seen), hops, unit FROM pings"))
                .isEqualTo("[[1, 200.0, 1500, [4,5], ms]]");
    }

    @Test
    void aFaultyBatchFailsAloneAndIsReportedByTheFlush() {
        Appender appender = connection.appender("counts");
        List<CompletionStage<Appended>> stages = IntStream.range(0, 40)
                .mapToObj(i -> appender.append(rows(i, i == 25 ? 10_000 : 0)))
                .toList();
        try (IntVector stray = new IntVector("stray", memory)) {
            stray.setSafe(0, 1);
            stray.setValueCount(1);
            assertThat(failure(appender.append(VectorSchemaRoot.of(stray)))).isEqualTo("000904");
        }

        assertThatThrownBy(appender::flush).isInstanceOf(FirnException.class).hasMessageContaining("range");
        assertThat(stages.stream().map(AppenderTest::failure).toList().indexOf("100046"))
                .isEqualTo(25);
        assertThat(text("SELECT COUNT(*), SUM(n) FROM counts")).isEqualTo("[[78, 755]]");
        assertThat(stages.stream()
                        .filter(stage -> failure(stage).equals("none"))
                        .map(stage -> done(stage).committedAt())
                        .distinct())
                .as("commits")
                .hasSizeLessThan(39);
        appender.close();
        assertThat(failure(appender.append(rows(1)))).isEqualTo("900008");
    }

    @Test
    void aBadBatchNamesItsRowAndColumn() {
        connection.execute(
                "CREATE TABLE gauges (id INT AUTOINCREMENT, name VARCHAR(4) NOT NULL, level NUMBER(3), extra VARIANT)");
        Appender appender = connection.appender("gauges");
        BiFunction<Integer, Object, String> refusal = (column, value) -> {
            // More rows than one page of a spool holds.
            List<List<Object>> rows = IntStream.range(0, 9000)
                    .mapToObj(i -> Arrays.<Object>asList(i, "ok", 1, "{}"))
                    .toList();
            rows.get(8200).set(column, value);
            rows.get(8900).set(column, value);
            appender.append(rows);
            return catchThrowableOfType(FirnException.class, appender::flush).getMessage();
        };
        assertThat(refusal.apply(1, null)).startsWith("Row 8201 of the batch, column NAME: NULL result");
        assertThat(refusal.apply(1, "too long")).startsWith("Row 8201 of the batch, column NAME: ");
        assertThat(refusal.apply(2, 1000)).startsWith("Row 8201 of the batch, column LEVEL: ");
        assertThat(refusal.apply(3, "{")).startsWith("Row 8201 of the batch, column EXTRA: ");
        assertThat(refusal.apply(2, "high")).startsWith("Row 8201 of the batch, column 3: It has values of the types");
        assertThat(refusal.apply(2, new Object())).startsWith("Row 8201 of the batch, column 3: ");

        appender.append(List.of(List.of(1, "a", 1, "1"), List.of(2, "b")));
        assertThatThrownBy(appender::flush).hasMessageStartingWith("Row 2 of the batch: It has 2 values");
        assertThat(text("SELECT COUNT(*) FROM gauges")).isEqualTo("[[0]]");
    }

    @Test
    void aBadArrowBatchNamesItsRowAndColumn() {
        Appender appender = connection.appender("counts");
        try (IntVector n = new IntVector("n", memory)) {
            IntStream.range(0, 100).forEach(i -> n.setSafe(i, i == 41 ? 10_000 : i));
            n.setValueCount(100);
            appender.append(VectorSchemaRoot.of(n));
        }
        assertThatThrownBy(appender::close).hasMessageStartingWith("Row 42 of the batch, column N: ");
    }

    @Test
    void anOpenAppenderFollowsItsTableAndEvaluatesDefaultsForEachCommit() {
        connection.execute(
                "CREATE TABLE visits (n INT, id INT AUTOINCREMENT, tag VARCHAR DEFAULT UUID_STRING(), seen TIMESTAMP_LTZ DEFAULT CURRENT_TIMESTAMP(), unit VARCHAR DEFAULT 'ms')");
        try (Appender appender = connection.appender("visits");
                IntVector n = new IntVector("n", memory)) {
            n.setSafe(0, 7);
            n.setValueCount(1);
            done(appender.append(VectorSchemaRoot.of(n)));
            done(appender.append(VectorSchemaRoot.of(n)));
            connection.execute("ALTER TABLE visits ALTER COLUMN unit DROP DEFAULT");
            done(appender.append(VectorSchemaRoot.of(n)));
        }
        assertThat(
                        text(
                                "SELECT COUNT(DISTINCT id), COUNT(DISTINCT tag), COUNT(DISTINCT seen), COUNT(unit) FROM visits"))
                .isEqualTo("[[3, 3, 3, 2]]");
        assertThat(
                        text(
                                "SELECT query_type, SUM(rows_inserted) FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY()) WHERE query_text = '-- Append to VISITS' GROUP BY 1"))
                .isEqualTo("[[INSERT, 3]]");
    }

    @Test
    void eachCommitIsATransactionOfItsOwn() {
        connection.execute("CREATE TABLE drops (n INT, load VARCHAR NOT NULL DEFAULT LEFT(CURRENT_TRANSACTION(), 20))");
        try (Appender appender = connection.appender("drops");
                IntVector n = new IntVector("n", memory)) {
            n.setValueCount(2);
            done(appender.append(VectorSchemaRoot.of(n)));
            done(appender.append(VectorSchemaRoot.of(n)));
        }
        assertThat(text("SELECT COUNT(*), COUNT(DISTINCT load) FROM drops")).isEqualTo("[[4, 2]]");
    }

    @Test
    void twoAppendersThatSendTheSameKeysAddEachBatchOnce(Firn firn) {
        try (Connection beside = SharedFirn.beside(firn, connection);
                Appender one = connection.appender("counts");
                Appender other = beside.appender("counts")) {
            assertThat(one.lastSequence("meter")).isEmpty();
            long added = 0;
            for (int i = 1; i <= 10; i++) {
                CompletionStage<Appended> first = one.append(rows(i), key(i));
                CompletionStage<Appended> second = other.append(rows(i), key(i));
                added += done(first).rows() + done(second).rows();
            }
            assertThat(added).isEqualTo(10);
            assertThat(done(one.append(rows(99), key(3))).duplicate()).isTrue();
            assertThat(other.lastSequence("meter")).hasValue(10);
        }
        assertThat(text("SELECT COUNT(*), SUM(n) FROM counts")).isEqualTo("[[10, 55]]");
    }

    @Test
    void laterKeysWaitForOneThatFailed() {
        Appender appender = connection.appender("counts");
        appender.append(rows(1), key(1));
        CompletionStage<Appended> faulty = appender.append(rows(10_000), key(2));
        CompletionStage<Appended> behind = appender.append(rows(3), key(3));
        assertThat(List.of(failure(faulty), failure(behind))).containsExactly("100046", "900006");

        assertThat(done(appender.append(rows(), key(2))).duplicate()).isFalse();
        assertThat(failure(appender.append(rows(4), key(4)))).isEqualTo("900006");
        appender.append(rows(3), key(3));
        done(appender.append(rows(4), key(4)));

        assertThat(text("SELECT n FROM counts ORDER BY n")).isEqualTo("[[1], [3], [4]]");
    }

    @Test
    void aFullQueueHoldsTheCallerBack() {
        connection.execute("CREATE TABLE blobs (x BINARY)");
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        AtomicInteger accepted = new AtomicInteger();
        try (Appender appender = connection.appender("blobs")) {
            // Commits wait while the callback of an earlier one runs.
            Thread caller = Thread.currentThread();
            CompletableFuture<Boolean> stalled = new CompletableFuture<>();
            while (!stalled.isDone()) {
                CompletableFuture<?> returned = appender.append(List.of())
                        .thenRun(() -> {
                            if (!Thread.currentThread().equals(caller)) {
                                stalled.complete(true);
                                gate.join();
                            }
                        })
                        .toCompletableFuture();
                CompletableFuture.anyOf(stalled, returned).join();
            }
            Thread producer = new Thread(() -> IntStream.range(0, 10).forEach(i -> {
                appender.append(List.of(List.of(new byte[8_388_608])));
                accepted.incrementAndGet();
            }));
            producer.start();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> producer.getState() == Thread.State.WAITING && accepted.get() >= 8);
            assertThat(accepted).hasValue(8);
            gate.complete(true);
            Uninterruptibles.joinUninterruptibly(producer);
        } finally {
            gate.complete(true);
        }
        assertThat(text("SELECT COUNT(*) FROM blobs")).isEqualTo("[[10]]");
    }

    @Test
    void everyDoorChecksPrivileges(Firn firn) {
        String database = connection.currentSchema().orElseThrow().replace(".PUBLIC", "");
        connection.executeScript("""
                CREATE ROLE appender_role; GRANT ROLE appender_role TO USER admin;
                GRANT USAGE ON DATABASE %s TO ROLE appender_role; GRANT USAGE ON SCHEMA public TO ROLE appender_role;
                GRANT INSERT ON TABLE counts TO ROLE appender_role""".formatted(database));
        try (Connection limited = SharedFirn.beside(firn, connection)) {
            limited.execute("USE ROLE appender_role");
            Appender appender = limited.appender("counts");
            done(appender.append(rows(1)));
            assertThatThrownBy(() -> limited.changes("counts", Subscription.Start.now()))
                    .hasMessageContaining("needs SELECT");
            assertThatThrownBy(() -> limited.describe("SELECT * FROM counts")).hasMessageContaining("needs SELECT");
            assertThatThrownBy(() -> limited.describe("DELETE FROM counts")).hasMessageContaining("needs DELETE");

            connection.execute("REVOKE INSERT ON TABLE counts FROM ROLE appender_role");

            assertThat(failure(appender.append(rows(2)))).isEqualTo("002003");
            assertThatThrownBy(() -> limited.appender("counts"))
                    .hasMessageContaining("does not exist or not authorized");
        }
    }
}

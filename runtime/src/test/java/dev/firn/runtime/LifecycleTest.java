package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import akka.Done;
import akka.stream.javadsl.Sink;
import dev.firn.actors.api.Subscription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is dropped, cloned and recorded must last through a restart. */
class LifecycleTest {
    @Test
    void dropsClonesAndHistoryOutlastARestart(@TempDir Path folder) throws IOException {
        try (Firn firn = Firn.open(folder);
                Connection connection = firn.connect()) {
            connection.executeScript("""
                    CREATE TABLE logs DATA_RETENTION_TIME_IN_DAYS = 0 AS
                      SELECT IFF(SEQ8() < 3, 1, 0) AS n FROM TABLE(GENERATOR(ROWCOUNT => 10000));
                    CREATE TABLE pile CLONE logs;
                    """);
            assertThat(distinctParquetFiles(folder)).isEqualTo(1);
            connection.executeScript("""
                    DROP TABLE logs;
                    CREATE DYNAMIC TABLE stacked TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) AS n FROM pile;
                    CREATE DYNAMIC TABLE spare CLONE stacked;
                    DROP DATABASE firn;
                    """);
        }
        try (Firn firn = Firn.open(folder);
                Connection connection = firn.connect()) {
            connection.executeScript("""
                    UNDROP DATABASE firn;
                    INSERT INTO pile VALUES (4);
                    ALTER DYNAMIC TABLE stacked REFRESH;
                    """);

            assertThat(connection.execute("""
                            SELECT (SELECT n FROM stacked), (SELECT n FROM spare),
                              (SELECT state FROM INFORMATION_SCHEMA.DYNAMIC_TABLES WHERE name = 'SPARE'),
                              (SELECT COUNT_IF(query_type = 'DROP') FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY),
                              (SELECT SUM(refreshes) FROM SNOWFLAKE.ACCOUNT_USAGE.DYNAMIC_TABLE_METERING_HISTORY)""").text()).containsExactly(List.of("7", "3", "SUSPENDED", "2", "2"));
        }
    }

    private static int distinctParquetFiles(Path folder) throws IOException {
        Set<Object> files = new HashSet<>();
        try (Stream<Path> all = Files.walk(folder.resolve("tables"))) {
            for (Path file :
                    all.filter(path -> path.toString().endsWith(".parquet")).toList()) {
                files.add(Files.readAttributes(file, java.nio.file.attribute.BasicFileAttributes.class)
                        .fileKey());
            }
        }
        return files.size();
    }

    @Test
    void closingCompletesASourceThatRunsInFirnsOwnSystem(@TempDir Path data) {
        CompletableFuture<Done> ended;
        try (Firn firn = Firn.open(data)) {
            Connection connection = firn.connect();
            connection.execute("CREATE TABLE notes AS SELECT 1 AS n");
            CompletableFuture<Subscription.Batch> first = new CompletableFuture<>();
            ended = connection
                    .changes("notes", Subscription.Start.snapshot())
                    .runForeach(first::complete, firn.system())
                    .toCompletableFuture();
            assertThat(first.join().changes()).hasSize(1);
        }
        assertThat(ended.join()).isEqualTo(Done.done());
    }

    @Test
    void closingCompletesASourceWhoseConsumerAsksForNothing(@TempDir Path data) {
        CompletableFuture<Done> ended;
        try (Firn firn = Firn.open(data);
                Connection connection = firn.connect()) {
            connection.execute("CREATE TABLE notes AS SELECT 1 AS n");
            ended = connection
                    .changes("notes", Subscription.Start.snapshot())
                    .runWith(Sink.never(), firn.system())
                    .toCompletableFuture();
        }
        assertThat(ended).isCompletedWithValue(Done.done());
    }
}

package dev.firn.runtime.statement.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.Result;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statements over a bucket that fails them part of the way. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BucketFaultTest {
    private FaultyBucket bucket;
    private Firn firn;
    private Connection connection;

    @BeforeAll
    void open(@TempDir Path data) throws IOException {
        bucket = new FaultyBucket();
        firn = Firn.wrap(() -> Instance.start(() -> Engine.start(DataFolder.open(data), bucket.config())));
        connection = firn.connect();
        connection.execute("CREATE STAGE lake URL = 's3://lake/'");
    }

    @AfterAll
    void close() {
        firn.close();
        bucket.close();
    }

    @BeforeEach
    void prepare() {
        bucket.refuses = request -> false;
        bucket.keys.addAll(List.of("a.csv", "b.csv"));
        connection.execute("CREATE OR REPLACE TABLE t (n INT)");
    }

    @Test
    void aCommittedCopySucceedsAndNamesWhatPurgeLeft() {
        bucket.refuses = request -> request.equals("HEAD b.csv") && committed();
        Result result = connection.execute("COPY INTO t FROM @lake PURGE = TRUE");
        assertThat(result.notices()).singleElement().asString().contains("left 1 of 2 files: s3://lake/b.csv.", "403");
        assertThat(bucket.keys).containsExactly("b.csv");
        assertThat(committed()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET        | LIST @lake
            GET a.csv  | COPY INTO t FROM @lake
            PUT out    | COPY INTO @lake/out FROM (SELECT 1) SINGLE = TRUE
            """)
    void aStalledTransferIsCancelled(String request, String statement) {
        assertThatThrownBy(cancelledAt(request, statement)::join)
                .cause()
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo("000604"));
        assertThat(committed()).isFalse();
    }

    @Test
    void aCancelDuringPurgeLeavesTheCopyASuccess() {
        Result result = cancelledAt("DELETE a.csv", "COPY INTO t FROM @lake PURGE = TRUE")
                .join();
        assertThat(result.notices()).singleElement().asString().contains("PURGE left 2 of 2 files");
        assertThat(committed()).isTrue();
    }

    /** The request gets no answer until the statement has ended. The SDK alone would wait for 90 seconds. */
    private CompletableFuture<Result> cancelledAt(String stalled, String statement) {
        CompletableFuture<Result> ended = new CompletableFuture<>();
        bucket.refuses = request -> {
            if (!request.strip().equals(stalled)) {
                return false;
            }
            connection.cancel();
            return ended.handle((result, failure) -> true).join();
        };
        return ended.completeAsync(() -> connection.execute(statement)).orTimeout(25, TimeUnit.SECONDS);
    }

    private boolean committed() {
        try (Connection other = firn.connect()) {
            return other.execute("SELECT * FROM t").rows().size() == 2;
        }
    }
}

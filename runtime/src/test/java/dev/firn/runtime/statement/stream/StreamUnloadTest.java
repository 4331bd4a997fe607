package dev.firn.runtime.statement.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.testkit.FirnTestKit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An unload is cut short by a folder that stands where its second file should go. */
class StreamUnloadTest {
    private static final String UNLOAD = """
        COPY INTO @outbox/%s FROM (SELECT n, REPEAT('x', 20) FROM changes ORDER BY n)
        FILE_FORMAT = (COMPRESSION = NONE) MAX_FILE_SIZE = 1 OVERWRITE = TRUE""";

    @TempDir
    Path folder;

    private final FirnTestKit kit = FirnTestKit.start();

    @BeforeEach
    void changeThreeRows() {
        kit.run("""
        CREATE TABLE source (n INT);
        CREATE TABLE arrived (n INT, padding TEXT);
        CREATE STREAM changes ON TABLE source;
        CREATE STAGE outbox URL = '%s';
        INSERT INTO source VALUES (1), (2), (3);
        """.formatted(folder.toUri()));
    }

    @AfterEach
    void close() {
        kit.close();
    }

    private Path interruptUnload() throws IOException {
        Path obstacle = Files.createDirectories(folder.resolve("a/data_0_0_1.csv/obstacle"));
        assertThatThrownBy(() -> kit.run(UNLOAD.formatted("a/"))).hasMessageContaining("data_0_0_1.csv");
        assertThat(collect()).containsExactly("1");
        kit.restart();
        assertThat(hasData()).isTrue();
        kit.run("INSERT INTO source VALUES (4)");
        return obstacle;
    }

    private List<String> collect() {
        kit.run("COPY INTO arrived FROM @outbox FORCE = TRUE PURGE = TRUE");
        return Lists.map(kit.query("SELECT n FROM arrived ORDER BY n"), row -> row.get(0));
    }

    private boolean hasData() {
        return kit.query("SELECT SYSTEM$STREAM_HAS_DATA('changes')").equals(List.of(List.of("true")));
    }

    @Test
    void theSameStatementCompletesItAndLeavesNewerChanges() throws IOException {
        MoreFiles.deleteRecursively(interruptUnload().getParent(), RecursiveDeleteOption.ALLOW_INSECURE);

        kit.run(UNLOAD.formatted("a/"));
        assertThat(collect()).containsExactly("1", "2", "3");
        kit.run(UNLOAD.formatted("a/"));
        assertThat(collect()).containsExactly("1", "2", "3", "4");
        assertThat(hasData()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"true, a", "false, b"})
    void anUnloadElsewhereCompletesItWhereItCan(boolean mended, String reached) throws IOException {
        Path obstacle = interruptUnload();
        if (mended) {
            MoreFiles.deleteRecursively(obstacle.getParent(), RecursiveDeleteOption.ALLOW_INSECURE);
        }

        assertThat(kit.connection().execute(UNLOAD.formatted("b/")).notices())
                .anyMatch(notice -> notice.contains("completed") && notice.contains("/" + reached + "/data"));

        assertThat(collect()).containsExactly("1", "2", "3", "4");
        assertThat(hasData()).isFalse();
    }

    @Test
    void inATransactionTheFilesAppearWithTheCommit() {
        kit.run("BEGIN; " + UNLOAD.formatted("a/") + "; ROLLBACK");
        assertThat(collect()).isEmpty();

        kit.run("BEGIN; " + UNLOAD.formatted("a/") + "; INSERT INTO arrived (n) SELECT -n FROM changes; COMMIT");
        assertThat(collect()).containsExactly("-3", "-2", "-1", "1", "2", "3");
        assertThat(hasData()).isFalse();
    }

    @Test
    void anEarlierUnloadOfATransactionIsCompletedThoughItsLastOneArrived() throws IOException {
        Path obstacle = Files.createDirectories(folder.resolve("a/data_0_0_1.csv/obstacle"));
        kit.run("BEGIN; " + UNLOAD.formatted("a/") + "; " + UNLOAD.formatted("b/") + "; COMMIT");
        assertThat(collect()).containsExactly("1", "1", "2", "3");
        kit.restart();
        assertThat(hasData()).isTrue();

        MoreFiles.deleteRecursively(obstacle.getParent(), RecursiveDeleteOption.ALLOW_INSECURE);
        kit.run(UNLOAD.formatted("a/"));
        assertThat(collect()).containsExactly("1", "1", "2", "2", "3", "3");
        assertThat(hasData()).isFalse();
    }

    @Test
    void inATransactionItAlsoUnloadsWhatOtherStatementsConsume() throws IOException {
        MoreFiles.deleteRecursively(interruptUnload().getParent(), RecursiveDeleteOption.ALLOW_INSECURE);

        kit.run("BEGIN; " + UNLOAD.formatted("a/") + "; INSERT INTO arrived (n) SELECT -n FROM changes; COMMIT");

        assertThat(collect()).containsExactly("-4", "1", "2", "3", "4");
        assertThat(hasData()).isFalse();
    }
}

package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFirn.class)
class ResultTest {
    private static final int MANY = 600_000;
    private static final String NUMBERS =
            "(SELECT SEQ8()::NUMBER(18) AS n FROM TABLE(GENERATOR(ROWCOUNT => " + MANY + ")))";

    private Connection connection;

    @BeforeEach
    void connect(Firn firn) {
        connection = firn.connect();
    }

    @AfterEach
    void disconnect() {
        connection.close();
    }

    private void assertFails(String sql, String code) {
        assertThatThrownBy(() -> connection.execute(sql))
                .isInstanceOfSatisfying(
                        FirnException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    }

    @Test
    void aLargeResultIsReadInOrderAndInLittleMemory() throws IOException {
        try (Result result = connection.execute("SELECT n, 'row ' || n FROM " + NUMBERS + " ORDER BY n DESC");
                BufferAllocator little = new RootAllocator(1 << 20);
                ArrowReader batches = result.arrow(little)) {
            long expected = MANY;
            while (batches.loadNextBatch()) {
                BigIntVector numbers =
                        (BigIntVector) batches.getVectorSchemaRoot().getVector("N");
                assertThat(numbers.get(0)).isEqualTo(expected - 1);
                expected -= numbers.getValueCount();
            }
            assertThat(expected).isZero();
            assertThat(result.rows().size()).isEqualTo(MANY);
            assertThat(result.rows().get(MANY - 1).text()).containsExactly("0", "row 0");
            assertThat(result.rows().subList(8191, 8193))
                    .extracting(row -> row.text(0))
                    .containsExactly("591808", "591807");
        }
    }

    @Test
    void aLargeResultCanBeScannedInPagesHoweverManyStatementsComeBetween() {
        Result result = connection.execute("SELECT n, n + 1 AS m FROM " + NUMBERS);
        result.close();
        assertThatThrownBy(result::rows).hasMessage("The result is closed.");
        connection.execute("SELECT 1");

        assertThat(connection.execute(sumOf(result)).text()).hasToString("[[" + MANY + "]]");
        runManyStatements();
        assertThat(connection.execute(sumOf(result)).text()).hasToString("[[" + MANY + "]]");
    }

    @Test
    void anOldResultCanBeScannedOnlyWhileItIsOpen() {
        Result closed = connection.execute("SELECT n, n + 1 AS m FROM " + NUMBERS);
        closed.close();
        try (Result open = connection.execute("SELECT n, n + 1 AS m FROM " + NUMBERS)) {
            runManyStatements();
            assertThat(connection.execute(sumOf(open)).text()).hasToString("[[" + MANY + "]]");
        }
        assertFails(sumOf(closed), "002003");
    }

    private static String sumOf(Result result) {
        return "SELECT SUM(m - n) FROM TABLE(RESULT_SCAN('" + result.queryId() + "'))";
    }

    private void runManyStatements() {
        for (int i = 0; i <= 1000; i++) {
            connection.execute("COMMIT");
        }
    }

    @Test
    void whatGoesWrongInAnyRowFailsTheStatement() {
        for (int row : List.of(0, 3_999_999)) {
            assertThatThrownBy(() -> connection.execute(
                            "SELECT 1 / (SEQ8() - ?) FROM TABLE(GENERATOR(ROWCOUNT => 4000000))", row))
                    .hasMessageMatching("Division by zero[^{}]*");
        }

        Result wide = connection.execute("SELECT n * n * n * 45 FROM " + NUMBERS);
        assertThat(wide.rows().size()).isEqualTo(MANY);
        assertThat(wide.rows().get(MANY - 1).text(0)).isEqualTo("9719951400080999955");
    }

    @Test
    void aQueryThatHasGivenSomeRowsCanBeCancelled() {
        connection.execute("ALTER SESSION SET STATEMENT_TIMEOUT_IN_SECONDS = 1");

        assertFails(
                "SELECT n FROM (SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => 1000000000000)))"
                        + " WHERE n < 500000 OR HASH(n) = 1",
                "000630");
    }

    @Test
    void aResultPastTheLimitIsRefused() {
        System.setProperty("firn.result.max-mb", "2");
        try {
            assertFails("SELECT n FROM " + NUMBERS, "900002");
        } finally {
            System.clearProperty("firn.result.max-mb");
        }
    }

    @Test
    void anyResultCanBeReadAsArrow() throws IOException {
        try (BufferAllocator memory = new RootAllocator();
                ArrowReader batches =
                        connection.execute("SHOW WAREHOUSES LIKE 'COMPUTE_WH'").arrow(memory)) {
            assertThat(batches.loadNextBatch()).isTrue();
            assertThat(batches.getVectorSchemaRoot().getVector("name").getObject(0))
                    .hasToString("COMPUTE_WH");
            assertThat(batches.loadNextBatch()).isFalse();
        }
    }
}

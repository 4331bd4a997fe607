package dev.firn.persistence.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Provokes each of DuckDB's errors that Firn knows by its text, so that an upgrade which rewords one fails here. */
class ExecutorErrorsTest {
    @TempDir
    Path folder;

    private SQLException provoke(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            return errorOf(statement, sql);
        }
    }

    private SQLException errorOf(Statement statement, String sql) {
        SQLException error = catchThrowableOfType(
                SQLException.class, () -> statement.execute(sql.replace("$DIR", folder.toString())));
        assertThat((Throwable) error).as(sql).isNotNull();
        return error;
    }

    private static RuntimeException translated(SQLException error, Width width) {
        return ExecutorErrors.translate(error, "", width, Plan.Values.ONE_ROW);
    }

    private static void assertCode(SQLException error, Width width, ErrorCode code) {
        assertThat(translated(error, width))
                .as(error.getMessage())
                .isInstanceOfSatisfying(
                        SqlException.class,
                        e -> assertThat(e.code()).as(error.getMessage()).isEqualTo(code));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            SUBQUERY_ROWS    # SELECT (SELECT range FROM range(2))
            OUT_OF_RESOURCES # SET memory_limit = '10MB'; SELECT list(range) FROM range(100000000)
            STORAGE          # FROM read_parquet('$DIR/missing.parquet')
            STORAGE          # SET enable_external_access = false; FROM read_parquet('$DIR/forbidden.parquet')
            UNSUPPORTED      # SELECT date_part('year', TIME '10:00:00')
            LIMIT_EXCEEDED   # SET max_expression_depth = 5; SELECT 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1
            LIMIT_EXCEEDED   # SET max_expression_depth = 20; CREATE MACRO m(x) AS x + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1; SELECT m(m(m(m(1))))
            INTERNAL         # SELECT 'depth' FROM FROM
            INTERNAL         # SELECT missing, 'depth'
            INTERNAL         # SELECT missing, error('FIRN|DIVISION_BY_ZERO|only quoted')
            INTERNAL         # SELECT missing, error('FIRN|nanoseconds')
            """)
    void anErrorHasOneCodeInEveryWidth(ErrorCode code, String sql) throws SQLException {
        SQLException error = provoke(sql);
        for (Width width : Width.values()) {
            assertCode(error, width, code);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            NUMBER_OUT_OF_RANGE # SELECT 2147483647 + 1
            NUMBER_OUT_OF_RANGE # SELECT 300::TINYINT
            NUMBER_OUT_OF_RANGE # SELECT '1000'::DECIMAL(2, 1)
            NUMBER_OUT_OF_RANGE # SELECT '1e99'::BIGINT
            NUMBER_OUT_OF_RANGE # SELECT '1e99'::HUGEINT
            INVALID_VALUE       # SELECT factorial(100)
            INVALID_VALUE       # SELECT chr(-1)
            """)
    void aBadValueIsBlamedOnlyOnceNumbersAreWide(ErrorCode code, String sql) throws SQLException {
        SQLException error = provoke(sql);
        assertThat(translated(error, Width.NARROW)).isInstanceOf(ExecutorErrors.TooNarrow.class);
        assertCode(error, Width.WIDE, code);
        assertThat(ExecutorErrors.isFatal(error)).isFalse();
    }

    @Test
    void whatFirnRaisesInSqlComesBackAsItWas() throws SQLException {
        SQLException raised =
                provoke("SELECT " + Sql.raise(ErrorCode.DIVISION_BY_ZERO, "'By ' || range") + " FROM range(1)");
        assertCode(raised, Width.NARROW, ErrorCode.DIVISION_BY_ZERO);
        assertThat(translated(raised, Width.NARROW)).hasMessage("By 0");
        assertThat(translated(provoke("SELECT error('" + Nanos.NEEDED + "')"), Width.NARROW))
                .isInstanceOf(Nanos.Needed.class);
    }

    @Test
    void aDamagedTableFileIsNotABadValue() throws IOException, SQLException {
        Path file = Files.writeString(folder.resolve("17-0123456789abcdef-1.parquet"), "These bytes are not Parquet.");
        SQLException error = provoke("FROM read_parquet('" + file + "')");
        assertThat(error.getMessage()).contains("Invalid Input Error");
        assertCode(error, Width.NARROW, ErrorCode.STORAGE);
    }

    @Test
    void anInterruptIsACancel() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            CompletableFuture<SQLException> error = CompletableFuture.supplyAsync(
                    () -> errorOf(statement, "SELECT max(hash(range)) FROM range(100000000000000)"));
            // The driver closes a statement that has failed, and then refuses to interrupt it.
            Awaitility.await().ignoreException(SQLException.class).until(() -> {
                if (!error.isDone()) {
                    Interrupts.interrupt(statement);
                }
                return error.isDone();
            });
            assertCode(error.join(), Width.NARROW, ErrorCode.CANCELLED);
        }
    }

    /** The query is the one for which {@link DuckDbInstance} turns late materialization off. */
    @Test
    void anInternalErrorIsFatalToTheInstance() throws SQLException {
        SQLException error = provoke("""
                COPY (SELECT range AS a, range AS b FROM range(10000)) TO '$DIR/rows.parquet';
                SELECT a, b FROM '$DIR/rows.parquet' WHERE file_row_number <> 3 ORDER BY a DESC LIMIT 3""");
        assertThat(error.getMessage()).contains("INTERNAL Error");
        assertThat(ExecutorErrors.isFatal(error)).isTrue();
        assertCode(error, Width.NARROW, ErrorCode.INTERNAL);
    }

    @Test
    void soIsAFatalError() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("file.db"));
                Statement statement = connection.createStatement()) {
            SQLException error = errorOf(
                    statement, "CREATE TABLE t AS SELECT 1; SET debug_checkpoint_abort = 'before_header'; CHECKPOINT");
            assertThat(error.getMessage()).contains("FATAL Error");
            assertThat(ExecutorErrors.isFatal(error)).isTrue();
            assertCode(error, Width.NARROW, ErrorCode.INTERNAL);
        }
    }

    @Test
    void aStreamThatFailsBeforeItsFirstRowsStillTellsWhy() {
        String sql = "SELECT " + Sql.raise(ErrorCode.DIVISION_BY_ZERO, "'By ' || range") + " FROM range(1)";
        try (Executor executor = new Executor(new ExecutorSettings(folder, folder.resolve("scratch"), 400L << 20, 1));
                BufferAllocator memory = new RootAllocator()) {
            executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
                assertThatThrownBy(() -> workspace.duckDb().stream(sql, memory, 2048, batch -> {}))
                        .hasMessage("By 0");
                workspace.duckDb().execute("SET SESSION jdbc_stream_results = true");
                return assertThatThrownBy(() -> workspace.duckDb().forEachBatch(sql, memory, 2048, batch -> {}))
                        .isInstanceOf(ExecutorErrors.ReasonLost.class);
            });
        }
    }
}

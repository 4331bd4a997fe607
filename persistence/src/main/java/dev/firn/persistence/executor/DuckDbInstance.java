package dev.firn.persistence.executor;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One in-memory DuckDB, opened on first use, that can reach nothing but the store and the scratch folder. */
final class DuckDbInstance implements AutoCloseable {
    private static final List<String> HARMFUL_OPTIMIZERS = List.of(
            // Fails with an internal error on a top N whose scan is filtered by row number, as deletes are.
            "late_materialization",
            // Groups a whole table before joining it to the few rows of a change.
            "partial_aggregate_pushdown");

    private final ExecutorSettings settings;
    private final Executor.Size size;
    private final long memoryBytes;
    private final LongAdder statements = new LongAdder();
    private @Nullable DuckDBConnection root;
    private boolean closed;

    DuckDbInstance(ExecutorSettings settings, Executor.Size size, long memoryBytes) {
        this.settings = settings;
        this.size = size;
        this.memoryBytes = memoryBytes;
    }

    /** Counts the statements that it runs. */
    LongAdder statements() {
        return statements;
    }

    synchronized DuckDBConnection connect() throws SQLException {
        if (closed) {
            throw new SqlException(ErrorCode.UNAVAILABLE, "Firn is shutting down.");
        }
        if (root == null) {
            root = open();
        }
        return root.duplicate();
    }

    private DuckDBConnection open() throws SQLException {
        Properties options = new Properties();
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty("threads", String.valueOf(size == Executor.Size.SMALL ? 1 : settings.threads()));
        options.setProperty("memory_limit", memoryBytes + "B");
        options.setProperty("temp_directory", folder(settings.scratch()) + "spill-" + UUID.randomUUID());
        DuckDBConnection connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:", options);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET GLOBAL TimeZone = 'UTC'");
            // Its caches keep an entry for every file ever read, deleted or not, until the memory limit is reached.
            statement.execute("SET GLOBAL parquet_metadata_cache = false");
            statement.execute("SET GLOBAL enable_external_file_cache = false");
            statement.execute("SET GLOBAL max_expression_depth = 5000");
            if (size == Executor.Size.SMALL) {
                // Handing reads to other threads costs small work a sixth of its time.
                statement.execute("SET GLOBAL async_threads = 0");
                statement.execute("SET GLOBAL read_ahead_depth = 0");
            }
            statement.execute("SET GLOBAL disabled_optimizers = " + Sql.text(String.join(",", disabledOptimizers())));
            statement.execute("SET allowed_directories = "
                    + Stream.of(folder(settings.store()), folder(settings.scratch()))
                            .flatMap(path -> Stream.of(Sql.text(path), Sql.path(path)))
                            .toList());
            statement.execute("SET enable_external_access = false");
        }
        JavaFunctions.register(connection);
        return connection;
    }

    /** With statistics, DuckDB writes a column without NULLs as required, and files that differ so cannot be concatenated. */
    private List<String> disabledOptimizers() {
        return size == Executor.Size.SMALL
                ? Lists.plus(HARMFUL_OPTIMIZERS, "statistics_propagation")
                : HARMFUL_OPTIMIZERS;
    }

    private static String folder(Path path) {
        return path.toAbsolutePath().normalize() + "/";
    }

    /** Lets go of the instance; connections that are still open keep it alive until they close. */
    synchronized void reset() {
        try {
            if (root != null) {
                root.close();
            }
        } catch (SQLException e) {
            throw new IllegalStateException("the executor did not close", e);
        } finally {
            root = null;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        reset();
    }
}

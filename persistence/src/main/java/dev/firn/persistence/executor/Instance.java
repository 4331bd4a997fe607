package dev.firn.persistence.executor;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.print.Sql;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One in-memory DuckDB, opened on first use, that can reach nothing but the store and the scratch folder. */
final class Instance implements AutoCloseable {
    private final ExecutorSettings settings;
    private final String name;
    private final long memoryBytes;
    private @Nullable DuckDBConnection root;
    private boolean closed;

    Instance(ExecutorSettings settings, String name, long memoryBytes) {
        this.settings = settings;
        this.name = name;
        this.memoryBytes = memoryBytes;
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
        options.setProperty("threads", String.valueOf(settings.threads()));
        options.setProperty("memory_limit", memoryBytes + "B");
        options.setProperty("temp_directory", folder(settings.scratch()) + "spill-" + name + "-" + UUID.randomUUID());
        DuckDBConnection connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:", options);
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute("SET GLOBAL TimeZone = 'UTC'");
            statement.execute("SET GLOBAL parquet_metadata_cache = true");
            statement.execute("SET GLOBAL max_expression_depth = 5000");
            // It fails with an internal error on a top N whose scan is filtered by row number, as deletes are.
            statement.execute("SET GLOBAL disabled_optimizers = 'late_materialization'");
            statement.execute("SET allowed_directories = "
                    + Stream.of(folder(settings.store()), folder(settings.scratch()))
                            .flatMap(path -> Stream.of(Sql.text(path), Sql.path(path)))
                            .toList());
            statement.execute("SET enable_external_access = false");
        }
        JavaFunctions.register(connection);
        return connection;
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

package dev.firn.persistence.executor;

import dev.firn.persistence.store.Io;
import dev.firn.planner.function.emit.KernelCall;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One piece of work's connection to DuckDB, which is not opened until a statement needs it. */
public final class DuckDbSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DuckDbSession.class);

    /** Reads a result before its statement closes. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(ResultSet result) throws SQLException, IOException;
    }

    private interface Action<T> {
        T run(Statement statement) throws SQLException, IOException;
    }

    private final DuckDbInstance instance;
    private final Width width;
    private final Cancellation cancellation;
    private @Nullable DuckDBConnection connection;
    private @Nullable String kernelScope;
    private Plan lastPrepared = Plan.Values.ONE_ROW;
    private int names;
    private int statements;

    DuckDbSession(DuckDbInstance instance, Width width, Cancellation cancellation) {
        this.instance = instance;
        this.width = width;
        this.cancellation = cancellation;
    }

    private DuckDBConnection connection() {
        try {
            if (connection == null) {
                connection = instance.connect();
            }
            return connection;
        } catch (SQLException e) {
            instance.reset();
            throw ExecutorErrors.translate(e, "connecting", Width.WIDE, Plan.Values.ONE_ROW);
        }
    }

    /** A name that none of its temporary tables has. */
    String newName() {
        return "s" + ++names;
    }

    /** How many it has run. */
    public int statements() {
        return statements;
    }

    /** Notes the plan that the next statement's errors most likely come from. */
    void prepared(Plan plan) {
        lastPrepared = plan;
    }

    /** Runs a query into a new temporary table, and counts its rows. */
    long create(String name, String query) {
        String sql = "CREATE TEMP TABLE " + name + " AS " + query;
        // Depending on how it is prepared, CREATE TABLE AS reports its row count as a result or as an update count.
        long reported = run(
                sql,
                statement ->
                        statement.execute(sql) ? first(statement.getResultSet()) : statement.getLargeUpdateCount());
        return reported >= 0 ? reported : query("SELECT count(*) FROM " + name, DuckDbSession::first);
    }

    private static long first(ResultSet result) throws SQLException {
        result.next();
        return result.getLong(1);
    }

    /** Hands over a query's rows once it has succeeded. Each batch is valid only during its call. */
    public void forEachBatch(String sql, BufferAllocator memory, int batchRows, Consumer<VectorSchemaRoot> consumer) {
        query(sql, result -> {
            try (ArrowReader reader = (ArrowReader) ((DuckDBResultSet) result).arrowExportStream(memory, batchRows)) {
                while (reader.loadNextBatch()) {
                    cancellation.check();
                    consumer.accept(reader.getVectorSchemaRoot());
                }
                // An interrupted stream may just end.
                cancellation.check();
                return true;
            } catch (IOException e) {
                String wrapped = String.valueOf(e.getMessage());
                throw new SQLException(wrapped.replaceFirst("(?s)^.*?CDataJniException.*?message=(.*)}$", "$1"), e);
            }
        });
    }

    /** Like {@link #forEachBatch}, but hands over rows as they are made, so it can fail after some. It costs 1 ms more. */
    public void stream(String sql, BufferAllocator memory, int batchRows, Consumer<VectorSchemaRoot> consumer) {
        execute("SET SESSION jdbc_stream_results = true");
        try {
            forEachBatch(sql, memory, batchRows, consumer);
            execute("SET SESSION jdbc_stream_results = false");
        } catch (ExecutorErrors.ReasonLost beforeAnyBatch) {
            execute("SET SESSION jdbc_stream_results = false");
            String name = newName();
            create(name, sql);
            forEachBatch("SELECT * FROM " + name, memory, batchRows, consumer);
        }
    }

    /** Runs work on the name of a relation with the reader's rows. It can be scanned only once, and only inside the work. */
    public <T> T scanOnce(ArrowReader rows, BufferAllocator memory, Function<String, T> work) {
        String name = newName();
        try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(memory)) {
            Data.exportArrayStream(memory, rows, stream);
            try {
                connection().registerArrowStream(name, stream);
                return work.apply(name);
            } finally {
                if (stream.snapshot().release != 0) {
                    stream.release();
                }
            }
        }
    }

    public void execute(String sql) {
        run(sql, statement -> statement.execute(sql));
    }

    public <T> T query(String sql, Reader<T> reader) {
        return run(sql, statement -> {
            statement.execute(sql);
            try (ResultSet result = statement.getResultSet()) {
                return reader.read(result);
            }
        });
    }

    private <T> T run(String sql, Action<T> action) {
        long start = System.nanoTime();
        statements++;
        instance.statements().increment();
        try (Statement statement = connection().createStatement()) {
            try {
                cancellation.enter(statement);
                if (kernelScope == null && sql.contains(KernelCall.FUNCTION)) {
                    kernelScope = JavaFunctions.enter(cancellation.scope());
                    statement.execute("SET VARIABLE " + KernelCall.SCOPE_VARIABLE + " = " + Sql.text(kernelScope));
                }
                T result = action.run(statement);
                // TRY hides a kernel's cancellation as if it were an error on a value.
                cancellation.check();
                return result;
            } finally {
                cancellation.leave(statement);
                LOG.trace("{} us: {}", (System.nanoTime() - start) / 1000, sql);
            }
        } catch (SQLException e) {
            cancellation.check();
            throw ExecutorErrors.translate(e, sql, width, lastPrepared);
        } catch (IOException e) {
            throw Io.failure(e, "A result could not be passed on: " + e.getMessage());
        }
    }

    @Override
    public void close() throws SQLException {
        Optional.ofNullable(kernelScope).ifPresent(JavaFunctions::leave);
        if (connection != null) {
            connection.close();
        }
    }
}

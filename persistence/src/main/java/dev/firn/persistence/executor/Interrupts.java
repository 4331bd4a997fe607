package dev.firn.persistence.executor;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops what a connection is running. The driver's own {@code Statement.cancel} does nothing once a streamed result has
 * begun, and the interrupt behind it is not public. With a driver that lacks it, a streamed result stops at its next batch.
 */
final class Interrupts {
    private static final Logger LOG = LoggerFactory.getLogger(Interrupts.class);

    private record DriverInternals(Field lock, Method interrupt) {}

    private static final Optional<DriverInternals> INTERNALS = find();

    private Interrupts() {}

    private static Optional<DriverInternals> find() {
        try {
            DriverInternals internals = new DriverInternals(
                    DuckDBConnection.class.getDeclaredField("connRefLock"),
                    DuckDBConnection.class.getDeclaredMethod("interrupt"));
            internals.lock().setAccessible(true);
            internals.interrupt().setAccessible(true);
            return Optional.of(internals);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            LOG.warn("With this DuckDB driver, cancelling a large query may take longer: {}", e.toString());
            return Optional.empty();
        }
    }

    static void interrupt(Statement statement) throws SQLException {
        if (INTERNALS.isEmpty()) {
            statement.cancel();
            return;
        }
        DuckDBConnection connection = statement.getConnection().unwrap(DuckDBConnection.class);
        try {
            Lock lock = (Lock) INTERNALS.get().lock().get(connection);
            lock.lock();
            try {
                INTERNALS.get().interrupt().invoke(connection);
            } finally {
                lock.unlock();
            }
        } catch (InvocationTargetException | IllegalAccessException e) {
            throw new SQLException(e);
        }
    }
}

package dev.firn.persistence.executor;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBConnection;

/**
 * Stops what a connection is running. The driver's own {@code Statement.cancel} does nothing once a streamed result has
 * begun, and the interrupt behind it is not public.
 */
final class Interrupts {
    private static final Field LOCK;
    private static final Method INTERRUPT;

    static {
        try {
            LOCK = DuckDBConnection.class.getDeclaredField("connRefLock");
            INTERRUPT = DuckDBConnection.class.getDeclaredMethod("interrupt");
            LOCK.setAccessible(true);
            INTERRUPT.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This DuckDB driver is not the one that Firn was built with", e);
        }
    }

    private Interrupts() {}

    static void interrupt(java.sql.Statement statement) throws SQLException {
        DuckDBConnection connection = statement.getConnection().unwrap(DuckDBConnection.class);
        try {
            Lock lock = (Lock) LOCK.get(connection);
            lock.lock();
            try {
                INTERRUPT.invoke(connection);
            } finally {
                lock.unlock();
            }
        } catch (InvocationTargetException | IllegalAccessException e) {
            throw new SQLException(e);
        }
    }
}

package dev.firn.runtime.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.access.Logins;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way behind {@link Firn} and {@link Connection}, for the command line, the server, the test kit and the load
 * tests. It calls package-private methods by reflection, so that the public classes need show nothing but their API.
 */
public final class Internals {
    private static final Method OPEN = method(Firn.class, "on", Supplier.class);
    private static final Method ENGINE = method(Firn.class, "engine");
    private static final Method CONNECT = method(Firn.class, "connect", Identity.class);
    private static final Method SESSION = method(Connection.class, "session");

    private Internals() {}

    /** Starts a node of any kind, and takes it over. A failure is a {@link FirnException}. */
    public static Firn open(Supplier<Engine> start) {
        return (Firn) call(OPEN, null, start);
    }

    public static Engine engine(Firn firn) {
        return (Engine) call(ENGINE, firn);
    }

    public static Logins logins(Firn firn) {
        return new Logins(engine(firn).node().catalogs());
    }

    /** A new session for a user whom {@link #logins} has let in. */
    public static Connection connect(Firn firn, Identity identity) {
        return (Connection) call(CONNECT, firn, identity);
    }

    /** To be used only between the connection's statements. */
    public static Session session(Connection connection) {
        return (Session) call(SESSION, connection);
    }

    /** The failure with its code and its place in the SQL. */
    public static SqlException cause(FirnException failure) {
        return (SqlException) requireNonNull(failure.getCause());
    }

    private static Method method(Class<?> owner, String name, Class<?>... parameters) {
        try {
            Method method = owner.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static Object call(Method method, @Nullable Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}

package dev.firn.runtime;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives tests one {@link Firn} for the whole run, as a parameter. Each keeps to a database of its own. */
public final class SharedFirn implements ParameterResolver {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private record Running(Firn firn) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            firn.close();
            MoreFiles.deleteRecursively(firn.dataFolder(), RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** A connection in a new, empty database. */
    public static Connection isolated(Firn firn) {
        Connection connection = firn.connect();
        connection.execute("CREATE DATABASE test_" + DATABASES.incrementAndGet());
        return connection;
    }

    /** Another connection in the same schema. */
    public static Connection beside(Firn firn, Connection other) {
        Connection connection = firn.connect();
        connection.execute("USE SCHEMA " + other.currentSchema().orElseThrow());
        return connection;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Firn.class;
    }

    @Override
    public Firn resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Running.class, key -> start(), Running.class)
                .firn();
    }

    private static Running start() {
        try {
            return new Running(Firn.open(Files.createTempDirectory("firn-test-")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

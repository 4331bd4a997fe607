package dev.firn.runtime.frontend.client;

import com.google.common.collect.Iterables;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.Result;
import dev.firn.runtime.internal.Internals;
import java.nio.file.Path;
import java.util.Optional;

/** A session of a Firn in this process. */
public final class LocalClient implements Client {
    private final Firn firn;
    private final Connection connection;
    private final Runnable onClose;

    public LocalClient(Firn firn, Runnable onClose) {
        this.firn = firn;
        this.connection = firn.connect();
        this.onClose = onClose;
    }

    @Override
    public TextResult execute(String sql) {
        try {
            Result result = connection.execute(sql);
            return new TextResult(
                    result.columns(),
                    Iterables.transform(result.rows(), Result.Row::text),
                    result.notices(),
                    result.elapsed(),
                    result::close);
        } catch (FirnException e) {
            throw Internals.cause(e);
        }
    }

    @Override
    public void cancel() {
        connection.cancel();
    }

    @Override
    public String activity() {
        return connection.activity();
    }

    @Override
    public Optional<String> currentSchema() {
        return connection.currentSchema();
    }

    @Override
    public boolean inTransaction() {
        return connection.inTransaction();
    }

    @Override
    public String place() {
        return firn.dataFolder().toString();
    }

    @Override
    public Path historyFile() {
        return firn.dataFolder().resolve("shell-history");
    }

    @Override
    public void close() {
        try {
            connection.close();
        } finally {
            onClose.run();
        }
    }
}

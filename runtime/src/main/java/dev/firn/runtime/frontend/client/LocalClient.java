package dev.firn.runtime.frontend.client;

import com.google.common.collect.Iterables;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.embedded.StatementResult;
import dev.firn.runtime.session.Identity;
import java.nio.file.Path;
import java.util.Optional;

/** A session of a Firn in this process. */
public final class LocalClient implements Client {
    private final Instance firn;
    private final LocalConnection connection;
    private final Runnable onClose;

    public LocalClient(Instance firn, Runnable onClose) {
        this.firn = firn;
        this.connection = firn.connect(Identity.LOCAL);
        this.onClose = onClose;
    }

    @Override
    public TextResult execute(String sql) {
        StatementResult result = connection.execute(sql);
        return new TextResult(
                result.columns(),
                Iterables.transform(result.values(), result::text),
                result.notices(),
                result.elapsed(),
                result::close);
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
        return firn.engine().folder().toString();
    }

    @Override
    public Path historyFile() {
        return firn.engine().folder().resolve("shell-history");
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

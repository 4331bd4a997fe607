package dev.firn.persistence.executor;

import dev.firn.planner.error.CancelScope;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets another thread stop a piece of work. Once cancelled, it stays so. */
public final class Cancellation {
    private static final Logger LOG = LoggerFactory.getLogger(Cancellation.class);

    private final Set<Statement> running = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;
    private final CancelScope scope = new CancelScope(this::isCancelled);

    public void cancel() {
        cancelled = true;
        interruptRunning();
    }

    /** An interrupt that lands just before a statement starts is lost, so repeat it until the statement has ended. */
    private void interruptRunning() {
        for (Statement statement : running) {
            try {
                Interrupts.interrupt(statement);
            } catch (SQLException e) {
                LOG.debug("The statement ended before it could be cancelled", e);
            }
        }
        if (!running.isEmpty()) {
            CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(this::interruptRunning);
        }
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void check() {
        scope.check();
    }

    public CancelScope scope() {
        return scope;
    }

    void enter(Statement statement) {
        running.add(statement);
        check();
    }

    void leave(Statement statement) {
        running.remove(statement);
    }
}

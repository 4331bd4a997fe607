package dev.firn.runtime.frontend.server.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.MoreExecutors;
import dev.firn.persistence.journal.RequestLog;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.session.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sessions of one server, found by their tokens. */
public final class ClientSessions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClientSessions.class);

    /** As the main thread has, so that a statement may nest as deeply as on the command line. */
    private static final long STACK_BYTES = 8 << 20;

    private static final long CLOSING_SECONDS = 30;

    final Path folder;
    final Limits limits;
    final InstantSource clock;
    final HeldResults results;
    final RequestLog requestLog;

    /** One thread for each busy session. In a bounded pool, statements that wait for a lock could starve its holder. */
    final ExecutorService workers = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(null, work, "firn-statement", STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    });

    private final Map<Long, ClientSession> sessions = new ConcurrentHashMap<>();
    private final Semaphore queueSlots;
    private final Predicate<Identity> isLoginValid;
    private volatile boolean draining;

    /**
     * Empties the folder, and keeps results and uploads there.
     *
     * @param isLoginValid whether a user could still log in as before
     */
    public ClientSessions(
            Path folder, Limits limits, InstantSource clock, Predicate<Identity> isLoginValid, RequestLog requestLog)
            throws IOException {
        this.requestLog = requestLog;
        this.isLoginValid = isLoginValid;
        ServerScratch.delete(folder);
        this.folder = Files.createDirectories(folder);
        this.limits = limits;
        this.clock = clock;
        this.results = new HeldResults(folder, limits, clock);
        this.queueSlots = new Semaphore(limits.queuedStatements());
    }

    /**
     * Takes over the connection, and closes it if there can be no session.
     *
     * @param application the driver's name
     * @param parameters the session parameters of the login
     */
    public synchronized ClientSession open(LocalConnection connection, String application, JsonNode parameters) {
        try {
            if (draining) {
                throw new Draining();
            } else if (sessions.size() >= limits.sessions()) {
                throw new SqlException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The server has its limit of " + limits.sessions()
                                + " sessions. Close some, or raise firn.server.limits.sessions.");
            }
            ClientParameters.apply(parameters, connection.session());
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
        ClientSession session = new ClientSession(this, connection, application);
        sessions.put(session.id(), session);
        return session;
    }

    public ClientSession byToken(String token) {
        ClientSession session = find(token, tokens -> tokens.expiryOf(token).isPresent());
        if (!clock.instant().isBefore(session.tokens.expiryOf(token).orElseThrow())) {
            throw new SqlException(ErrorCode.TOKEN_EXPIRED, "The session's token has expired. Renew it.");
        }
        return session;
    }

    public ClientSession byMasterToken(String token) {
        return find(token, tokens -> SessionTokens.same(token, tokens.master()));
    }

    public ClientSession byChunkToken(String token, String queryId) {
        return find(token, tokens -> SessionTokens.same(token, tokens.chunks(queryId)));
    }

    private ClientSession find(String token, Predicate<SessionTokens> genuine) {
        ClientSession session = SessionTokens.sessionOf(token)
                .map(sessions::get)
                .filter(claimed -> genuine.test(claimed.tokens))
                .orElseThrow(ClientSessions::gone);
        if (!isLoginValid.test(session.identity())) {
            throw new SqlException(ErrorCode.SESSION_GONE, Identity.ENDED);
        }
        session.touch();
        return session;
    }

    static SqlException gone() {
        return new SqlException(
                ErrorCode.SESSION_GONE,
                "The session no longer exists: it was closed, it was silent for too long, or the server restarted."
                        + " Any transaction was rolled back. Log in again.");
    }

    /** A draining server still lets an open transaction finish. */
    void admit(boolean mustWait, boolean inTransaction) {
        if (draining && !inTransaction) {
            throw new Draining();
        } else if (mustWait && !queueSlots.tryAcquire()) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The server has its limit of " + limits.queuedStatements() + " queued statements. Wait for some to"
                            + " end, or raise firn.server.limits.queued-statements.");
        }
    }

    void leaveQueue() {
        queueSlots.release();
    }

    /** Rolls back and frees what the session holds. May block. */
    public void close(ClientSession session) {
        sessions.remove(session.id());
        session.close();
    }

    /** Frees what clients have left behind. May block. */
    public void sweep() {
        results.expire();
        Instant now = clock.instant();
        for (ClientSession session : sessions.values()) {
            if (!isLoginValid.test(session.identity())) {
                LOG.info("Session {} ends, because its login no longer stands", session.id());
                close(session);
            } else if (session.sweep(now)) {
                LOG.info("Session {} ends, because its client has been silent", session.id());
                close(session);
            }
        }
    }

    /** Refuses new work from now on. */
    public synchronized void drain() {
        draining = true;
    }

    public boolean draining() {
        return draining;
    }

    /** Whether no statement runs, no transaction is open and no result is half read. */
    public boolean isIdle() {
        return sessions.values().stream().noneMatch(ClientSession::busy) && !results.beingRead();
    }

    /** SYSTEM$CANCEL_ALL_QUERIES, which reaches the other sessions of its own user. */
    boolean cancelAll(ClientSession caller, long id) {
        ClientSession target = sessions.get(id);
        if (target == null
                || !Objects.equals(target.identity().user(), caller.identity().user())) {
            return false;
        }
        if (!target.equals(caller)) {
            target.cancelAll();
        }
        return true;
    }

    public void cancelAll() {
        sessions.values().forEach(ClientSession::cancelAll);
    }

    @Override
    public void close() {
        drain();
        sessions.values().forEach(this::close);
        if (!MoreExecutors.shutdownAndAwaitTermination(workers, Duration.ofSeconds(CLOSING_SECONDS))) {
            LOG.warn("Some statements did not stop");
        }
        ServerScratch.delete(folder);
    }

    /** The server is about to stop, and the request has not been started. */
    public static final class Draining extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Draining() {
            super("The server is stopping. Try again shortly, or use another node.");
        }
    }
}

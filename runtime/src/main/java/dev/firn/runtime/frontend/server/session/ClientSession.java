package dev.firn.runtime.frontend.server.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.messaging.Problems;
import dev.firn.persistence.journal.RequestLog;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client that has logged in. Its requests run one after another, in the order of their arrival. */
public final class ClientSession {
    private static final Logger LOG = LoggerFactory.getLogger(ClientSession.class);

    private record Queued(SqlRequest request, JsonNode body) {}

    final SessionTokens tokens;
    final ClientSessions all;
    final LocalConnection connection;

    /** The driver's name. */
    final String application;

    private final Identity identity;
    private final UploadedFiles uploaded;
    private final RecentRequests recent;
    private final Deque<Queued> queue = new ArrayDeque<>();
    private @Nullable SqlRequest running;
    private volatile Instant lastSeen;
    private volatile boolean inTransaction;
    private boolean closed;

    ClientSession(ClientSessions all, LocalConnection connection, String application) {
        this.all = all;
        this.identity = connection.session().identity();
        this.connection = connection;
        this.recent = new RecentRequests(all.results);
        this.tokens = new SessionTokens(id());
        this.uploaded = new UploadedFiles(all.folder.resolve("uploads-" + id()));
        this.application = application;
        this.lastSeen = all.clock.instant();
    }

    long id() {
        return connection.session().id();
    }

    public Identity identity() {
        return identity;
    }

    public UploadedFiles uploaded() {
        return uploaded;
    }

    /** The data of the reply to the login. */
    public ObjectNode loginReply() {
        Session session = connection.session();
        ObjectNode data = Protocol.object().put("sessionId", id());
        data.set("parameters", ClientParameters.report(session.parameters()));
        data.putObject("sessionInfo")
                .put("databaseName", session.scope().database().orElse(null))
                .put("schemaName", session.scope().schema().orElse(null))
                .put("warehouseName", session.scope().warehouse())
                .put("roleName", session.identity().role());
        return data.put("token", freshToken())
                .put("masterToken", tokens.master())
                .put("validityInSeconds", all.limits.tokenLife().toSeconds())
                .put("masterValidityInSeconds", all.limits.sessionTimeout().toSeconds());
    }

    /** The data of the reply to a renewal. */
    public ObjectNode renewalReply() {
        return Protocol.object()
                .put("sessionId", id())
                .put("sessionToken", freshToken())
                .put("masterToken", tokens.master())
                .put("validityInSecondsST", all.limits.tokenLife().toSeconds())
                .put("validityInSecondsMT", all.limits.sessionTimeout().toSeconds());
    }

    private String freshToken() {
        return tokens.access(all.clock.instant().plus(all.limits.tokenLife()));
    }

    public String chunkToken(String queryId) {
        return tokens.chunks(queryId);
    }

    /** Notes that the client is still there. */
    public void touch() {
        lastSeen = all.clock.instant();
    }

    /**
     * Starts or queues a request. A request id that was sent before gives the first request, so nothing runs twice.
     *
     * @param firstSent when the client says that it first sent this, as drivers do in a retry
     */
    public synchronized SqlRequest submit(String requestId, Optional<Instant> firstSent, JsonNode body) {
        Optional<SqlRequest> known = recent.byRequestId(requestId);
        if (known.isPresent()) {
            return known.get();
        } else if (closed) {
            throw ClientSessions.gone();
        }
        all.admit(running != null, inTransaction);
        boolean tooOld = firstSent
                .filter(sent -> sent.plus(RequestLog.MEMORY).isBefore(all.clock.instant()))
                .isPresent();
        SqlRequest request =
                remember(new SqlRequest(requestId, body.path("asyncExec").asBoolean(), tooOld));
        if (running == null) {
            start(new Queued(request, body));
        } else {
            queue.add(new Queued(request, body));
        }
        return request;
    }

    private SqlRequest remember(SqlRequest request) {
        recent.add(request);
        return request;
    }

    private void start(Queued next) {
        running = next.request();
        next.request().start();
        all.workers.execute(() -> finish(next.request(), new RequestRunner(this, next.request(), next.body()).run()));
    }

    private void finish(SqlRequest request, Optional<SqlRequest.Failure> failure) {
        synchronized (this) {
            inTransaction = connection.inTransaction();
            running = null;
            request.end(failure);
            Queued next = queue.poll();
            if (next != null) {
                all.leaveQueue();
                start(next);
            }
            if (!closed) {
                return;
            }
        }
        release();
    }

    /** The request with this query id, or the one of which it is a part. */
    public synchronized SqlRequest byQueryId(String queryId) {
        return recent.byQueryId(queryId)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Statement " + Values.quote(queryId) + " did not run in this session, or is too old."));
    }

    public HeldResult result(String queryId) {
        return all.results
                .find(queryId)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Statement " + queryId + " succeeded, but the server no longer holds its result."));
    }

    /** A cancellation can overtake its request, which then fails on arrival. */
    public synchronized void cancelRequest(String requestId) {
        recent.byRequestId(requestId)
                .ifPresentOrElse(this::cancel, () -> endUnstarted(remember(new SqlRequest(requestId, false, false))));
    }

    public synchronized void cancel(SqlRequest request) {
        request.cancel();
        if (queue.removeIf(entry -> entry.request().equals(request))) {
            all.leaveQueue();
            endUnstarted(request);
        }
    }

    private void endUnstarted(SqlRequest request) {
        request.end(Optional.of(new SqlRequest.Failure(Problems.CANCELLED, inTransaction)));
    }

    synchronized void cancelAll() {
        recent.unfinished().forEach(this::cancel);
    }

    /** Whether stopping now would cost the client some work. */
    synchronized boolean busy() {
        return running != null || inTransaction;
    }

    /** Cancels the statements of a client that has gone silent, and says whether its session should end. */
    synchronized boolean sweep(Instant now) {
        Duration silence = Duration.between(lastSeen, now);
        if (silence.compareTo(all.limits.abandonedAfter()) < 0) {
            return false;
        }
        recent.unfinished().stream().filter(request -> !request.async()).forEach(this::cancel);
        return running == null && (inTransaction || silence.compareTo(all.limits.sessionTimeout()) >= 0);
    }

    /** Cancels everything. The rest is freed by the thread of the running request, if there is one. */
    void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            cancelAll();
            if (running != null) {
                return;
            }
        }
        release();
    }

    private void release() {
        try {
            connection.close();
        } catch (RuntimeException e) {
            LOG.warn("Session {} did not close cleanly", id(), e);
        }
        synchronized (this) {
            recent.dropAllResults();
        }
        uploaded.discardAll();
    }
}

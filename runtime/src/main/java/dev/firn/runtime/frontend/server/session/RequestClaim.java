package dev.firn.runtime.frontend.server.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import dev.firn.persistence.journal.RequestLog;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.runtime.embedded.StatementResult;
import dev.firn.runtime.frontend.protocol.JsonCells;
import dev.firn.runtime.session.Claim;
import dev.firn.runtime.session.Session;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a request apply once. Its first run stores the outcome in the {@link RequestLog}, where a later run finds it. */
final class RequestClaim implements Claim {
    private static final Logger LOG = LoggerFactory.getLogger(RequestClaim.class);
    private static final int MAX_RESULT_CHARACTERS = 4096;

    /** What a cell costs beside its text, so that NULLs are bounded too. */
    private static final int CELL = 2;

    private final Session session;
    private final RequestLog log;
    private final SqlRequest request;
    private final Supplier<byte[]> key;
    private final Catalog temporaries;
    private final List<FirstOutcome.StoredResult> results = new ArrayList<>();
    private long charactersLeft = MAX_RESULT_CHARACTERS;
    private boolean taken;
    private boolean durable;
    private @Nullable FirstOutcome first;

    RequestClaim(Session session, RequestLog log, SqlRequest request, JsonNode body) {
        this.session = session;
        this.log = log;
        this.request = request;
        this.temporaries = session.temporaries().objects();
        // The key includes the SQL and its values, so that a client that reuses a request id does not lose a write.
        String sender = session.identity().user() + "/" + request.requestId() + "/";
        this.key = Suppliers.memoize(() -> Hashing.sha256()
                .hashString(
                        sender + body.path("bindings") + body.path("sqlText").asText(), UTF_8)
                .asBytes());
    }

    @Override
    public void beforeEffect() {
        beforeCommit();
        if (!durable) {
            log.sync(key.get());
            durable = true;
        }
    }

    @Override
    public void beforeCommit() {
        if (taken) {
            return;
        }
        if (request.tooOld()) {
            check();
            throw new SqlException(
                    ErrorCode.ALREADY_APPLIED,
                    "By the client's clock this request was first sent over an hour ago, so Firn no longer knows whether it ran."
                            + " Look whether it took effect, and if not, send it as a new request.");
        }
        refuseAfter(log.claim(key.get(), FirstOutcome.unknown(request.id()).encode()));
        taken = true;
    }

    @Override
    public void check() {
        if (!taken) {
            refuseAfter(log.find(key.get()));
        }
    }

    private void refuseAfter(Optional<byte[]> earlier) {
        if (earlier.isPresent()) {
            first = FirstOutcome.decode(earlier.get());
            throw new SqlException(
                    ErrorCode.ALREADY_APPLIED, "This request has been sent before, as query " + first.queryId() + ".");
        }
    }

    boolean isTaken() {
        return taken;
    }

    /** Keeps a statement's result for a repeated request, unless the results together are too large. */
    void keep(int type, StatementResult result) {
        List<Field> fields = result.columns();
        List<List<@Nullable String>> cells = new ArrayList<>();
        fields.forEach(field -> charactersLeft -= field.name().length() + CELL);
        for (Iterator<List<@Nullable Object>> rows = result.values().iterator();
                charactersLeft >= 0 && rows.hasNext(); ) {
            List<@Nullable String> texts = Lists.zip(
                    rows.next(), fields, (value, field) -> value == null ? null : JsonCells.text(value, field.type()));
            texts.forEach(text -> charactersLeft -= CELL + (text == null ? 0 : text.length()));
            cells.add(texts);
        }
        if (charactersLeft >= 0) {
            results.add(new FirstOutcome.StoredResult(type, Lists.map(fields, FirstOutcome.Column::of), cells));
        }
    }

    void succeeded() {
        if (session.transaction().isPresent()) {
            settle(FirstOutcome.unrepeatable(
                    request.id(), "It ran inside a transaction, and took effect only if that was committed."));
        } else if (!session.temporaries().objects().equals(temporaries)) {
            settle(FirstOutcome.unrepeatable(
                    request.id(), "It succeeded, but its temporary objects belong to the session that sent it."));
        } else if (charactersLeft < 0) {
            settle(FirstOutcome.unrepeatable(request.id(), "It succeeded, but its result was too large to keep."));
        } else {
            settle(FirstOutcome.succeeded(request.id(), results));
        }
    }

    /** Gives the outcome of an earlier run, if there was one: this one may have failed just because of what that did. */
    Optional<FirstOutcome> failed(Problem problem) {
        settle(FirstOutcome.failed(request.id(), problem));
        try {
            return taken || first != null
                    ? Optional.ofNullable(first)
                    : log.find(key.get()).map(FirstOutcome::decode);
        } catch (SqlException e) {
            LOG.debug("Cannot look for an earlier run of query {}", request.id(), e);
            return Optional.empty();
        }
    }

    private void settle(FirstOutcome outcome) {
        try {
            if (taken) {
                log.settle(key.get(), outcome.encode());
            }
        } catch (SqlException e) {
            LOG.warn(
                    "The outcome of query {} was not kept, so a repetition will be refused: {}",
                    request.id(),
                    e.getMessage());
        }
    }
}

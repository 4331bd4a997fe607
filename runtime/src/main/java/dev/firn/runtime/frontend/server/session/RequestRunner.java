package dev.firn.runtime.frontend.server.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.persistence.journal.RequestLog;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.type.Field;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.embedded.StatementResult;
import dev.firn.runtime.frontend.protocol.BoundValues;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.protocol.ResultFormat;
import dev.firn.runtime.frontend.protocol.StatementTypes;
import dev.firn.runtime.frontend.protocol.UntypedTimes;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.session.SessionParameters.Parameter;
import dev.firn.runtime.session.Submission;
import dev.firn.runtime.statement.dml.Batches;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Runs a session's requests on its connection, and leaves their results ready to send. One thread at a time. */
final class RequestRunner {

    private final LocalConnection connection;
    private final Session session;
    private final String application;
    private final HeldResults results;
    private final UploadedFiles uploaded;
    private final LongPredicate cancelAll;
    private final RequestLog requestLog;

    RequestRunner(
            LocalConnection connection,
            String application,
            HeldResults results,
            UploadedFiles uploaded,
            LongPredicate cancelAll,
            RequestLog requestLog) {
        this.cancelAll = cancelAll;
        this.connection = connection;
        this.session = connection.session();
        this.requestLog = requestLog;
        this.application = application;
        this.results = results;
        this.uploaded = uploaded;
    }

    Optional<SqlRequest.Failure> run(SqlRequest request, JsonNode body) {
        Runnable restore = () -> {};
        Problem problem;
        try {
            request.checkCancelled();
            restore = ClientParameters.apply(body.path("parameters"), session);
            once(request, body);
            return Optional.empty();
        } catch (RuntimeException | Error e) {
            problem = Protocol.problem(e);
        } finally {
            restore.run();
            uploaded.discard(request.requestId());
        }
        return Optional.of(new SqlRequest.Failure(problem, connection.inTransaction()));
    }

    /** Runs the request, or else answers as its first run did. */
    private void once(SqlRequest request, JsonNode body) {
        RequestClaim claim = new RequestClaim(session, requestLog, request, body);
        boolean wasInTransaction = connection.inTransaction();
        try {
            statements(request, claim, body);
            claim.succeeded();
        } catch (RuntimeException | Error e) {
            Problem problem = Protocol.problem(e);
            FirstOutcome first = claim.failed(problem).orElseThrow(() -> new SqlException(problem));
            if (!wasInTransaction) {
                session.rollback();
            }
            repeat(request, first);
        }
    }

    private void repeat(SqlRequest request, FirstOutcome first) {
        List<FirstOutcome.StoredResult> stored = first.results();
        if (stored == null) {
            throw new SqlException(first.refusal());
        }
        List<String> notices = List.of("This request had already been applied, as query " + first.queryId()
                + ". This is that answer: nothing ran again.");
        List<String> ids = Lists.map(stored, result -> stored.size() == 1 ? request.id() : request.addPart());
        Lists.pair(ids, stored)
                .forEach((id, result) -> results.keep(
                        id,
                        data(id, result.type(), notices),
                        ResultFormat.JSON,
                        result.fields(),
                        result.rows().iterator(),
                        () -> {}));
        if (stored.size() > 1) {
            keepSeveral(request, ids, Lists.map(stored, FirstOutcome.StoredResult::type), notices);
        }
    }

    private void statements(SqlRequest request, RequestClaim claim, JsonNode body) {
        String sql = body.path("sqlText").asText();
        List<SqlText> pieces = StatementSplitter.split(sql);
        int expected = Integer.parseInt(session.parameters().get(Parameter.MULTI_STATEMENT_COUNT));
        if (pieces.isEmpty()) {
            throw new SqlException(ErrorCode.EMPTY_STATEMENT, "Empty SQL statement.");
        } else if (expected != 0 && expected != pieces.size()) {
            throw new SqlException(
                    ErrorCode.STATEMENT_COUNT,
                    "Actual statement count " + pieces.size() + " did not match the desired statement count " + expected
                            + ". Send one at a time, or set MULTI_STATEMENT_COUNT to their number, or to 0 for any.");
        } else if (pieces.size() == 1) {
            statement(request, claim, request.id(), sql, body);
        } else if (!body.path("bindings").isEmpty()) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "Bound values are not supported with several statements. Send one at a time.");
        } else {
            several(request, claim, pieces, body);
        }
    }

    private void several(SqlRequest request, RequestClaim claim, List<SqlText> pieces, JsonNode body) {
        List<String> ids = new ArrayList<>();
        List<Integer> types = new ArrayList<>();
        for (int i = 0; i < pieces.size(); i++) {
            String id = request.addPart();
            try {
                types.add(statement(request, claim, id, pieces.get(i).sql(), body));
            } catch (SqlException e) {

                throw SqlException.causedBy(
                        e,
                        e.code(),
                        "Statement " + (i + 1) + " of " + pieces.size() + " failed, and those before it have run. "
                                + e.getMessage());
            }
            ids.add(id);
        }
        keepSeveral(request, ids, types, List.of());
    }

    private void keepSeveral(SqlRequest request, List<String> ids, List<Integer> types, List<String> notices) {
        Rows done = new Columns<String>()
                .text("multiple statement execution", text -> text)
                .row("Multiple statements executed successfully.");
        ObjectNode data = data(request.id(), StatementTypes.SEVERAL, notices)
                .put("resultIds", String.join(",", ids))
                .put("resultTypes", String.join(",", Lists.map(types, String::valueOf)));
        results.keep(
                request.id(),
                data,
                ResultFormat.JSON,
                done.columns(),
                done.values().iterator(),
                () -> {});
    }

    /** Gives the statement's type. */
    private int statement(SqlRequest request, RequestClaim claim, String id, String sql, JsonNode body) {
        BoundValues values = BoundValues.read(body.path("bindings"));
        if (application.startsWith("Python")) {
            values = UntypedTimes.restore(
                    values,
                    () -> connection.timeParameters(sql),
                    session.parameters().settings().zone());
        }
        Submission submission =
                new Submission(id, claim, uploaded.of(request.requestId()).orElse(null), cancelAll, request::watch);
        if (body.path("describeOnly").asBoolean()) {
            return describe(request, id, connection.describe(sql, values.first(), submission));
        }
        try (StatementResult result = values.batch()
                ? connection.executeBatch(sql, values.rows(), submission)
                : connection.execute(SqlText.of(sql), values.first(), submission)) {
            if (request.async()) {
                session.past().keepUntilScanned(id);
            }
            List<Field> columns = result.columns();
            int type = StatementTypes.of(request.statement(), columns);
            boolean query = type == StatementTypes.SELECT;
            // Of several statements, a later one may yet claim the request.
            if (claim.isTaken() || !id.equals(request.id())) {
                claim.keep(type, result);
            }
            List<List<@Nullable Object>> rows = result.values();
            results.keep(
                    id,
                    data(id, type, result.notices())
                            .put("numberOfBinds", values.first().size()),
                    query
                            ? ClientParameters.resultFormat(session.parameters(), application)
                                    .exactFor(columns, rows)
                            : ResultFormat.JSON,
                    columns,
                    rows.iterator(),
                    query ? request::checkCancelled : () -> {});
            return type;
        }
    }

    private int describe(SqlRequest request, String id, LocalConnection.Signature description) {
        List<Field> columns = description.columns();
        int type = StatementTypes.of(request.statement(), columns);
        ObjectNode data = data(id, type, List.of())
                .put("numberOfBinds", description.parameters())
                .put("arrayBindSupported", request.statement() instanceof Dml.Insert insert && Batches.takes(insert));
        results.keep(id, data, ResultFormat.JSON, columns, Collections.emptyIterator(), () -> {});
        return type;
    }

    private ObjectNode data(String id, int type, List<String> notices) {
        ObjectNode data = Protocol.object()
                .put("queryId", id)
                .put("statementTypeId", type)
                .put("version", 1)
                .put("arrayBindSupported", type == StatementTypes.INSERT)
                .put("finalDatabaseName", session.scope().database().orElse(null))
                .put("finalSchemaName", session.scope().schema().orElse(null))
                .put("finalWarehouseName", session.scope().warehouse())
                .put("finalRoleName", session.identity().role());
        data.set("parameters", ClientParameters.report(session.parameters()));
        ObjectNode extras = data.putObject(Protocol.EXTRAS).put("inTransaction", connection.inTransaction());
        notices.forEach(extras.putArray("notices")::add);
        return data;
    }

    /** What a login's reply says of the new session. */
    ObjectNode loginReply() {
        ObjectNode data = Protocol.object().put("sessionId", session.id());
        data.set("parameters", ClientParameters.report(session.parameters()));
        data.putObject("sessionInfo")
                .put("databaseName", session.scope().database().orElse(null))
                .put("schemaName", session.scope().schema().orElse(null))
                .put("warehouseName", session.scope().warehouse())
                .put("roleName", session.identity().role());
        return data;
    }
}

package dev.firn.runtime.frontend.server.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of a client's request, which leaves its results ready to send. */
final class RequestRunner {
    private final ClientSession client;
    private final LocalConnection connection;
    private final Session session;
    private final SqlRequest request;
    private final JsonNode body;
    private final RequestClaim claim;

    /** To be made when the request's turn has come, since it notes the state of the session. */
    RequestRunner(ClientSession client, SqlRequest request, JsonNode body) {
        this.client = client;
        this.connection = client.connection;
        this.session = connection.session();
        this.request = request;
        this.body = body;
        this.claim = new RequestClaim(session, client.all.requestLog, request, body);
    }

    Optional<SqlRequest.Failure> run() {
        Runnable restore = () -> {};
        Problem problem;
        try {
            request.checkCancelled();
            restore = ClientParameters.apply(body.path("parameters"), session);
            once();
            return Optional.empty();
        } catch (RuntimeException | Error e) {
            problem = Protocol.problem(e);
        } finally {
            restore.run();
            client.uploaded().discard(request.requestId());
        }
        return Optional.of(new SqlRequest.Failure(problem, connection.inTransaction()));
    }

    /** Runs the request, or else answers as its first run did. */
    private void once() {

        boolean wasInTransaction = connection.inTransaction();
        try {
            statements();
            claim.succeeded();
        } catch (RuntimeException | Error e) {
            Problem problem = Protocol.problem(e);
            FirstOutcome first = claim.failed(problem).orElseThrow(() -> new SqlException(problem));
            if (!wasInTransaction) {
                session.rollback();
            }
            repeat(first);
        }
    }

    private void repeat(FirstOutcome first) {
        List<FirstOutcome.StoredResult> stored = first.results();
        if (stored == null) {
            throw new SqlException(first.refusal());
        }
        List<String> notices = List.of("This request had already been applied, as query " + first.queryId()
                + ". This is that answer: nothing ran again.");
        List<String> ids = Lists.map(stored, result -> stored.size() == 1 ? request.id() : request.addPart());
        Lists.pair(ids, stored)
                .forEach((id, result) ->
                        keepAsJson(id, data(id, result.type(), notices), result.fields(), result.rows()));
        if (stored.size() > 1) {
            keepSeveral(ids, Lists.map(stored, FirstOutcome.StoredResult::type), notices);
        }
    }

    private void statements() {
        String sql = body.path("sqlText").asText();
        List<SqlText> statements = StatementSplitter.split(sql);
        int expected = Integer.parseInt(session.parameters().get(Parameter.MULTI_STATEMENT_COUNT));
        if (statements.isEmpty()) {
            throw new SqlException(ErrorCode.EMPTY_STATEMENT, "Empty SQL statement.");
        } else if (expected != 0 && expected != statements.size()) {
            throw new SqlException(
                    ErrorCode.STATEMENT_COUNT,
                    "Actual statement count " + statements.size() + " did not match the desired statement count "
                            + expected
                            + ". Send one at a time, or set MULTI_STATEMENT_COUNT to their number, or to 0 for any.");
        } else if (statements.size() == 1) {
            statement(request.id(), sql);
        } else if (!body.path("bindings").isEmpty()) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "Bound values are not supported with several statements. Send one at a time.");
        } else {
            several(statements);
        }
    }

    private void several(List<SqlText> statements) {
        List<String> ids = new ArrayList<>();
        List<Integer> types = new ArrayList<>();
        for (int i = 0; i < statements.size(); i++) {
            String id = request.addPart();
            try {
                types.add(statement(id, statements.get(i).sql()));
            } catch (SqlException e) {
                throw SqlException.causedBy(
                        e,
                        e.code(),
                        "Statement " + (i + 1) + " of " + statements.size() + " failed, and those before it have run. "
                                + e.getMessage());
            }
            ids.add(id);
        }
        keepSeveral(ids, types, List.of());
    }

    private void keepSeveral(List<String> ids, List<Integer> types, List<String> notices) {
        Rows done = new Columns<String>()
                .text("multiple statement execution", text -> text)
                .row("Multiple statements executed successfully.");
        ObjectNode data = data(request.id(), StatementTypes.SEVERAL, notices)
                .put("resultIds", String.join(",", ids))
                .put("resultTypes", String.join(",", Lists.map(types, String::valueOf)));
        keepAsJson(request.id(), data, done.columns(), done.values());
    }

    /** Gives the statement's type. */
    private int statement(String id, String sql) {
        BoundValues values = BoundValues.read(body.path("bindings"));
        if (client.application.startsWith("Python")) {
            values = UntypedTimes.restore(
                    values,
                    () -> connection.timeParameters(sql),
                    session.parameters().settings().zone());
        }
        Submission submission = new Submission(
                id,
                claim,
                client.uploaded().of(request.requestId()).orElse(null),
                other -> client.all.cancelAll(client, other),
                request::watch);
        if (body.path("describeOnly").asBoolean()) {
            return describe(id, connection.describe(sql, values.first(), submission));
        }
        try (StatementResult result = values.batch()
                ? connection.executeBatch(sql, values.rows(), submission)
                : connection.execute(SqlText.of(sql), values.first(), submission)) {
            if (request.async()) {
                session.past().keepUntilScanned(id);
            }
            List<Field> columns = result.columns();
            int type = StatementTypes.of(request.statement(), columns);

            // Of several statements, a later one may yet claim the request.
            if (claim.isTaken() || !id.equals(request.id())) {
                claim.keep(type, result);
            }
            List<List<@Nullable Object>> rows = result.values();
            ObjectNode data = data(id, type, result.notices())
                    .put("numberOfBinds", values.first().size());
            if (type == StatementTypes.SELECT) {
                ResultFormat format = ClientParameters.resultFormat(session.parameters(), client.application)
                        .exactFor(columns, rows);
                client.all.results.keep(id, data, format, columns, rows.iterator(), request::checkCancelled);
            } else {
                keepAsJson(id, data, columns, rows);
            }
            return type;
        }
    }

    private int describe(String id, LocalConnection.Signature description) {
        List<Field> columns = description.columns();
        int type = StatementTypes.of(request.statement(), columns);
        ObjectNode data = data(id, type, List.of())
                .put("numberOfBinds", description.parameters())
                .put("arrayBindSupported", request.statement() instanceof Dml.Insert insert && Batches.takes(insert));
        keepAsJson(id, data, columns, List.of());
        return type;
    }

    /** Does not check for a cancel, because the result may report a write that has committed. */
    private void keepAsJson(String id, ObjectNode data, List<Field> columns, List<List<@Nullable Object>> rows) {
        client.all.results.keep(id, data, ResultFormat.JSON, columns, rows.iterator(), () -> {});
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
}

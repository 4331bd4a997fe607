package dev.firn.runtime.frontend.server.session;

import dev.firn.actors.messaging.Cbor;
import dev.firn.actors.messaging.Problems;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.protocol.JsonCells;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link RequestLog} keeps of a request's first run. With neither results nor a problem, that run has not ended.
 *
 * @param results one for each statement
 */
record FirstOutcome(
        int format,
        String queryId,
        @Nullable List<StoredResult> results,
        @Nullable Problem problem) {
    private static final int FORMAT = 1;

    /** A result's column, with its type as DESCRIBE shows it. */
    record Column(String name, String type) {
        static Column of(Field field) {
            return new Column(field.name(), field.type().toString());
        }

        SqlType sqlType() {
            String[] parts = (type.replace(")", "") + ",0,0").split("[(,]", -1);
            SqlType.Kind kind = parts[0].equals("VARCHAR") ? SqlType.Kind.TEXT : SqlType.Kind.valueOf(parts[0]);
            return new SqlType(kind, Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
        }
    }

    /** A statement's result, with its cells as the protocol spells them. */
    record StoredResult(int type, List<Column> columns, List<List<@Nullable String>> cells) {
        List<Field> fields() {
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> Field.of(
                            i + 1, columns.get(i).name(), columns.get(i).sqlType()))
                    .toList();
        }

        List<List<@Nullable Object>> rows() {
            List<Field> fields = fields();
            return Lists.map(
                    cells,
                    row -> Lists.zip(
                            row, fields, (cell, field) -> cell == null ? null : JsonCells.read(cell, field.type())));
        }
    }

    static FirstOutcome unknown(String queryId) {
        return new FirstOutcome(FORMAT, queryId, null, null);
    }

    static FirstOutcome succeeded(String queryId, List<StoredResult> results) {
        return new FirstOutcome(FORMAT, queryId, results, null);
    }

    static FirstOutcome failed(String queryId, Problem problem) {
        return new FirstOutcome(
                FORMAT,
                queryId,
                null,
                new Problem(problem.code(), Problems.shorten(problem.message()), problem.position()));
    }

    /** A success whose result cannot be given again. */
    static FirstOutcome unrepeatable(String queryId, String why) {
        return failed(queryId, refusal(queryId, why));
    }

    /** Why there are no results. */
    Problem refusal() {
        return problem != null
                ? problem
                : refusal(
                        queryId,
                        "That run has not ended, or its node has stopped. Look whether it took effect, and if not, send it as a new request.");
    }

    private static Problem refusal(String queryId, String why) {
        return new Problem(
                ErrorCode.ALREADY_APPLIED,
                "This request has been sent before, as query " + queryId + ", and is not run again. " + why,
                null);
    }

    byte[] encode() {
        return Cbor.encode(this);
    }

    static FirstOutcome decode(byte[] bytes) {
        FirstOutcome outcome = Cbor.decode(bytes, FirstOutcome.class);
        if (outcome.format() != FORMAT) {
            throw JournalEntry.unknown("request/" + outcome.format());
        }
        return outcome;
    }
}

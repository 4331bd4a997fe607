package dev.firn.runtime.frontend.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.embedded.StatementResult;
import dev.firn.runtime.frontend.protocol.Protocol;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One request's session. It gives rows as JSON objects, with names in lower case and instants in milliseconds. */
final class UserSql implements AutoCloseable {
    private final LocalConnection connection;

    /** Takes over the connection. An empty role is the user's default. */
    UserSql(LocalConnection connection, String role) {
        this.connection = connection;
        connection.session().recordInHistory(false);
        try {
            if (!role.isEmpty()) {
                connection.execute("USE ROLE IDENTIFIER(?)", Name.spell(role));
            }
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** A page asks every few seconds, so only what changes something goes into the query history. */
    ObjectNode act(String sql, Object... parameters) {
        connection.session().recordInHistory(true);
        try (StatementResult result = connection.execute(sql, parameters)) {
            ObjectNode outcome = Protocol.object();
            result.notices().forEach(outcome.putArray("notices")::add);
            return outcome.set("rows", json(result));
        }
    }

    ArrayNode rows(String sql, Object... parameters) {
        try (StatementResult result = connection.execute(sql, parameters)) {
            return json(result);
        }
    }

    /** A part of a page that can fail by itself: its {@code rows}, whether a limit {@code cut} them, and any {@code error}. */
    ObjectNode section(String sql, Object... parameters) {
        ObjectNode section = Protocol.object();
        try (StatementResult result = connection.execute(sql, parameters)) {
            section.put("cut", result.cut()).set("rows", json(result));
        } catch (SqlException e) {
            // Without its place, since the user has not seen the statement.
            section.put("error", e.problem().message()).putArray("rows");
        }
        return section;
    }

    private static ArrayNode json(StatementResult result) {
        ArrayNode rows = Protocol.JSON.createArrayNode();
        List<Field> columns = result.columns();
        for (List<@Nullable Object> row : result.values()) {
            ObjectNode cells = rows.addObject();
            for (int i = 0; i < columns.size(); i++) {
                cells.set(
                        columns.get(i).name().toLowerCase(Locale.ROOT),
                        json(row.get(i), columns.get(i).type()));
            }
        }
        return rows;
    }

    private static JsonNode json(@Nullable Object value, SqlType type) {
        if (value instanceof Instant instant) {
            return Protocol.JSON.getNodeFactory().numberNode(instant.toEpochMilli());
        } else if (value instanceof String text && (type.is(SqlType.Kind.ARRAY) || type.is(SqlType.Kind.OBJECT))) {
            try {
                return Protocol.JSON.readTree(text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return Protocol.JSON.valueToTree(value instanceof BigDecimal number ? (Object) number.doubleValue() : value);
    }

    @Override
    public void close() {
        connection.close();
    }
}

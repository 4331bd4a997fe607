package dev.firn.runtime.frontend.server.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.primitives.Longs;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.protocol.ResultFormat;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.session.SessionParameters;
import dev.firn.runtime.session.SessionParameters.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Session parameters as clients send and read them. */
final class ClientParameters {
    /**
     * Snowflake's parameters that would change results, and that Firn lacks. Other unknown names pass, because each
     * release of a driver sends a few of its own unasked.
     */
    private static final Pattern LACKING = Pattern.compile(".*PUT_FORMAT|TIMESTAMP_.*|TWO_DIGIT_CENTURY_START"
            + "|ROWS_PER_RESULTSET|STRICT_JSON_OUTPUT|SEARCH_PATH|SIMULATED_DATA_SHARING_CONSUMER");

    /** What a driver is told unless it has set another value. JDBC needs the CLIENT_ numbers to fetch chunks, and the
     * two JDBC_ flags so as not to shift times by its JVM's zone. */
    private static final Map<String, String> DRIVER_DEFAULTS = Map.of(
            "CLIENT_PREFETCH_THREADS", "4",
            "CLIENT_MEMORY_LIMIT", "1536",
            "CLIENT_RESULT_CHUNK_SIZE", "160",
            "JDBC_USE_SESSION_TIMEZONE", "true",
            "JDBC_FORMAT_DATE_WITH_TIMEZONE", "true",
            "TIMESTAMP_LTZ_OUTPUT_FORMAT", "",
            "TIMESTAMP_TZ_OUTPUT_FORMAT", "");

    /** Values that a driver cannot change. Only the highest threshold keeps every driver from staging array binds. */
    private static final Map<String, String> IMPOSED = Map.of(
            "CLIENT_TELEMETRY_ENABLED", "false",
            "CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false",
            "CLIENT_STAGE_ARRAY_BINDING_THRESHOLD", Integer.toString(Integer.MAX_VALUE));

    private ClientParameters() {}

    /** Sets the values in the session, or refuses one that Firn cannot honour. It gives the way to put back the old ones. */
    static Runnable apply(JsonNode given, Session session) {
        SessionParameters before = session.parameters();
        Map<String, @Nullable String> values = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : given.properties()) {
            if (!entry.getValue().isNull()) {
                String name = entry.getKey().toUpperCase(Locale.ROOT);
                read(new Option(name, new Option.Text(entry.getValue().asText()), new Position(1, 1)))
                        .ifPresent(value -> values.put(name, value));
            }
        }
        set(session, values);
        values.replaceAll((name, value) -> before.given(name));
        return () -> set(session, values);
    }

    private static void set(Session session, Map<String, @Nullable String> values) {
        session.change(scope -> {
            SessionParameters parameters = scope.parameters();
            for (Map.Entry<String, @Nullable String> value : values.entrySet()) {
                parameters = parameters.with(value.getKey(), value.getValue());
            }
            return scope.with(parameters);
        });
    }

    /** Nothing for a parameter that the session does not keep. */
    private static Optional<String> read(Option option) {
        try {
            Optional<String> value = SessionParameters.isDriversOwn(option.name())
                    ? Optional.of(option.text())
                    : Parameter.named(option.name()).map(known -> known.read(option));
            if (value.isEmpty()) {
                checkHarmless(option);
            }
            return value;
        } catch (SqlException e) {
            // Without the place, since no SQL has it.
            throw SqlException.causedBy(e, e.code(), e.problem().message());
        }
    }

    private static void checkHarmless(Option option) {
        String only =
                SessionParameters.FIXED.getOrDefault(option.name(), SessionParameters.FIXED_OUTPUT.get(option.name()));
        if (only == null ? LACKING.matcher(option.name()).matches() : !only.equals(option.keyword())) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "The session parameter " + option.name()
                            + (only == null
                                    ? " is not supported."
                                    : " is supported only with the value " + only + "."));
        }
    }

    /** What drivers read from a login's reply, and again from each statement's. */
    static ArrayNode report(SessionParameters parameters) {
        Map<String, String> values = new TreeMap<>(DRIVER_DEFAULTS);
        values.putAll(parameters.driversOwn());
        values.putAll(IMPOSED);
        values.putAll(SessionParameters.FIXED_OUTPUT);
        for (Parameter parameter : List.of(Parameter.AUTOCOMMIT, Parameter.TIMEZONE)) {
            values.put(parameter.name(), parameters.get(parameter));
        }
        ArrayNode all = Protocol.JSON.createArrayNode();
        values.forEach((name, text) -> all.addObject().put("name", name).set("value", typed(text)));
        return all;
    }

    private static JsonNode typed(String text) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        Long number = Longs.tryParse(text);
        if (number != null) {
            return nodes.numberNode(number);
        }
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
                ? nodes.booleanNode(Boolean.parseBoolean(text))
                : nodes.textNode(text);
    }

    /** The format for a driver, which is known by the name that it logged in with. */
    static ResultFormat resultFormat(SessionParameters parameters, String application) {
        Parameter own = switch (application) {
            case "JDBC" -> Parameter.JDBC_QUERY_RESULT_FORMAT;
            case "PythonConnector", "PythonSnowpark" -> Parameter.PYTHON_CONNECTOR_QUERY_RESULT_FORMAT;
            case "Go" -> Parameter.GO_QUERY_RESULT_FORMAT;
            default -> null;
        };
        if (own == null
                || parameters
                        .get(parameters.isSet(own) ? own : Parameter.QUERY_RESULT_FORMAT)
                        .equals("JSON")) {
            return ResultFormat.JSON;
        }
        return own == Parameter.GO_QUERY_RESULT_FORMAT ? ResultFormat.ARROW_FOR_GO : ResultFormat.ARROW;
    }
}

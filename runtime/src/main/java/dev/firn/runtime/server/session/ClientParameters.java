package dev.firn.runtime.server.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.protocol.Protocol;
import dev.firn.runtime.protocol.ResultFormat;
import dev.firn.runtime.session.Parameters;
import dev.firn.runtime.session.Parameters.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Session parameters as clients send and read them. */
final class ClientParameters {
    /** Tunes the driver or a service that Firn lacks, and cannot change a result. */
    private static final Pattern DRIVERS_OWN = Pattern.compile(
            "(CLIENT|JDBC|ODBC|JS|PYTHON|GO|GCS|ENABLE|SNOWPARK|QUERY_CONTEXT|_).*|TRACING|SERVICE_NAME|ROWS_PER_RESULTSET_HINT");

    private ClientParameters() {}

    /** Sets what Firn acts on, and refuses what it cannot honour. Gives the way to put the old values back. */
    static Runnable apply(JsonNode given, Parameters parameters) {
        Map<Parameter, String> values = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : given.properties()) {
            if (entry.getValue().isNull()) {
                continue;
            }
            String name = entry.getKey().toUpperCase(Locale.ROOT);
            Option option = new Option(name, new Option.Text(entry.getValue().asText()), new Position(1, 1));
            Optional<Parameter> known = Parameter.named(name);
            try {
                if (known.isPresent()) {
                    values.put(known.get(), known.get().read(option));
                } else if (!DRIVERS_OWN.matcher(name).matches()) {
                    checkHarmless(option);
                }
            } catch (SqlException e) {
                throw SqlException.causedBy(e, e.code(), e.problem().message());
            }
        }
        List<Runnable> undo = new ArrayList<>();
        values.forEach((parameter, value) -> {
            String before = parameters.get(parameter);
            undo.add(
                    parameters.isSet(parameter)
                            ? () -> parameters.set(parameter, before)
                            : () -> parameters.unset(parameter));
            parameters.set(parameter, value);
        });
        return () -> undo.forEach(Runnable::run);
    }

    private static void checkHarmless(Option option) {
        String only = Parameters.FIXED.getOrDefault(option.name(), Parameters.FIXED_OUTPUT.get(option.name()));
        if (only == null ? !Parameters.WITHOUT_EFFECT.contains(option.name()) : !only.equals(option.keyword())) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "The session parameter " + option.name()
                            + (only == null
                                    ? " is not supported."
                                    : " is supported only with the value " + only + "."));
        }
    }

    /** What drivers read from a login's reply, and again from each statement's. */
    static ArrayNode report(Parameters parameters) {
        ArrayNode all = Protocol.JSON.createArrayNode();
        Function<String, ObjectNode> named = name -> all.addObject().put("name", name);
        for (Parameter flag : List.of(Parameter.AUTOCOMMIT, Parameter.JS_TREAT_INTEGER_AS_BIGINT)) {
            named.apply(flag.name()).put("value", Boolean.parseBoolean(parameters.get(flag)));
        }
        named.apply("TIMEZONE").put("value", parameters.get(Parameter.TIMEZONE));
        new TreeMap<>(Parameters.FIXED_OUTPUT)
                .forEach((name, format) -> named.apply(name).put("value", format));
        named.apply("TIMESTAMP_LTZ_OUTPUT_FORMAT").put("value", "");
        named.apply("TIMESTAMP_TZ_OUTPUT_FORMAT").put("value", "");
        named.apply("CLIENT_TELEMETRY_ENABLED").put("value", false);
        // The only value at which every driver keeps array binds inside the request.
        named.apply("CLIENT_STAGE_ARRAY_BINDING_THRESHOLD").put("value", Integer.MAX_VALUE);
        return all;
    }

    /** @param application the driver's name, as it logged in */
    static ResultFormat resultFormat(Parameters parameters, String application) {
        Parameter own = switch (application) {
            case "JDBC" -> Parameter.JDBC_QUERY_RESULT_FORMAT;
            case "PythonConnector", "PythonSnowpark" -> Parameter.PYTHON_CONNECTOR_QUERY_RESULT_FORMAT;
            default -> null;
        };
        return own == null
                ? ResultFormat.JSON
                : ResultFormat.valueOf(parameters.get(parameters.isSet(own) ? own : Parameter.QUERY_RESULT_FORMAT));
    }
}

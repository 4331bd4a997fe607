package dev.firn.runtime.frontend.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.embedded.ParameterValues;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A request's {@code bindings}, as the values that a connection takes.
 *
 * @param rows one, unless the values came as arrays
 */
public record BoundValues(List<List<@Nullable Object>> rows, boolean batch) {
    private static final long DAY_MILLIS = 86_400_000;

    public static BoundValues read(JsonNode bindings) {
        JsonNode first = bindings.path("1").path("value");
        boolean batch = first.isArray();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (int row = 0; row < (batch ? first.size() : 1); row++) {
            rows.add(new ArrayList<>(bindings.size()));
        }
        for (int number = 1; number <= bindings.size(); number++) {
            JsonNode binding = bindings.get(Integer.toString(number));
            if (binding == null) {
                throw new SqlException(ErrorCode.BINDING, "Bind parameter " + number + " has no value.");
            }
            JsonNode values = binding.path("value");
            if (values.isArray() != batch || (batch && values.size() != rows.size())) {
                throw new SqlException(
                        ErrorCode.BINDING, "Bind parameters 1 and " + number + " have different numbers of values.");
            }
            String type = binding.path("type").asText();
            for (int row = 0; row < rows.size(); row++) {
                rows.get(row).add(value(number, type, batch ? values.get(row) : values));
            }
        }
        return new BoundValues(rows, batch);
    }

    /** The first row. */
    public List<@Nullable Object> first() {
        return rows.isEmpty() ? List.of() : rows.get(0);
    }

    private static @Nullable Object value(int number, String type, JsonNode node) {
        if (node.isNull() || node.isMissingNode()) {
            return null;
        }
        String text = node.isValueNode() ? node.asText() : node.toString();
        try {
            return switch (type.toUpperCase(Locale.ROOT)) {
                case "TEXT", "ANY" -> text;
                case "FIXED", "DECFLOAT" -> Numbers.parse(text);
                case "REAL" -> Values.parse(text, SqlType.FLOAT, null, Settings.DEFAULT);
                case "BOOLEAN" -> Values.parse(text, SqlType.BOOLEAN, null, Settings.DEFAULT);
                case "BINARY" -> HexFormat.of().parseHex(text);
                case "DATE" -> LocalDate.ofEpochDay(Math.floorDiv(Long.parseLong(text), DAY_MILLIS));
                case "TIME" -> Epochs.parse(text, 9, SqlType.Kind.TIME);
                case "TIMESTAMP", "TIMESTAMP_NTZ" -> Epochs.parse(text, 9, SqlType.Kind.TIMESTAMP_NTZ);
                case "TIMESTAMP_LTZ" -> Epochs.parse(text, 9, SqlType.Kind.TIMESTAMP_LTZ);
                case "TIMESTAMP_TZ" -> Epochs.parse(text, 9, SqlType.Kind.TIMESTAMP_TZ);
                case "VARIANT", "OBJECT", "ARRAY" -> new ParameterValues.JsonValue(text);
                default ->
                    throw new SqlException(
                            ErrorCode.UNSUPPORTED,
                            "Bind parameter " + number + " has the type " + Values.quote(type)
                                    + ", which is not supported.");
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.BINDING,
                    "Bind parameter " + number + ": " + Values.quote(text) + " is not a value of the type " + type
                            + ".");
        }
    }
}

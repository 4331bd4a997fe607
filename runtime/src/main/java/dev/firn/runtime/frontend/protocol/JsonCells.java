package dev.firn.runtime.frontend.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in JSON, where every cell is a string or null. */
public final class JsonCells {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private JsonCells() {}

    /** Writes rows joined by commas, with no brackets around the whole. */
    static void write(List<Field> columns, List<List<@Nullable Object>> rows, OutputStream out) throws IOException {
        try (JsonGenerator json = Protocol.JSON.createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            json.setRootValueSeparator(new com.fasterxml.jackson.core.io.SerializedString(","));
            for (List<@Nullable Object> row : rows) {
                json.writeStartArray();
                for (int i = 0; i < columns.size(); i++) {
                    Object value = row.get(i);
                    json.writeString(
                            value == null ? null : text(value, columns.get(i).type()));
                }
                json.writeEndArray();
            }
        }
    }

    public static String text(Object value, SqlType type) {
        return switch (type.kind()) {
            case NUMBER, TEXT, NULL, VARIANT, OBJECT, ARRAY -> Values.render(value, type, Settings.DEFAULT);
            case FLOAT -> ((Double) value).isInfinite() ? ((Double) value > 0 ? "inf" : "-inf") : value.toString();
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case BINARY -> HEX.formatHex((byte[]) value);
            case DATE -> Long.toString(((LocalDate) value).toEpochDay());
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ ->
                Epochs.seconds(value, type.precision()).toPlainString();
            case TIMESTAMP_TZ -> Epochs.seconds(value, type.precision()).toPlainString() + " " + Epochs.offset(value);
        };
    }

    /** A cell's value, of the class that its {@link SqlType.Kind} names. */
    public static Object read(String cell, SqlType type) {
        return switch (type.kind()) {
            case TEXT, NULL, VARIANT, OBJECT, ARRAY -> cell;
            case NUMBER -> new BigDecimal(cell);
            case FLOAT -> Double.valueOf(cell.replace("inf", "Infinity"));
            case BOOLEAN -> cell.equals("1");
            case BINARY -> HEX.parseHex(cell);
            case DATE -> LocalDate.ofEpochDay(Long.parseLong(cell));
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> Epochs.parse(cell, 0, type.kind());
        };
    }
}

package dev.firn.runtime.frontend.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The description of a result's columns, {@code rowtype}. */
public final class RowTypes {
    private RowTypes() {}

    public static ArrayNode write(List<Field> columns) {
        ArrayNode all = Protocol.JSON.createArrayNode();
        for (Field column : columns) {
            SqlType type = column.type();
            boolean sized = type.is(Kind.TEXT) || type.is(Kind.BINARY);
            boolean scaled = type.is(Kind.NUMBER) || type.is(Kind.TIME) || type.holdsTimestamp();
            all.addObject()
                    .put("name", column.name())
                    .put("database", "")
                    .put("schema", "")
                    .put("table", "")
                    .put("type", name(type))
                    .put("nullable", column.nullable())
                    .put("length", sized ? Integer.valueOf(type.precision()) : null)
                    .put("byteLength", sized ? Integer.valueOf(bytes(type)) : null)
                    .put("precision", scaled ? Integer.valueOf(precision(type)) : null)
                    .put("scale", scaled ? Integer.valueOf(scale(type)) : null);
        }
        return all;
    }

    public static List<Field> read(JsonNode rowtype) {
        List<Field> columns = new ArrayList<>();
        for (JsonNode column : rowtype) {
            columns.add(Field.of(columns.size() + 1, column.path("name").asText(), type(column)));
        }
        return columns;
    }

    private static SqlType type(JsonNode column) {
        String name = column.path("type").asText();
        int scale = column.path("scale").asInt();
        return switch (name) {
            case "fixed" -> SqlType.number(column.path("precision").asInt(), scale);
            case "real" -> SqlType.FLOAT;
            default ->
                new SqlType(
                        Kind.valueOf(name.toUpperCase(Locale.ROOT)),
                        column.path("length").asInt(scale),
                        0);
        };
    }

    static String name(SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> "fixed";
            case FLOAT -> "real";
            default -> type.kind().name().toLowerCase(Locale.ROOT);
        };
    }

    static int precision(SqlType type) {
        return type.is(Kind.NUMBER) ? type.precision() : 0;
    }

    /** The digits after the point, of a number or of a time's seconds. */
    static int scale(SqlType type) {
        return type.is(Kind.TIME) || type.holdsTimestamp() ? type.precision() : type.scale();
    }

    private static int bytes(SqlType type) {
        return type.is(Kind.TEXT) ? (int) Math.min(4L * type.precision(), SqlType.MAX_TEXT_LENGTH) : type.precision();
    }
}

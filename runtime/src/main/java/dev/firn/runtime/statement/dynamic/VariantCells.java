package dev.firn.runtime.statement.dynamic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;

/** The OBJECT and ARRAY cells of monitoring rows. */
final class VariantCells {
    private VariantCells() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    /** The JSON in VARIANT's canonical form. */
    static Object cell(JsonNode object) {
        return Values.parse(object.toString(), SqlType.VARIANT, null, Settings.DEFAULT);
    }
}

package dev.firn.runtime.dynamic;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;

/** The OBJECT cells of monitoring rows. */
final class Json {
    private Json() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** In the one spelling that a VARIANT has. */
    static Object cell(ObjectNode object) {
        return Values.parse(object.toString(), SqlType.VARIANT, null, Settings.DEFAULT);
    }
}

package dev.firn.planner.function.library;

import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Xml;
import dev.firn.planner.type.SqlType;

/** Reading XML. */
final class XmlFunctions {
    private XmlFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("XML");
        f.java(
                "PARSE_XML",
                "text str, boolean disable_auto_convert = FALSE",
                "An element as an object: `@` is its tag, `$` its content and `@name` an attribute. NULL for empty text.",
                SqlType.OBJECT,
                in -> in.text(0).isBlank() ? null : Json.write(Xml.parse(in.text(0), !in.flag(1))));
        f.java(
                "CHECK_XML",
                "text str, boolean disable_auto_convert = FALSE",
                "NULL for valid XML, else what is wrong with it.",
                SqlType.TEXT,
                Kernel.errorOf(in -> in.text(0).isBlank() ? null : Xml.parse(in.text(0), false)));
        f.java(
                "XMLGET",
                "object element, text tag, int instance = 0",
                "A child element with that tag, counted from 0; NULL if there is none.",
                SqlType.OBJECT,
                in -> in.integer(2) < 0
                        ? null
                        : Xml.children(in.object(0), in.text(1))
                                .skip(in.integer(2))
                                .findFirst()
                                .map(Json::write)
                                .orElse(null));
        return f;
    }
}

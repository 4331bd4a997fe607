package dev.firn.planner.function.library;

import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Building and changing objects. */
final class ObjectFunctions {
    private static final Kernel CONSTRUCT = Kernel.seeingNulls("OBJECT_CONSTRUCT", in -> construct(in, false));
    private static final Kernel CONSTRUCT_KEEP_NULL =
            Kernel.seeingNulls("OBJECT_CONSTRUCT_KEEP_NULL", in -> construct(in, true));

    private ObjectFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Objects");
        f.rule(
                "OBJECT_CONSTRUCT",
                "any key_and_value...",
                "An object of the pairs whose key and value are not NULL. `*` gives every column.",
                call -> construct(call, false),
                Trait.NAMED_STAR);
        f.rule(
                "OBJECT_CONSTRUCT_KEEP_NULL",
                "any key_and_value...",
                "OBJECT_CONSTRUCT that keeps a NULL value as JSON's null.",
                call -> construct(call, true),
                Trait.NAMED_STAR);
        f.java(
                "OBJECT_KEYS",
                "object x",
                "The keys, as an array.",
                SqlType.ARRAY,
                in -> Json.write(List.copyOf(in.object(0).keySet())));
        f.javaWithNulls(
                "OBJECT_INSERT",
                "object x, text key, variant value, boolean update = FALSE",
                "With one more member. An existing key is an error unless update is TRUE.",
                SqlType.OBJECT,
                ObjectFunctions::insert);
        f.javaWithNulls(
                "OBJECT_DELETE",
                "object x, variant key, variant more...",
                "Without those keys.",
                SqlType.OBJECT,
                in -> select(in, false));
        f.javaWithNulls(
                "OBJECT_PICK",
                "object x, variant key, variant more...",
                "With only those keys, given singly or as an array.",
                SqlType.OBJECT,
                in -> select(in, true));
        f.java(
                "ARRAYS_TO_OBJECT",
                "array keys, array values",
                "An object from its keys and its values.",
                SqlType.OBJECT,
                in -> {
                    List<Object> keys = in.array(0);
                    List<Object> values = in.array(1);
                    if (keys.size() != values.size()) {
                        throw Values.invalid("Key array and value array had unequal lengths in ARRAYS_TO_OBJECT");
                    }
                    Map<String, Object> members = Json.object();
                    for (int i = 0; i < keys.size(); i++) {
                        if (!ArrayFunctions.isNull(keys.get(i))) {
                            put(members, keys.get(i), Json.member(values.get(i)));
                        }
                    }
                    return Json.write(members);
                });
        return f;
    }

    /** With distinct constant keys the order of members is known now, and DuckDB only joins text. */
    private static Expr construct(CallSite call, boolean keepNull) {
        if (call.args().size() % 2 != 0) {
            throw call.invalid("keys and values must come in pairs");
        }
        List<Expr> args = new ArrayList<>();
        Map<String, Object> places = Json.object();
        for (int i = 0; call.has(i); i += 2) {
            Expr key = Coercions.text(call.settings(), call.arg(i));
            args.add(key);
            args.add(call.cast(call.arg(i + 1), SqlType.VARIANT));
            int place = i + 1;
            Literals.textOf(key)
                    .ifPresent(text -> places.put(text, keepNull ? "COALESCE($" + place + ", 'null')" : "$" + place));
        }
        StringJoiner sql = new StringJoiner(", ", "('{' || concat_ws(',', ", ") || '}')");
        places.forEach((key, value) -> sql.add(Sql.text(Json.write(key) + ":") + " || " + value));
        boolean known = 2 * places.size() == args.size();
        return (keepNull ? CONSTRUCT_KEEP_NULL : CONSTRUCT)
                .behind(call.settings(), SqlType.OBJECT, args, (width, kernel) -> known ? sql.toString() : kernel);
    }

    private static Object construct(Inputs in, boolean keepNull) {
        Map<String, Object> members = Json.object();
        for (int i = 0; i < in.size(); i += 2) {
            if (!in.isNull(i) && (keepNull || !in.isNull(i + 1))) {
                put(members, in.text(i), in.node(i + 1));
            }
        }
        return Json.write(members);
    }

    static void put(Map<String, Object> members, Object key, Object value) {
        if (!(key instanceof String text)) {
            throw Values.invalid("The key of an object must be text, not " + Json.quote(key));
        }
        if (members.put(text, value) != null) {
            throw Values.invalid("Duplicate field key " + Values.quote(text));
        }
    }

    private static @Nullable Object insert(Inputs in) {
        if (in.isNull(0)) {
            return null;
        }
        Map<String, Object> members = in.object(0);
        if (!in.isNull(1) && !in.isNull(3) && in.flag(3)) {
            members.remove(in.text(1));
        }
        if (!in.isNull(1) && !in.isNull(2)) {
            put(members, in.text(1), in.node(2));
        }
        return Json.write(members);
    }

    private static @Nullable Object select(Inputs in, boolean wanted) {
        if (in.isNull(0)) {
            return null;
        }
        Set<Object> keys = new HashSet<>();
        for (int i = 1; i < in.size(); i++) {
            Object key = in.node(i);
            keys.addAll(key instanceof List<?> several ? several : List.of(key));
        }
        Map<String, Object> members = in.object(0);
        members.keySet().removeIf(key -> keys.contains(key) != wanted);
        return Json.write(members);
    }
}

package dev.firn.planner.function.library;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Paths;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.VariantSql;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.JsonPath;
import dev.firn.planner.function.value.Tag;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.JavaForm;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reading JSON, and asking what a VARIANT holds. In canonical JSON the first character nearly always tells. */
final class VariantFunctions {
    private static final String KIND =
            "(CASE left($0, 1) WHEN '\"' THEN 'VARCHAR' WHEN '{' THEN 'OBJECT' WHEN '[' THEN 'ARRAY' WHEN 'n' THEN 'NULL_VALUE'"
                    + " WHEN 't' THEN 'BOOLEAN' WHEN 'f' THEN 'BOOLEAN' ELSE CASE"
                    + typedTags()
                            .map(tag -> " WHEN " + holds(tag).sql() + " THEN '" + tag + "'")
                            .collect(Collectors.joining())
                    + " WHEN regexp_matches($0, '[eNI]') THEN 'DOUBLE'"
                    + " WHEN contains($0, '.') THEN 'DECIMAL' WHEN $0 IS NOT NULL THEN 'INTEGER' END END)";

    private static final Kernel GET_PATH =
            Kernel.strict("GET_PATH", in -> JsonPath.follow(in.text(0), JsonPath.parse(in.text(1))));
    private static final Kernel TO_JSON = Kernel.strict("TO_JSON", in -> Json.shown(in.text(0), in.settings()));

    /** A question about canonical text, in SQL and in Java. */
    private record Condition(String sql, Predicate<String> test) {
        /** The value where the answer is yes, and otherwise NULL. */
        Expr keep(String function, Expr value, SqlType type) {
            JavaForm form = RowForms.strict(in -> test.test(in.text(0)) ? in.text(0) : null);
            return Template.call(function, "(CASE WHEN " + sql + " THEN $0 END)", form, type, value);
        }
    }

    private VariantFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("JSON and VARIANT");
        f.java(
                "PARSE_JSON",
                "text json, text mode = 's'",
                "JSON text as a VARIANT; NULL for empty text. A repeated key is an error, or with mode 'd' the last one stays.",
                SqlType.VARIANT,
                VariantFunctions::parse);
        f.java(
                "TRY_PARSE_JSON",
                "text json, text mode = 's'",
                "PARSE_JSON that gives NULL for text it cannot read.",
                SqlType.VARIANT,
                Kernel.orNull(VariantFunctions::parse));
        f.java(
                "CHECK_JSON",
                "text json",
                "NULL for valid JSON, else what is wrong with it.",
                SqlType.TEXT,
                Kernel.errorOf(VariantFunctions::parse));
        f.rule(
                "TO_JSON",
                "variant x",
                "A VARIANT as JSON text.",
                call -> call.sqlWhen("NOT " + VariantSql.TAGGED, "$0", TO_JSON, SqlType.TEXT));
        f.rule(
                "GET",
                "any x, any key_or_index",
                "A member of an object or an element of an array, counted from 0.",
                call -> Paths.follow(call.settings(), call.arg(0), call.from(1)));
        f.rule("GET_PATH", "variant x, text path", "The value at a path such as `a.b[0]`.", VariantFunctions::getPath);
        f.java(
                "GET_IGNORE_CASE",
                "object x, text key",
                "A member, by its exact key or else by one in another case.",
                SqlType.VARIANT,
                in -> {
                    Map<String, Object> members = in.object(0);
                    return Json.value(members.get(
                            members.containsKey(in.text(1))
                                    ? in.text(1)
                                    : members.keySet().stream()
                                            .filter(in.text(1)::equalsIgnoreCase)
                                            .reduce((first, last) -> last)
                                            .orElse(in.text(1))));
                });
        f.rule(
                "JSON_EXTRACT_PATH_TEXT",
                "text json, text path",
                "The value at a path in JSON text, as text.",
                call -> call.cast(
                        call.call("GET_PATH", call.call("PARSE_JSON", call.arg(0)), call.arg(1)), SqlType.TEXT));
        f.sql(
                "STRIP_NULL_VALUE",
                "variant x",
                "NULL for JSON's null, else the value.",
                SqlType.VARIANT,
                "NULLIF($0, 'null')",
                RowForms.strict(in -> in.text(0).equals("null") ? null : in.text(0)));
        f.sql(
                "TYPEOF",
                "variant x",
                "BOOLEAN, INTEGER, DECIMAL, DOUBLE, VARCHAR, BINARY, DATE, TIME, a kind of TIMESTAMP, OBJECT, ARRAY or NULL_VALUE.",
                SqlType.TEXT,
                KIND,
                RowForms.strict(in -> kindOf(in.text(0))));
        test(f, "IS_NULL_VALUE", "Whether it holds JSON's null.", new Condition("($0 = 'null')", "null"::equals));
        kind(f, "BOOLEAN", "a boolean", SqlType.BOOLEAN, matches("[tf].*"));
        kind(f, "INTEGER", "a whole number", SqlType.INTEGER, matches("-?\\d+"));
        kind(f, "DOUBLE REAL", "any number", SqlType.FLOAT, matches("[-\\dNI].*"));
        kind(f, "VARCHAR CHAR", "text", SqlType.TEXT, matches("\".*"));
        test(f, "IS_DECIMAL", "Whether it holds a fixed-point number.", matches("[-\\d.]+"));
        f.rule(
                "AS_DECIMAL AS_NUMBER",
                "variant x, int precision = 38, int scale = 0",
                "The fixed-point number that it holds, or NULL.",
                call -> only(
                        call,
                        matches("[-\\d.]+"),
                        Types.named(
                                "NUMBER",
                                List.of(
                                        call.constantInt(1, 1, SqlType.MAX_DIGITS),
                                        call.constantInt(2, 0, SqlType.MAX_DIGITS)))));
        test(f, "IS_OBJECT", "Whether it holds an object.", opens(SqlType.OBJECT));
        f.rule("AS_OBJECT", "object x", "The object that it holds, or NULL.", call -> call.arg(0));
        test(f, "IS_ARRAY", "Whether it holds an array.", opens(SqlType.ARRAY));
        f.rule("AS_ARRAY", "array x", "The array that it holds, or NULL.", call -> call.arg(0));
        typedTags()
                .forEach(tag ->
                        kind(f, tag == Tag.DATE ? "DATE DATE_VALUE" : tag.name(), "a " + tag, tag.type(), holds(tag)));
        return f;
    }

    private static Stream<Tag> typedTags() {
        return Stream.of(Tag.values()).filter(tag -> tag != Tag.UNDEFINED);
    }

    private static Condition holds(Tag tag) {
        String start = Character.toString(Tag.MARK) + tag.letter();
        return new Condition("starts_with($0, " + VariantSql.start(tag) + ")", text -> text.startsWith(start));
    }

    private static Condition opens(SqlType container) {
        String bracket = container.is(Kind.ARRAY) ? "[" : "{";
        return new Condition("starts_with($0, '" + bracket + "')", text -> text.startsWith(bracket));
    }

    private static String kindOf(String canonical) {
        return switch (canonical.charAt(0)) {
            case '"' -> "VARCHAR";
            case '{' -> "OBJECT";
            case '[' -> "ARRAY";
            case 'n' -> "NULL_VALUE";
            case 't', 'f' -> "BOOLEAN";
            case Tag.MARK -> requireNonNull(Tag.of(Json.read(canonical))).name();
            default ->
                CharMatcher.anyOf("eNI").matchesAnyOf(canonical)
                        ? "DOUBLE"
                        : canonical.contains(".") ? "DECIMAL" : "INTEGER";
        };
    }

    private static void test(FunctionFamily f, String names, String description, Condition condition) {
        JavaForm form = RowForms.strict(in -> condition.test.test(in.text(0)));
        f.sql(names, "variant x", description, SqlType.BOOLEAN, condition.sql, form);
    }

    /** Adds the IS_ and AS_ functions of one kind of value. */
    private static void kind(FunctionFamily f, String names, String what, SqlType type, Condition condition) {
        test(f, "IS_" + names.replace(" ", " IS_"), "Whether " + what + " is what it holds.", condition);
        f.rule(
                "AS_" + names.replace(" DATE_VALUE", "").replace(" ", " AS_"),
                "variant x",
                "The value if " + what + " is what it holds, else NULL.",
                call -> only(call, condition, type));
    }

    private static Condition matches(String pattern) {
        return new Condition(
                "regexp_full_match($0, '" + pattern + "')",
                Pattern.compile(pattern, Pattern.DOTALL).asMatchPredicate());
    }

    private static Expr only(CallSite call, Condition condition, SqlType type) {
        return call.cast(condition.keep(call.name(), call.arg(0), SqlType.VARIANT), type);
    }

    /** A VARIANT as an ARRAY or an OBJECT, or NULL if it holds something else. */
    static Expr as(Expr variant, SqlType container) {
        return opens(container).keep("AS_" + container, variant, container);
    }

    /** A value that the executor orders rightly, and from which {@link #fromSortable} gets the value back. */
    static Expr sortable(Expr value) {
        return value.type().holdsJson()
                ? LetBindings.let(
                        value,
                        json -> Template.call(
                                "SORTABLE",
                                "($0 || chr(1) || $1)",
                                RowForms.strict(in -> in.text(0) + "\1" + in.text(1)),
                                SqlType.TEXT,
                                Operators.comparable(json),
                                json))
                : value;
    }

    static Expr fromSortable(Expr sortable, SqlType type) {
        return type.holdsJson()
                ? Template.call(
                        "FROM_SORTABLE",
                        "string_split($0, chr(1))[2]",
                        RowForms.strict(in -> in.text(0).substring(in.text(0).indexOf(1) + 1)),
                        type,
                        sortable)
                : sortable;
    }

    private static Expr getPath(CallSite call) {
        return Literals.textOf(call.arg(1))
                .map(path -> Paths.follow(call.settings(), call.arg(0), Lists.map(JsonPath.parse(path), Literals::of)))
                .orElseGet(() -> call.java(GET_PATH, SqlType.VARIANT));
    }

    private static @Nullable Object parse(Inputs in) {
        String mode = in.size() > 1 ? in.text(1) : "s";
        if (!mode.equals("s") && !mode.equals("d")) {
            throw Values.invalid("The mode of PARSE_JSON is 's' or 'd', not " + Values.quote(mode));
        }
        return in.text(0).isBlank()
                ? null
                : Json.value(mode.equals("d") ? Json.parse(in.text(0)) : Json.parseStrictly(in.text(0)));
    }
}

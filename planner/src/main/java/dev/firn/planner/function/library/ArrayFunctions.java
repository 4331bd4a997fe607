package dev.firn.planner.function.library;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.function.VariantSql;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.function.value.CanonicalText;
import dev.firn.planner.function.value.Conversions;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.JsonOrder;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Building, searching and changing arrays. An element can be SQL's NULL, which JSON's null is not. */
final class ArrayFunctions {
    private static final int LONGEST_RANGE = 2_000_000;
    private static final Kernel CONSTRUCT =
            Kernel.seeingNulls("ARRAY_CONSTRUCT", in -> Json.write(Lists.generate(in.size(), in::element)));
    private static final Kernel SIZE =
            Kernel.strict("ARRAY_SIZE", in -> CanonicalText.elements(in.text(0)).size());

    private ArrayFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Arrays");
        f.rule(
                "ARRAY_CONSTRUCT",
                "variant element...",
                "An array of the values.",
                ArrayFunctions::construct,
                Trait.STAR);
        f.sql(
                "ARRAY_CONSTRUCT_COMPACT",
                "variant element...",
                "An array of the values that are not NULL.",
                SqlType.ARRAY,
                "('[' || COALESCE(array_to_string(CAST([$*] AS VARCHAR[]), ','), '') || ']')",
                RowForms.seeingNulls(in -> in.values().stream()
                        .filter(Objects::nonNull)
                        .map(Object::toString)
                        .collect(Collectors.joining(",", "[", "]"))));
        f.java(
                "ARRAY_GENERATE_RANGE",
                "int start, int stop, int step = 1",
                "The numbers from start up to, but without, stop.",
                SqlType.ARRAY,
                ArrayFunctions::range);
        f.java("ARRAY_REPEAT", "variant element, int n", "An array of n copies.", SqlType.ARRAY, in -> {
            Characters.checkedLength((in.text(0).length() + 1L) * in.integer(1));
            return Json.write(Collections.nCopies(Math.max(0, in.integer(1)), in.node(0)));
        });
        f.rule(
                "ARRAY_SIZE",
                "array x",
                "The number of elements.",
                call -> call.sqlWhen(
                        "NOT " + VariantSql.TAGGED,
                        "CAST(json_array_length($0) AS BIGINT)",
                        SIZE,
                        SqlType.number(9, 0)));
        f.java(
                "ARRAY_TO_STRING",
                "array x, text separator",
                "The elements as text, joined. A null is empty.",
                SqlType.TEXT,
                ArrayFunctions::join);
        searching(f);
        changing(f);
        combining(f);
        return f;
    }

    private static void searching(FunctionFamily f) {
        f.javaWithNulls(
                "ARRAY_CONTAINS", "variant value, array x", "Whether the value is an element.", SqlType.BOOLEAN, in -> {
                    boolean found = !in.isNull(1) && position(in) >= 0;
                    return (in.isNull(1) || (in.isNull(0) && !found)) ? null : found;
                });
        f.javaWithNulls(
                "ARRAY_POSITION",
                "variant value, array x",
                "Where the value first stands, counted from 0; NULL if nowhere.",
                SqlType.number(9, 0),
                in -> in.isNull(1) || position(in) < 0 ? null : position(in));
        first(f, "ARRAY_MIN", "The smallest element that is not SQL's NULL.", JsonOrder.COMPARATOR);
        first(f, "ARRAY_MAX", "The largest element that is not SQL's NULL.", JsonOrder.COMPARATOR.reversed());
    }

    private static void changing(FunctionFamily f) {
        f.javaWithNulls(
                "ARRAY_APPEND",
                "array x, variant element",
                "With one more element at the end.",
                SqlType.ARRAY,
                in -> in.isNull(0) ? null : Json.write(Lists.plus(in.array(0), in.element(1))));
        f.javaWithNulls(
                "ARRAY_PREPEND",
                "array x, variant element",
                "With one more element at the start.",
                SqlType.ARRAY,
                in -> in.isNull(0) ? null : Json.write(Lists.concat(List.of(in.element(1)), in.array(0))));
        f.javaWithNulls(
                "ARRAY_INSERT",
                "array x, int position, variant element",
                "With one more element at a position, from the end if negative.",
                SqlType.ARRAY,
                in -> in.isNull(0) || in.isNull(1) ? null : insert(in));
        array(f, "ARRAY_REMOVE", "array x, variant value", "Without the elements that equal the value.", in -> {
            String unwanted = JsonOrder.key(in.node(1));
            return Lists.filter(in.array(0), element -> !JsonOrder.key(element).equals(unwanted));
        });
        array(
                f,
                "ARRAY_REMOVE_AT",
                "array x, int position",
                "Without the element at a position, from the end if negative.",
                in -> {
                    List<Object> elements = in.array(0);
                    int index = fromEnd(in.integer(1), elements);
                    return IntStream.range(0, elements.size())
                            .filter(i -> i != index)
                            .mapToObj(elements::get)
                            .toList();
                });
        array(
                f,
                "ARRAY_SLICE",
                "array x, int from, int to",
                "The elements from one position up to, but without, another.",
                in -> {
                    List<Object> elements = in.array(0);
                    int to = Math.max(0, Math.min(elements.size(), fromEnd(in.integer(2), elements)));
                    return elements.subList(Math.max(0, Math.min(to, fromEnd(in.integer(1), elements))), to);
                });
        array(f, "ARRAY_COMPACT", "array x", "Without its nulls of either kind.", in -> compact(in.array(0)));
        array(f, "ARRAY_DISTINCT", "array x", "With the first of each value only.", in -> distinct(in.array(0)));
        array(
                f,
                "ARRAY_REVERSE",
                "array x",
                "Back to front.",
                in -> com.google.common.collect.Lists.reverse(in.array(0)));
        array(
                f,
                "ARRAY_SORT",
                "array x, boolean ascending = TRUE, boolean nulls_first?",
                "Sorted. SQL's NULLs come last when ascending, and first otherwise. JSON's null is the greatest value.",
                in -> {
                    boolean nullsFirst = in.size() > 2 ? in.flag(2) : !in.flag(1);
                    Comparator<Object> nulls =
                            Comparator.comparing(element -> element.equals(Json.UNDEFINED) != nullsFirst);
                    return in.array(0).stream()
                            .sorted(nulls.thenComparing(
                                    in.flag(1) ? JsonOrder.COMPARATOR : JsonOrder.COMPARATOR.reversed()))
                            .toList();
                });
        f.java(
                "ARRAY_FLATTEN",
                "array x",
                "The elements of an array of arrays; NULL if one of them is null.",
                SqlType.ARRAY,
                in -> in.array(0).stream().anyMatch(ArrayFunctions::isNull)
                        ? null
                        : Json.write(Lists.flatMap(in.array(0), ArrayFunctions::elements)));
    }

    private static void combining(FunctionFamily f) {
        array(
                f,
                "ARRAY_CAT",
                "array x, array y",
                "One array followed by another.",
                in -> Lists.concat(in.array(0), in.array(1)));
        array(
                f,
                "ARRAY_INTERSECTION",
                "array x, array y",
                "The elements in both, as often as in the one that has fewer.",
                in -> matched(in, true));
        array(
                f,
                "ARRAY_EXCEPT",
                "array x, array y",
                "The elements of x, less one for each equal element of y.",
                in -> matched(in, false));
        f.java(
                "ARRAYS_OVERLAP",
                "array x, array y",
                "Whether they share an element.",
                SqlType.BOOLEAN,
                in -> !matched(in, true).isEmpty());
        array(
                f,
                "ARRAYS_ZIP",
                "array x, array more...",
                "An object for each position, with keys $1, $2 and so on.",
                in -> {
                    List<List<Object>> arrays = Lists.generate(in.size(), in::array);
                    int longest = arrays.stream().mapToInt(List::size).max().orElse(0);
                    return Lists.generate(Math.max(1, longest), row -> {
                        CancelScope.current().check();
                        Map<String, Object> members = Json.object();
                        arrays.forEach(array -> members.put(
                                "$" + (members.size() + 1),
                                row < array.size() ? Json.member(array.get(row)) : Json.NULL));
                        return members;
                    });
                });
    }

    private static void array(
            FunctionFamily f, String names, String signature, String description, Function<Inputs, List<Object>> body) {
        f.java(names, signature, description, SqlType.ARRAY, in -> Json.write(body.apply(in)));
    }

    private static Expr construct(CallSite call) {
        String sql = IntStream.range(0, call.args().size())
                .mapToObj(i -> VariantSql.element("$" + i))
                .collect(Collectors.joining(", ", "('[' || concat_ws(',', ", ") || ']')"));
        return CONSTRUCT.behind(call.settings(), SqlType.ARRAY, call.args(), (width, kernel) -> sql);
    }

    private static Object join(Inputs in) {
        List<String> texts =
                Lists.map(in.array(0), element -> isNull(element) ? "" : Conversions.text(element, in.settings()));
        Characters.checkedLength((texts.size() - 1L) * Characters.length(in.text(1)));
        return String.join(in.text(1), texts);
    }

    private static Object range(Inputs in) {
        if (in.number(2).signum() == 0) {
            throw Values.invalid("The step of ARRAY_GENERATE_RANGE cannot be 0");
        }
        long count = in.number(1)
                .subtract(in.number(0))
                .divide(in.number(2), 0, RoundingMode.CEILING)
                .longValue();
        requireShort(count);
        return Json.write(LongStream.range(0, count)
                .mapToObj(i -> in.number(0).add(in.number(2).multiply(BigDecimal.valueOf(i))))
                .toList());
    }

    private static void requireShort(long count) {
        if (count > LONGEST_RANGE) {
            throw Values.invalid("An array of " + count + " elements is too long: the limit is " + LONGEST_RANGE);
        }
    }

    private static Object insert(Inputs in) {
        List<Object> elements = in.array(0);
        int index = fromEnd(in.integer(1), elements);
        requireShort(Math.abs(index));
        elements.addAll(
                index < 0 ? 0 : elements.size(),
                Collections.nCopies(Math.max(-index, Math.max(0, index - elements.size())), Json.UNDEFINED));
        elements.add(Math.max(0, index), in.element(2));
        return Json.write(elements);
    }

    private static int fromEnd(int position, List<Object> elements) {
        return position < 0 ? elements.size() + position : position;
    }

    private static int position(Inputs in) {
        return Lists.map(in.array(1), JsonOrder::key).indexOf(JsonOrder.key(in.element(0)));
    }

    private static List<Object> compact(List<Object> elements) {
        return Lists.filter(elements, element -> !isNull(element));
    }

    /** Declares a function that gives the first element in an order, passing over SQL's NULLs. */
    private static void first(FunctionFamily f, String name, String description, Comparator<Object> order) {
        f.java(
                name,
                "array x",
                description,
                SqlType.VARIANT,
                in -> in.array(0).stream()
                        .filter(element -> !element.equals(Json.UNDEFINED))
                        .min(order)
                        .map(Json::write)
                        .orElse(null));
    }

    static boolean isNull(Object element) {
        return element.equals(Json.NULL) || element.equals(Json.UNDEFINED);
    }

    static List<Object> distinct(List<Object> elements) {
        Set<String> seen = new HashSet<>();
        return Lists.filter(elements, element -> seen.add(JsonOrder.key(element)));
    }

    static List<Object> elements(Object node) {
        List<Object> elements = Json.asArray(node);
        if (elements == null) {
            throw Values.invalid("Not an array: " + Json.quote(node));
        }
        return elements;
    }

    /** The elements of the first array that do, or do not, use up an equal one of the second. */
    private static List<Object> matched(Inputs in, boolean wanted) {
        Multiset<String> others = HashMultiset.create(Lists.map(in.array(1), JsonOrder::key));
        return Lists.filter(in.array(0), element -> others.remove(JsonOrder.key(element)) == wanted);
    }
}

package dev.firn.planner.function.library;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.VariantSql;
import dev.firn.planner.function.aggregate.GatheringFold;
import dev.firn.planner.function.aggregate.Pick;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.NativeAggregation;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.JsonOrder;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.ColumnVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Aggregates that gather values, or pick them by the order of others. */
final class CollectingAggregates {
    private static final int MOST_PICKED = 1000;
    private static final Aggregation JOIN = NativeAggregation.of(
            "LISTAGG", Aggregation.Ordering.SEQUENTIAL, "string_agg", GatheringFold.of(CollectingAggregates::joined));
    private static final Aggregation JOIN_ELEMENTS = NativeAggregation.of(
            "ARRAY_AGG", Aggregation.Ordering.SEQUENTIAL, "string_agg", GatheringFold.of(CollectingAggregates::joined));
    private static final Aggregation MODE = NativeAggregation.of(
            "MODE", Aggregation.Ordering.SEQUENTIAL, "mode", GatheringFold.of(CollectingAggregates::mode));

    private static final Kernel UNIQUE =
            Kernel.strict("UNIQUE_ELEMENTS", in -> Json.write(ArrayFunctions.distinct(in.array(0))));
    private static final Kernel TO_OBJECT = Kernel.strict("OBJECT_AGG", in -> {
        Map<String, Object> members = Json.object();
        in.array(0).stream()
                .map(ArrayFunctions::elements)
                .forEach(pair -> ObjectFunctions.put(members, pair.get(0), pair.get(1)));
        return Json.write(members);
    });
    private static final Kernel UNION = Kernel.strict("ARRAY_UNION_AGG", CollectingAggregates::union);
    private static final Kernel TOP = Kernel.strict("APPROX_TOP_K", CollectingAggregates::top);

    /** Joins distinct texts in the order of a key that is a function of the text, which DuckDB's string_agg refuses. */
    private record JoinDistinct(String name, boolean descending) implements Aggregation {
        @Override
        public Ordering ordering() {
            return Ordering.IRRELEVANT;
        }

        @Override
        public String sql(Expr.Aggregate call, Parts parts, Width width) {
            List<String> args = parts.args();
            return "array_to_string(list_transform(list_sort(list(" + parts.distinct() + "{'key': " + args.get(2)
                    + ", 'text': " + args.get(0) + "})" + parts.over() + (descending ? ", 'DESC'" : "")
                    + "), lambda item: item.text), " + args.get(1) + ")";
        }

        @Override
        public AggregationForm javaForm() {
            return GatheringFold.of((args, rows) -> {
                Comparator<Integer> order =
                        GatheringFold.order(args.get(2)).thenComparing(GatheringFold.order(args.get(0)));
                rows.sort(descending ? order.reversed() : order);
                return joined(args, rows);
            });
        }
    }

    private CollectingAggregates() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Aggregates that collect or pick");
        f.aggregate(
                "LISTAGG",
                "any x, text separator = ''",
                "The values that are not NULL as text, joined; empty without any.",
                call -> call.coalesce(
                        join(call, JOIN, Coercions.text(call.settings(), call.arg(0)), call.constantText(1)),
                        Literals.text("")),
                Trait.DISTINCT,
                Trait.WITHIN_GROUP);
        f.aggregate(
                "ARRAY_AGG ARRAYAGG",
                "any x",
                "The values that are not NULL, as an array.",
                CollectingAggregates::array,
                Trait.DISTINCT,
                Trait.WITHIN_GROUP);
        f.aggregate(
                "ARRAY_UNIQUE_AGG",
                "any x",
                "The distinct values that are not NULL, as an array.",
                call -> call.with(array(call)).java(UNIQUE, SqlType.ARRAY));
        f.aggregate(
                "ARRAY_UNION_AGG",
                "array x",
                "The arrays' elements, each as often as in the array that has it most.",
                call -> call.with(array(call)).java(UNION, SqlType.ARRAY));
        f.aggregate(
                "OBJECT_AGG OBJECTAGG",
                "text key, variant value",
                "An object of the pairs whose key and value are not NULL.",
                call -> {
                    Expr pair = call.with(call.cast(call.arg(0), SqlType.VARIANT), call.arg(1))
                            .sql(
                                    "('[' || $0 || ',' || $1 || ']')",
                                    SqlType.ARRAY,
                                    RowForms.strict(in -> "[" + in.text(0) + "," + in.text(1) + "]"));
                    return call.with(array(call.with(pair))).java(TO_OBJECT, SqlType.OBJECT);
                },
                Trait.DISTINCT);
        byKey(f, "MIN_BY", "x from the row with the smallest key, or an array from the n smallest.", false);
        byKey(f, "MAX_BY", "x from the row with the largest key, or an array from the n largest.", true);
        f.aggregate(
                "MODE",
                "any x",
                "The most frequent value; of several, the smallest.",
                CollectingAggregates::mostFrequent);
        f.aggregate(
                "APPROX_TOP_K",
                "any x, int k = 1, int counters?",
                "The k most frequent values as pairs of value and count, which are exact here.",
                call -> call.with(array(call), Expr.Literal.count(call.constantInt(1, 1, 100_000)))
                        .java(TOP, SqlType.ARRAY));
        return f;
    }

    private static void byKey(FunctionFamily f, String name, String description, boolean largest) {
        f.aggregate(name, "any x, any key, int n?", description, call -> pick(call, largest));
    }

    /** DuckDB takes a constant argument for a percentile, and gives the mode of the ordering value instead. */
    private static Expr mostFrequent(CallSite call) {
        return Exprs.isConstant(call.arg(0))
                ? call.aggregate(BasicAggregation.MIN, call.type(0), call.arg(0))
                : call.over(new Expr.Aggregate(
                        MODE, call.args(), false, List.of(SortKey.ascending(call.arg(0))), call.type(0)));
    }

    private static Expr array(CallSite call) {
        return brackets(call, join(call, JOIN_ELEMENTS, call.cast(call.arg(0), SqlType.VARIANT), ","));
    }

    private static Expr brackets(CallSite call, Expr elements) {
        return call.with(elements)
                .sql(
                        "('[' || COALESCE($0, '') || ']')",
                        SqlType.ARRAY,
                        RowForms.seeingNulls(in -> in.isNull(0) ? "[]" : "[" + in.text(0) + "]"));
    }

    private static Expr join(CallSite call, Aggregation function, Expr text, String separator) {
        List<SortKey> order = call.invocation().withinGroup();
        if (!call.invocation().distinct()) {
            return call.over(
                    new Expr.Aggregate(function, List.of(text, Literals.text(separator)), false, order, SqlType.TEXT));
        }
        Expr key = Operators.comparable(call.arg(0));
        if (order.size() > 1 || (order.size() == 1 && !order.get(0).value().equals(key))) {
            throw call.invalid("with DISTINCT, WITHIN GROUP must order by the collected value alone");
        }
        return call.aggregate(
                new JoinDistinct(
                        function.name(), !order.isEmpty() && order.get(0).descending()),
                SqlType.TEXT,
                text,
                Literals.text(separator),
                key);
    }

    private static Expr pick(CallSite call, boolean largest) {
        Expr key = Operators.comparable(call.arg(1));
        if (!call.has(2)) {
            return call.aggregate(new Pick(largest), call.type(0), call.arg(0), key);
        }
        Expr element = call.with(call.cast(call.arg(0), SqlType.VARIANT), key)
                .sql(
                        "(CASE WHEN $1 IS NOT NULL THEN " + VariantSql.element("$0") + " END)",
                        SqlType.VARIANT,
                        RowForms.seeingNulls(
                                in -> in.isNull(1) ? null : in.isNull(0) ? Json.write(Json.UNDEFINED) : in.text(0)));
        Expr all = call.over(new Expr.Aggregate(
                JOIN_ELEMENTS,
                List.of(element, Literals.text(",")),
                false,
                List.of(new SortKey(key, largest, false)),
                SqlType.TEXT));
        return call.call(
                "ARRAY_SLICE",
                brackets(call, all),
                Literals.number(0),
                Literals.number(call.constantInt(2, 1, MOST_PICKED)));
    }

    private static String joined(List<ColumnVector> args, List<Integer> rows) {
        StringJoiner joined =
                new StringJoiner((String) requireNonNull(args.get(1).get(0)));
        for (int row : rows) {
            Characters.checkedLength(joined.add((String) args.get(0).get(row)).length());
        }
        return joined.toString();
    }

    private static @Nullable Object mode(List<ColumnVector> args, List<Integer> rows) {
        ColumnVector values = args.get(0);
        rows.sort(GatheringFold.order(values));
        int best = 0;
        for (int i = 0, first = 0, longest = 0; i < rows.size(); i++) {
            first = values.same(rows.get(i), values, rows.get(first)) ? first : i;
            if (i - first > longest) {
                longest = i - first;
                best = first;
            }
        }
        return values.get(rows.get(best));
    }

    private static Object union(Inputs in) {
        Map<String, Integer> most = new HashMap<>();
        List<Object> union = new ArrayList<>();
        for (Object array : in.array(0)) {
            Map<String, Integer> seen = new HashMap<>();
            for (Object element : ArrayFunctions.elements(array)) {
                String key = JsonOrder.key(element);
                if (seen.merge(key, 1, Integer::sum) > most.getOrDefault(key, 0)) {
                    most.merge(key, 1, Integer::sum);
                    union.add(element);
                }
            }
        }
        return Json.write(union);
    }

    private static Object top(Inputs in) {
        Map<String, List<Object>> groups =
                in.array(0).stream().collect(Collectors.groupingBy(JsonOrder::key, TreeMap::new, Collectors.toList()));
        return Json.write(groups.values().stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .limit(in.integer(1))
                .map(group -> List.of(group.get(0), BigDecimal.valueOf(group.size())))
                .toList());
    }
}

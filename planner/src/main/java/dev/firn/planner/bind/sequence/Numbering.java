package dev.firn.planner.bind.sequence;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.emit.NativeAggregation;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Replaces NEXTVAL by numbers: it counts the rows that need one, reserves as many, and hands them out in row order. */
record Numbering(Sequences sequences) {
    /** Rows are counted in one run and numbered in another, so a volatile plan reserves spare values. */
    private static final int SPARE = 1000;

    /** The row's number as rows arrive, from 1. ROW_NUMBER would sort them to break ties. */
    private static final Aggregation ARRIVAL = NativeAggregation.of(
            "ARRIVAL", Aggregation.Ordering.IRRELEVANT, "row_number", BasicAggregation.ROW_NUMBER.javaForm());

    Plan supply(Plan plan) {
        return Plans.rewrite(plan, operator -> {
            if (operator instanceof Plan.Values values) {
                return values(values);
            }
            return operator instanceof Plan.Project project ? project(project) : operator;
        });
    }

    private static List<NextValue> sites(Plan operator) {
        return Plans.expressions(operator).stream()
                .filter(Expr.Call.class::isInstance)
                .flatMap(expr -> Exprs.nodes(expr).stream())
                .map(Numbering::site)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private static @Nullable NextValue site(Expr node) {
        return node instanceof Expr.Call call && call.operation() instanceof NextValue next ? next : null;
    }

    private static Map<String, List<NextValue>> bySequence(List<NextValue> sites) {
        return sites.stream()
                .collect(Collectors.groupingBy(NextValue::sequence, LinkedHashMap::new, Collectors.toList()));
    }

    private Plan values(Plan.Values values) {
        Map<NextValue, Expr> numbers = new HashMap<>();
        bySequence(sites(values)).forEach((sequence, sites) -> {
            Sequences.Range range = sequences.reserve(sequence, sites.size());
            for (int i = 0; i < sites.size(); i++) {
                numbers.put(sites.get(i), integer(range.first() + i * range.increment()));
            }
        });
        return replaced(values, numbers);
    }

    private Plan project(Plan.Project project) {
        List<NextValue> all = sites(project);
        if (all.isEmpty() || !Plans.outerColumns(project.input()).isEmpty()) {
            return project;
        }
        long rows = Math.max(1, rows(project.input()));
        Expr.Aggregate arrival = new Expr.Aggregate(ARRIVAL, List.of(), false, List.of(), SqlType.COUNT);
        Assignment place = Assignment.fresh("place", new Expr.Windowed(arrival, List.of(), List.of(), null));
        Expr overrun = Operators.raising(
                ErrorCode.CONFLICT,
                "The query gave more rows than NEXTVAL had counted. Run it again.",
                SqlType.INTEGER);
        InternalOperation nth = new InternalOperation(NextValue.NAME, "%1$s + (%2$s - 1) * %3$s");
        Map<NextValue, Expr> numbers = new HashMap<>();
        bySequence(all).forEach((sequence, sites) -> {
            Sequences.Range range = sequences.reserve(sequence, rows * sites.size());
            for (int i = 0; i < sites.size(); i++) {
                Expr number = nth.of(
                        SqlType.INTEGER,
                        integer(range.first() + i * range.increment()),
                        place.column(),
                        integer(range.increment() * sites.size()));
                numbers.put(
                        sites.get(i),
                        Logic.CASE.of(Logic.GREATER.of(place.column(), Expr.Literal.count(rows)), overrun, number));
            }
        });
        return replaced(
                new Plan.Project(new Plan.Window(project.input(), List.of(place)), project.assignments()), numbers);
    }

    private long rows(Plan input) {
        if (input instanceof Plan.Project project) {
            return rows(project.input());
        }
        if (input instanceof Plan.Values values) {
            return values.rows().size();
        }
        if (input instanceof Plan.Series series) {
            return series.rows();
        }
        Assignment count = Assignment.count("rows");
        long counted = sequences.count(new Plan.Aggregate(input, List.of(), List.of(count)));
        boolean random = Plans.allExpressions(input).stream().anyMatch(Exprs::isVolatile);
        return random ? 2 * counted + SPARE : counted;
    }

    private static Plan replaced(Plan operator, Map<NextValue, Expr> numbers) {
        return numbers.isEmpty()
                ? operator
                : Plans.map(
                        operator,
                        input -> input,
                        expr -> Exprs.rewrite(expr, node -> numbers.getOrDefault(site(node), node)));
    }

    private static Expr integer(long value) {
        return new Expr.Literal(BigDecimal.valueOf(value), SqlType.INTEGER);
    }
}

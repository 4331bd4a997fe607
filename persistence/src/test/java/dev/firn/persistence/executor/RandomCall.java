package dev.firn.persistence.executor;

import dev.firn.planner.function.Argument;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.DatePart;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.library.FunctionEntry;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.function.library.Signature;
import dev.firn.planner.function.library.TableFunctions;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.rule.TieBreakers;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Draws one call, with a column or a constant for each argument, and the rows to compute it over. */
final class RandomCall {
    private static final int ROWS = Integer.getInteger("firn.test.rows", 24);

    /** A drawn call as a plan over any of its rows. */
    record Drawn(Function<Plan, Plan> over, List<Column> columns, List<List<Expr>> rows) {
        Plan plan(List<List<Expr>> some) {
            return Plans.at(over.apply(new Plan.Values(columns, some)), Instant.parse("2031-11-02T08:59:05.678Z"));
        }
    }

    private final RandomValues values;
    private final Settings settings;
    private final Column id = Column.fresh("id", SqlType.COUNT);
    private final List<Column> columns = new ArrayList<>(List.of(id));
    private final List<List<Expr>> rows =
            Lists.generate(ROWS, row -> new ArrayList<>(List.of(Expr.Literal.count(row))));
    private SqlType usual;

    RandomCall(RandomValues values) {
        this.values = values;
        settings = values.settings();
        usual = values.anyType();
    }

    RandomValues values() {
        return values;
    }

    Settings settings() {
        return settings;
    }

    /** A column in which values repeat, and which sometimes equals the one before. */
    Column column(SqlType type, String name) {
        int last = columns.size() - 1;
        for (int row = 0; row < ROWS; row++) {
            Expr value = values.literal(type, name);
            if (row > 0 && values.oneIn(6)) {
                value = rows.get(values.random().nextInt(row)).get(last + 1);
            } else if (columns.get(last).type().equals(type) && values.oneIn(6)) {
                value = rows.get(row).get(last);
            }
            rows.get(row).add(value);
        }
        columns.add(Column.fresh(name, type));
        return Lists.last(columns);
    }

    Expr argument(SqlType type, String name) {
        // The later arguments are those that tend to be constant, or must be.
        if (!values.oneIn(columns.size() == 1 ? 8 : 2)) {
            return column(type, name);
        }
        // Beside a constant NULL, DuckDB computes nothing, and so fails on nothing.
        return values.edges() ? values.literal(type, name) : new Expr.Literal(values.value(type, name), type);
    }

    Expr argument(Kind... kinds) {
        return argument(values.type(values.pick(List.of(kinds))), "");
    }

    /** Of any type, but mostly of one kind throughout a call. */
    Expr anything(String name) {
        return argument(values.oneIn(4) ? values.anyType() : values.type(usual.kind()), name);
    }

    List<Argument> arguments(Signature signature) {
        List<Argument> arguments = new ArrayList<>();
        for (Signature.Parameter parameter : signature.parameters()) {
            if (parameter.optional() && values.oneIn(3)) {
                break;
            }
            for (int more = parameter.repeats() ? values.random().nextInt(4) : 0; more >= 0; more--) {
                arguments.add(
                        parameter.type() == Signature.Type.LAMBDA
                                ? new Argument.Lambda(
                                        Collections.nCopies(arguments.size(), SqlType.VARIANT), given -> given.get(0))
                                : Argument.of(argument(parameter.type(), parameter.name())));
            }
        }
        return arguments;
    }

    private Expr argument(Signature.Type type, String name) {
        return switch (type) {
            case TEXT -> argument(SqlType.TEXT, name);
            case STRING ->
                argument(usual.is(Kind.BINARY) || usual.is(Kind.FLOAT) ? SqlType.BINARY : SqlType.TEXT, name);
            case BINARY -> argument(Kind.BINARY);
            case INT -> name.equals("bits") ? Literals.number(values.pick(List.of(224, 256, 512))) : whole(name);
            case NUMBER -> argument(values.type(values.pick(List.of(Kind.NUMBER, Kind.NUMBER, Kind.FLOAT))), name);
            case FLOAT -> argument(Kind.FLOAT, Kind.FLOAT, Kind.NUMBER);
            case BOOLEAN -> argument(Kind.BOOLEAN);
            case TEMPORAL, DATETIME, DATE ->
                argument(Kind.DATE, Kind.TIME, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP_LTZ, Kind.TIMESTAMP_TZ);
            case VARIANT -> values.oneIn(4) ? anything(name) : argument(Kind.VARIANT);
            case ARRAY -> argument(Kind.ARRAY, Kind.ARRAY, Kind.VARIANT);
            case OBJECT -> argument(Kind.OBJECT, Kind.OBJECT, Kind.VARIANT);
            case PART -> Literals.text(values.pick(List.of(DatePart.values())).name());
            case ANY, LAMBDA -> untyped(name);
        };
    }

    /** The name of a parameter that takes any type may tell which it wants. */
    private Expr untyped(String name) {
        boolean first = values.oneIn(2);
        return switch (name) {
            case "precision", "scale" -> first ? whole(name) : argument(Signature.Type.PART, name);
            case "format", "format_or_scale" -> first ? whole(name) : argument(SqlType.TEXT, "format");
            case "key_or_index" -> first ? whole(name) : argument(SqlType.TEXT, name);
            case "x_or_target" -> first ? argument(SqlType.TEXT, "zone") : argument(Signature.Type.DATETIME, name);
            case "year_or_date" -> first ? whole(name) : argument(Kind.DATE);
            case "month_or_time" -> first ? whole(name) : argument(Kind.TIME);
            case "from", "to" -> argument(Signature.Type.TEMPORAL, name);
            default -> anything(name);
        };
    }

    /** A count. One that is neither small nor huge would ask for megabytes of text. */
    private Expr whole(String name) {
        if (name.startsWith("year") && !values.edges()) {
            return Literals.number(1960 + values.random().nextInt(80));
        }
        if (values.oneIn(2)) {
            return Literals.number(values.random().nextInt(12) - 3);
        }
        Column column = column(SqlType.INTEGER, name);
        for (List<Expr> row : rows) {
            long size = Literals.numberOf(Lists.last(row))
                    .map(count -> (long) count.abs().doubleValue())
                    .orElse(0L);
            if (size > (values.edges() ? 1000 : 20) && size < SqlType.MAX_TEXT_LENGTH) {
                row.set(row.size() - 1, new Expr.Literal(BigDecimal.valueOf(size % 20), column.type()));
            }
        }
        return column;
    }

    Drawn scalar(Expr call) {
        Assignment result = Assignment.fresh("result", call);
        return new Drawn(
                input -> new Plan.Project(input, List.of(new Assignment(id.copy(), id), result)), columns, rows);
    }

    Drawn table(String name, Signature signature) {
        usual = values.pick(List.of(SqlType.VARIANT, SqlType.ARRAY, SqlType.OBJECT));
        List<Argument> arguments = arguments(signature);
        CallContext context = CallContext.of(settings);
        return new Drawn(
                input -> TableFunctions.apply(context, name, arguments, input).plan(), columns, rows);
    }

    /** The rows with themselves, on a key of any type and sometimes on more. */
    Drawn join(Plan.Join.Kind kind) {
        Column left = column(usual, "x");
        Column right = column(values.oneIn(2) ? usual : values.type(usual.kind()), "y");
        List<Column> others = Lists.map(columns, Column::copy);
        Expr key = Operators.compare(
                settings, values.oneIn(3) ? Logic.SAME : Logic.EQUAL, left, others.get(columns.indexOf(right)));
        Expr condition = values.oneIn(3) ? Logic.AND.of(key, Logic.NOT_EQUAL.of(id, others.get(0))) : key;
        return new Drawn(
                input -> new Plan.Join(kind, input, new Plan.Values(others, ((Plan.Values) input).rows()), condition),
                columns,
                rows);
    }

    /** Each group is known by its first row, since equal keys may be spelt differently. */
    Drawn groups() {
        List<Assignment> keys = Lists.generate(
                1 + values.random().nextInt(2),
                i -> Assignment.fresh("key", Operators.comparable(column(values.anyType(), "x"))));
        List<Assignment> calls = Lists.map(
                List.of(BasicAggregation.MIN, BasicAggregation.MAX),
                function -> Assignment.fresh("row", function.of(SqlType.COUNT, id)));
        return new Drawn(
                input -> Plans.select(
                        new Plan.Aggregate(Plans.extend(input, keys), Lists.map(keys, Assignment::column), calls),
                        Lists.map(calls, Assignment::column)),
                columns,
                rows);
    }

    /** A stretch of the rows in some order. */
    Drawn page() {
        List<SortKey> order =
                List.of(sortKey(column(SqlType.BOOLEAN, "part")), sortKey(column(usual, "x")), SortKey.ascending(id));
        int offset = values.random().nextInt(ROWS / 2);
        return new Drawn(input -> new Plan.Sort(input, order, offset, ROWS / 4L), columns, rows);
    }

    Drawn function(FunctionEntry entry) {
        List<Argument> arguments = arguments(entry.signature());
        CallContext context = CallContext.of(settings);
        if (entry.kind() == Builtin.Kind.SCALAR) {
            return scalar(entry.apply(context, new Invocation(arguments, false, List.of(), false, null)));
        }
        boolean distinct = has(entry, Trait.DISTINCT);
        List<SortKey> within = !has(entry, Trait.WITHIN_GROUP)
                ? List.of()
                : List.of(sortKey(
                        distinct ? ((Argument.Value) arguments.get(0)).value() : argument(Kind.NUMBER, Kind.FLOAT)));
        List<Column> groups = values.oneIn(3) ? List.of() : List.of(column(SqlType.BOOLEAN, "part"));
        List<SortKey> order = values.oneIn(4) ? List.of() : List.of(sortKey(column(SqlType.number(1, 0), "place")));
        Invocation.Over over = entry.kind() == Builtin.Kind.WINDOW || values.oneIn(2)
                ? new Invocation.Over(List.copyOf(groups), order, order.isEmpty() ? null : frame())
                : null;
        Expr call =
                entry.apply(context, new Invocation(arguments, distinct, within, has(entry, Trait.IGNORE_NULLS), over));
        return new Drawn(input -> over == null ? grouped(input, groups, call) : windowed(input, call), columns, rows);
    }

    private boolean has(FunctionEntry entry, Trait trait) {
        return entry.traits().contains(trait) && values.oneIn(2);
    }

    private SortKey sortKey(Expr value) {
        return new SortKey(Operators.comparable(value), values.oneIn(2), values.oneIn(2));
    }

    private @Nullable Frame frame() {
        List<Frame.Side> sides = List.of(Frame.Side.values());
        int start = values.random().nextInt(sides.size() - 1);
        int end = Math.max(1, start + values.random().nextInt(sides.size() - start));
        return values.oneIn(3)
                ? null
                : new Frame(
                        values.oneIn(4) ? Frame.Unit.RANGE : Frame.Unit.ROWS,
                        Frame.Bound.of(
                                sides.get(start),
                                BigDecimal.valueOf(values.random().nextInt(4))),
                        Frame.Bound.of(
                                sides.get(end),
                                BigDecimal.valueOf(values.random().nextInt(4))));
    }

    /** Ties are settled as a refresh settles them. */
    private Plan grouped(Plan input, List<Column> groups, Expr call) {
        List<Assignment> calls = new ArrayList<>();
        Expr result = Exprs.rewrite(call, node -> {
            if (node instanceof Expr.Aggregate aggregate) {
                calls.add(Assignment.fresh("call", TieBreakers.add(aggregate, List.of(id))));
                return Lists.last(calls).column();
            }
            return node;
        });
        return Plans.compute(
                new Plan.Aggregate(input, groups, calls), "result", Lists.plus(List.<Expr>copyOf(groups), result));
    }

    private Plan windowed(Plan input, Expr call) {
        List<Plan> steps = new ArrayList<>(List.of(input));
        Expr result = Exprs.rewrite(call, node -> {
            if (node instanceof Expr.Windowed window) {
                Assignment computed = Assignment.fresh("call", TieBreakers.add(window, List.of(id)));
                steps.add(new Plan.Window(Lists.last(steps), List.of(computed)));
                return computed.column();
            }
            return node;
        });
        return Plans.compute(Lists.last(steps), "result", List.of(id, result));
    }
}

package dev.firn.persistence.executor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.firn.persistence.executor.RandomCall.Drawn;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Intervals;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.emit.KernelCall;
import dev.firn.planner.function.library.FunctionEntry;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.function.library.Signature;
import dev.firn.planner.function.library.TableFunctions;
import dev.firn.planner.function.value.LetterCase;
import dev.firn.planner.inline.InlineExecutor;
import dev.firn.planner.inline.JavaForms;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.VectorTable;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compares the Java form of every function and operator with its SQL. The calls are drawn from the function table, so a new
 * function is tested without a change here. Where Java answers, DuckDB must give the same in any width. Java may refuse a
 * value on which DuckDB fails, or one at an edge.
 */
class JavaFormsTest {
    private static final long SEED = Long.getLong("firn.test.seed", 20_310_701);
    /** How often each shape of a call is compared on ordinary values, and as often at the edges. */
    private static final int ROUNDS = Integer.getInteger("firn.test.rounds", 2);

    private static final Pattern ONLY = Pattern.compile(System.getProperty("firn.test.functions", ".*"));

    /** Most draws for some functions have arguments that do not go together. */
    private static final int DRAWS_A_ROUND = 1000;

    private static Executor duckDb;

    /** @param weight bounds its comparisons, since some have more shapes than there is time for */
    private record Subject(String name, int weight, Function<RandomCall, Drawn> draw) {}

    @BeforeAll
    static void open(@TempDir Path folder) {
        duckDb = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 1L << 30, 1))
                .withInlineRows(0);
    }

    @AfterAll
    static void close() {
        duckDb.close();
    }

    @TestFactory
    Stream<DynamicTest> bothFormsAgree() {
        List<Subject> subjects = new ArrayList<>(operators());
        for (FunctionEntry entry : Functions.entries()) {
            boolean manyCases = entry.signature().parameters().stream()
                    .anyMatch(parameter -> parameter.type() == Signature.Type.PART);
            int weight = manyCases ? 8 : entry.kind() == Builtin.Kind.SCALAR ? 2 : 3;
            subjects.add(new Subject(entry.names().get(0), weight, call -> call.function(entry)));
        }
        TableFunctions.signatures()
                .forEach((name, signature) -> subjects.add(new Subject(name, 3, call -> call.table(name, signature))));
        return subjects.stream()
                .filter(subject -> ONLY.matcher(subject.name).matches())
                .map(subject -> DynamicTest.dynamicTest(subject.name, () -> new Comparison(subject).run()));
    }

    private static List<Subject> operators() {
        List<Subject> subjects = new ArrayList<>();
        Kind[] operands = {Kind.NUMBER, Kind.NUMBER, Kind.NUMBER, Kind.NUMBER, Kind.FLOAT, Kind.DATE};
        for (String symbol : List.of("+", "-", "*", "/", "%")) {
            subjects.add(scalar(
                    symbol,
                    8,
                    call -> Operators.arithmetic(
                            call.settings(), symbol, call.argument(operands), call.argument(operands))));
        }
        for (Logic logic : Logic.values()) {
            subjects.add(scalar(logic.name(), 3, call -> logic(logic, call)));
        }
        for (Kind kind : Lists.minus(List.of(Kind.values()), List.of(Kind.NULL))) {
            subjects.add(scalar(
                    "CAST to " + kind,
                    8,
                    call -> cast(call, call.column(call.values().anyType(), "x"), kind)));
        }
        subjects.add(
                scalar("||", 2, call -> Operators.concat(call.settings(), call.anything("x"), call.anything("y"))));
        subjects.add(scalar(
                "a cast of a moved date",
                8,
                call -> cast(
                        call,
                        Intervals.add(
                                call.settings(),
                                call.argument(Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP_LTZ, Kind.TIMESTAMP_TZ),
                                "2 years",
                                call.values().oneIn(2)),
                        call.values().anyType().kind())));
        for (Plan.Join.Kind kind : Plan.Join.Kind.values()) {
            subjects.add(new Subject(kind + " JOIN", 6, call -> call.join(kind)));
        }
        subjects.add(new Subject("GROUP BY", 6, RandomCall::groups));
        subjects.add(new Subject("ORDER BY", 6, RandomCall::page));
        return subjects;
    }

    private static Subject scalar(String name, int weight, Function<RandomCall, Expr> draw) {
        return new Subject(name, weight, call -> call.scalar(draw.apply(call)));
    }

    private static Expr cast(RandomCall call, Expr value, Kind kind) {
        RandomValues values = call.values();
        SqlType type = kind == Kind.TEXT && values.oneIn(4) ? SqlType.text(5) : values.type(kind);
        return values.oneIn(2)
                ? Casts.attempt(call.settings(), value, type)
                : Casts.explicit(call.settings(), value, type);
    }

    private static Expr logic(Logic logic, RandomCall call) {
        Settings settings = call.settings();
        List<Expr> any = Lists.generate(4, i -> call.anything("x"));
        List<Expr> truths = Lists.generate(3, i -> call.argument(Kind.BOOLEAN));
        return switch (logic) {
            case AND, OR -> logic.of(truths);
            case NOT -> logic.of(truths.get(0));
            case IS_NULL -> logic.of(any.get(0));
            case IN ->
                Operators.in(
                        settings,
                        any.get(0),
                        any.subList(1, 2 + call.values().random().nextInt(3)));
            case CASE -> Operators.caseOf(settings, null, truths, any.subList(0, 3), any.get(3));
            case COALESCE -> Operators.coalesce(settings, any);
            default -> Operators.compare(settings, logic, any.get(0), any.get(1));
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPPER", "LOWER"})
    void everyLetterChangesItsCaseAlike(String function) {
        Column column = Column.fresh("text", SqlType.TEXT);
        RandomCall call = new RandomCall(new RandomValues(new Random(SEED), false));
        Expr changed = Functions.call(CallContext.of(call.settings()), function, List.of(column));
        StringBuilder letters = new StringBuilder();
        IntStream.range(0, 0x21000)
                .filter(code -> Character.getType(code) != Character.SURROGATE && LetterCase.isSettled(code))
                .forEach(letters::appendCodePoint);
        Plan plan = Plans.compute(
                new Plan.Values(List.of(column), List.of(List.of(Literals.text(letters.toString())))),
                "y",
                List.of(changed));

        int[] found = inline(plan).orElseThrow().get(0).codePoints().toArray();
        int[] wanted = onDuckDb(plan, Width.NARROW).get(0).codePoints().toArray();

        assertThat(found).hasSameSizeAs(wanted).hasSizeGreaterThan(80_000);
        assertThat(IntStream.range(0, found.length)
                        .filter(i -> found[i] != wanted[i])
                        .mapToObj(i -> "%X for %X".formatted(found[i], wanted[i])))
                .isEmpty();
    }

    /** The comparisons of one subject. */
    private static final class Comparison {
        private final Subject subject;
        private final Random random;
        private final List<Plan> refused = new ArrayList<>();
        private final Multiset<String> shapes = HashMultiset.create();
        private int bound;
        private int skippedInARow;
        private int compared;
        private int answered;
        private boolean sawValue;

        Comparison(Subject subject) {
            this.subject = subject;
            random = new Random(SEED * 31 + subject.name.hashCode());
        }

        void run() {

            for (int draw = 0; draw < ROUNDS * DRAWS_A_ROUND && !isDone(); draw++) {
                RandomValues values = new RandomValues(random, draw % 2 == 1);
                Drawn drawn;
                Plan whole;
                try {
                    drawn = subject.draw.apply(new RandomCall(values));
                    whole = drawn.plan(drawn.rows());
                } catch (SqlException e) {
                    continue;
                }
                bound++;
                skippedInARow++;
                if (JavaForms.missing(whole).isEmpty()
                        && computes(whole)
                        && !hasFailingConstant(whole)
                        && (shapes.add(values.edges() + shape(whole), 1) < ROUNDS || !sawValue)) {
                    compared++;
                    skippedInARow = 0;
                    compare(drawn, values);
                }
            }
            assertThat(bound)
                    .as("calls of %s that bind. Teach RandomCall its arguments", subject.name)
                    .isPositive();
            assertThat(sawValue || compared == 0)
                    .as("%s has a Java form, but it never gave a value. Teach RandomValues its arguments", subject.name)
                    .isTrue();
            if (refused.size() > answered) {
                Collections.shuffle(refused, random);
                List<Plan> sample = refused.subList(0, Math.min(refused.size(), 8));
                assertThat(Lists.filter(sample, JavaFormsTest::succeeds).size() * refused.size() / sample.size())
                        .as("rows that %s needlessly refuses, with seed %d", subject.name, SEED)
                        .isLessThanOrEqualTo(answered);
            }
        }

        /** One that has shown several shapes may have more, which are rare. */
        private boolean isDone() {
            int patience = (shapes.elementSet().size() > 2 ? 25 : 6) * ROUNDS;
            return (sawValue || compared == 0) && (skippedInARow > patience || compared > 8 * ROUNDS * subject.weight);
        }

        /** Calls of one shape differ only in their numbers and in how their arguments are computed. */
        private static String shape(Plan plan) {
            StringBuilder shape = new StringBuilder();
            for (Plan operator : Lists.filter(Plans.operators(plan), each -> !(each instanceof Plan.Values))) {
                if (operator instanceof Plan.Join || operator instanceof Plan.Sort) {
                    shape.append(Lists.map(
                            operator.inputs().get(0).columns(),
                            column -> column.type().kind()));
                }

                for (Expr expr : Plans.expressions(operator)) {
                    Expr root = expr instanceof Expr.Windowed window ? window.call() : expr;
                    shape.append(expr.getClass().getSimpleName())
                            .append(root.type().kind());
                    if (root instanceof Expr.Call call) {
                        shape.append(call.operation().sql(call, Lists.map(call.args(), arg -> ""), Width.NARROW));
                    } else if (root instanceof Expr.Aggregate call) {
                        shape.append(call.distinct());
                    }
                }
            }
            return shape.toString().replaceAll(KernelCall.FUNCTION + "\\('[^']*'|\\d", "");
        }

        private static boolean computes(Plan plan) {
            return !(plan instanceof Plan.Project project && project.input() instanceof Plan.Values)
                    || Lists.last(project.assignments()).value() instanceof Expr.Call;
        }

        /** DuckDB may fail on one even in a branch that no row takes, where Java rightly does not. */
        private static boolean hasFailingConstant(Plan plan) {
            return Plans.operators(plan).stream()
                    .flatMap(operator -> Plans.expressions(operator).stream())
                    .filter(expr -> expr instanceof Expr.Call)
                    .flatMap(call -> Exprs.nodes(call).stream().skip(1))
                    .filter(node -> node instanceof Expr.Call call
                            && call.operation().javaForm() != null
                            && call.args().stream().allMatch(Expr.Literal.class::isInstance))
                    .anyMatch(constant -> inline(Plans.compute(Plan.Values.ONE_ROW, "y", List.of(constant)))
                            .isEmpty());
        }

        /** One row that fails would hide the others, so each is then tried alone. */
        private void compare(Drawn drawn, RandomValues values) {
            Optional<List<String>> all = inline(drawn.plan(drawn.rows()));
            if (all.isPresent()) {
                agree(drawn, drawn.rows(), all.get());
                return;
            }
            Map<Boolean, List<List<Expr>>> byAnswer = drawn.rows().stream()
                    .collect(Collectors.partitioningBy(
                            row -> inline(drawn.plan(List.of(row))).isPresent()));
            List<List<Expr>> rows = byAnswer.get(true);
            List<Plan> failed = new ArrayList<>(Lists.map(byAnswer.get(false), row -> drawn.plan(List.of(row))));
            if (!rows.isEmpty()) {
                Plan plan = drawn.plan(rows);
                inline(plan).ifPresentOrElse(found -> agree(drawn, rows, found), () -> failed.add(plan));
            }
            // Beside a NULL, DuckDB may skip an argument that would fail.
            List<Plan> ordinary = Lists.filter(failed, plan -> !values.edges() && !isOneRowWithNull(plan));
            if (!ordinary.isEmpty()) {
                Plan one = values.pick(ordinary);
                assertThat(succeeds(one))
                        .as(() -> "Java refuses ordinary values: " + describe(one))
                        .isFalse();
            }
            refused.addAll(failed);
        }

        private void agree(Drawn drawn, List<List<Expr>> rows, List<String> found) {
            Width width = List.of(Width.values()).get(random.nextInt(Width.values().length));
            Plan plan = drawn.plan(rows);
            if (!onDuckDb(plan, width).equals(found)) {
                Plan least = rows.stream()
                        .map(row -> drawn.plan(List.of(row)))
                        .filter(one -> inline(one)
                                .filter(alone -> !alone.equals(onDuckDb(one, width)))
                                .isPresent())
                        .findFirst()
                        .orElse(plan);
                throw new AssertionError("In %s, Java gives %s and DuckDB %s: %s"
                        .formatted(width, inline(least).orElseThrow(), onDuckDb(least, width), describe(least)));
            }
            answered += rows.size();
            sawValue |= found.stream().anyMatch(row -> !row.endsWith("| NULL") && !row.equals("NULL"));
        }
    }

    private static boolean isOneRowWithNull(Plan plan) {
        List<List<Expr>> rows =
                Lists.ofType(Plans.operators(plan), Plan.Values.class).get(0).rows();
        return rows.size() == 1 && rows.get(0).stream().anyMatch(Literals::isNull);
    }

    private static String describe(Plan plan) {
        String sql = duckDb.run(Executor.Size.SMALL, new Cancellation(), Width.WIDE_WITH_NANOS, w -> w.prepare(plan));
        return "seed " + SEED + ", " + Lists.map(plan.columns(), Column::type) + ", " + sql;
    }

    private static boolean succeeds(Plan plan) {
        return onDuckDb(plan, Width.NARROW).stream().noneMatch(row -> row.startsWith("!"));
    }

    private static List<String> onDuckDb(Plan plan, Width width) {
        try {
            return duckDb.run(
                    Executor.Size.SMALL, new Cancellation(), width, workspace -> texts(plan, workspace.rows(plan)));
        } catch (SqlException e) {
            return List.of("!" + e.getMessage());
        }
    }

    /** Nothing if a form throws what it may. Any other exception fails the test, where an executor would only log it. */
    private static Optional<List<String>> inline(Plan plan) {
        try {
            VectorTable rows = new InlineExecutor(null, Executor.INLINE_ROWS).run(plan, Executor.INLINE_ROWS);
            return Optional.of(texts(plan, Lists.generate(rows.rows(), rows::row)));
        } catch (BeyondInline | SqlException | ArithmeticException | DateTimeException e) {
            return Optional.empty();
        }
    }

    /** Which of two equal zeros an aggregate picks is left open. */
    private static List<String> texts(Plan plan, List<List<Object>> rows) {
        boolean picks = Plans.operators(plan).stream()
                .anyMatch(operator -> operator instanceof Plan.Aggregate || operator instanceof Plan.Window);
        return rows.stream()
                .map(row -> Lists.join(" | ", row, value -> text(picks && value instanceof Double x ? x + 0 : value)))
                .sorted()
                .toList();
    }

    private static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value == null ? "NULL" : value instanceof String ? "'" + value + "'" : value.toString();
    }
}

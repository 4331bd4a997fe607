package dev.firn.persistence.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Paths;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An operation over constants runs in Java while binding, and over columns it runs as DuckDB SQL. For random types and
 * values the two must agree in every width, on the value or on there being an error.
 */
class NativeAgreementTest {
    private static final long SEED = Long.getLong("firn.test.seed", 20_310_701);
    private static final int ROUNDS = Integer.getInteger("firn.test.rounds", 60);
    private static final int ROWS = 40;
    private static final Settings SETTINGS = Settings.DEFAULT;

    private static Executor executor;

    private final Random random = new Random(SEED);

    @BeforeAll
    static void open(@TempDir Path folder) {
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 1L << 30, 1));
    }

    @AfterAll
    static void close() {
        executor.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"+", "-", "*", "/", "%"})
    void arithmetic(String symbol) {
        for (int round = 0; round < ROUNDS; round++) {
            agree(
                    List.of(numberType(), numberType()),
                    this::number,
                    args -> Operators.arithmetic(SETTINGS, symbol, args.get(0), args.get(1)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ROUND", "TRUNC", "CEIL", "FLOOR"})
    void rounding(String function) {
        for (int round = 0; round < ROUNDS / 2; round++) {
            Expr digits = Literals.number(random.nextInt(6) - 1);
            agree(
                    List.of(numberType()),
                    this::number,
                    args -> Functions.call(CallContext.of(SETTINGS), function, List.of(args.get(0), digits)));
        }
    }

    @Test
    void castsOfNumbers() {
        for (int round = 0; round < 2 * ROUNDS; round++) {
            SqlType target = pick(List.of(numberType(), numberType(), SqlType.FLOAT, SqlType.TEXT, SqlType.VARIANT));
            agree(List.of(numberType()), this::number, args -> Casts.attempt(SETTINGS, args.get(0), target));
        }
    }

    @Test
    void castsToNumbers() {
        for (int round = 0; round < ROUNDS; round++) {
            SqlType target = numberType();
            agree(
                    List.of(pick(List.of(SqlType.TEXT, SqlType.FLOAT))),
                    type -> type.is(Kind.FLOAT)
                            ? (Object) number(numberType()).doubleValue()
                            : garbled(number(numberType()).toPlainString()),
                    args -> Casts.attempt(SETTINGS, args.get(0), target));
        }
    }

    @Test
    void castsOfTimes() {
        List<SqlType> times = List.of(
                SqlType.DATE,
                SqlType.TIMESTAMP_NTZ,
                SqlType.TIMESTAMP_LTZ,
                SqlType.TIMESTAMP_TZ,
                SqlType.TEXT,
                SqlType.VARIANT);
        for (SqlType source : times) {
            for (SqlType target : times) {
                agree(List.of(source), this::time, args -> Casts.attempt(SETTINGS, args.get(0), target));
            }
        }
    }

    @Test
    void pathsAndCastsOfJson() {
        List<SqlType> targets = List.of(
                SqlType.VARIANT, SqlType.TEXT, SqlType.FLOAT, SqlType.BOOLEAN, SqlType.ARRAY, SqlType.number(20, 4));
        for (int round = 0; round < ROUNDS; round++) {
            Expr step = pick(List.of(Literals.text("k"), Literals.text("é x"), Literals.number(0), Literals.number(1)));
            SqlType target = pick(targets);
            agree(
                    List.of(SqlType.VARIANT),
                    type -> Json.write(node(2)),
                    args -> Casts.attempt(SETTINGS, Paths.follow(SETTINGS, args.get(0), List.of(step)), target));
        }
    }

    @Test
    void nestedCallsGrowTheSqlLinearly() {
        for (String function : List.of("DIV0", "NULLIF", "GREATEST", "MOD", "POWER", "ROUND")) {
            Column column = Column.fresh("x", SqlType.number(10, 2));
            Expr nested = column;
            for (int depth = 0; depth < 25; depth++) {
                nested = Functions.call(CallContext.of(SETTINGS), function, List.of(nested, column));
            }
            Plan one = new Plan.Values(
                    List.of(column), List.of(List.of(new Expr.Literal(new BigDecimal("1.00"), column.type()))));
            Plan plan = new Plan.Project(one, List.of(Assignment.fresh("y", nested)));
            executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
                assertThat(workspace.prepare(plan).length()).as(function).isLessThan(30_000);
                return assertThat(workspace.rows(plan)).hasSize(1);
            });
        }
    }

    private void agree(List<SqlType> types, Function<SqlType, Object> values, Function<List<Expr>, Expr> operation) {
        List<Column> columns = Lists.map(types, type -> Column.fresh("x", type));
        Expr computed = operation.apply(List.copyOf(columns));
        List<List<Expr>> good = new ArrayList<>();
        List<List<Expr>> bad = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            List<Expr> args = Lists.map(types, type -> new Expr.Literal(values.apply(type), type));
            (operation.apply(args) instanceof Expr.Literal ? good : bad).add(args);
        }
        for (Width width : Width.values()) {
            String what = "seed " + SEED + ", " + width + ", " + types + " to " + computed.type();
            List<Expr> results = run(columns, good, computed, width);
            for (int row = 0; row < good.size(); row++) {
                assertThat(results.get(row))
                        .as("%s, %s", what, good.get(row))
                        .isEqualTo(operation.apply(good.get(row)));
            }
            if (!bad.isEmpty()) {
                assertThatThrownBy(() -> run(columns, bad.subList(0, 1), computed, width), "%s, %s", what, bad.get(0))
                        .matches(error ->
                                error instanceof SqlException sql && sql.code().causedByData());
            }
        }
    }

    private static List<Expr> run(List<Column> columns, List<List<Expr>> rows, Expr computed, Width width) {
        Plan plan = new Plan.Project(new Plan.Values(columns, rows), List.of(Assignment.fresh("y", computed)));
        return executor.run(Executor.Size.SMALL, new Cancellation(), width, workspace -> {
            List<Expr> results = Lists.map(workspace.rows(plan), row -> new Expr.Literal(row.get(0), computed.type()));
            assertThat(FunctionExamplesTest.physicalTypes(workspace, plan))
                    .as("%s", computed)
                    .containsExactly(workspace.width().physical(computed.type()));
            return results;
        });
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private SqlType numberType() {
        int precision = pick(List.of(38, 38, 18, 1 + random.nextInt(12), 1 + random.nextInt(38)));
        return SqlType.number(
                precision,
                Math.min(Math.min(precision, 37), pick(List.of(0, 0, 2, random.nextInt(9), random.nextInt(38)))));
    }

    /** Small types and a third of the others fill all their digits; nines and fives find the carries and the ties. */
    private BigDecimal number(SqlType type) {
        int most = type.precision() % 3 == 2 && type.scale() % 3 != 0 ? type.scale() + 4 : type.precision();
        String alphabet = pick(List.of("0123456789", "0123456789", "9", "05", "49"));
        StringBuilder digits = new StringBuilder(random.nextBoolean() ? "0" : "-0");
        random.ints(random.nextInt(Math.min(most, type.precision()) + 1), 0, alphabet.length())
                .forEach(i -> digits.append(alphabet.charAt(i)));
        return new BigDecimal(new BigInteger(digits.toString()), type.scale());
    }

    private String garbled(String text) {
        int at = random.nextInt(text.length() + 1);
        return random.nextInt(3) > 0
                ? text
                : text.substring(0, at) + pick(List.of(" ", "_", "e", "e-", "x", ".", "+", "9")) + text.substring(at);
    }

    /** Mostly around the two nights on which the default zone changes its offset. */
    private Object time(SqlType type) {
        LocalDateTime base = pick(List.of(
                LocalDateTime.of(2031, 3, 9, 0, 0),
                LocalDateTime.of(2031, 11, 2, 0, 0),
                LocalDateTime.of(1969, 12, 31, 12, 0),
                LocalDateTime.of(1850, 1, 1, 0, 0)));
        LocalDateTime wall = base.plusMinutes(random.nextInt(720))
                .plusNanos(pick(List.of(0L, 1L, 1000L)) * random.nextInt(60_000_000));
        String text = garbled(Values.format(
                wall,
                SqlType.TIMESTAMP_NTZ,
                pick(List.of(
                        "YYYY-MM-DD",
                        "YYYY-MM-DD HH24:MI:SS.FF6",
                        "YYYY-MM-DD HH24:MI:SS.FF9",
                        "YYYY-MM-DD\"T\"HH24:MI:SSZ")),
                SETTINGS));
        return switch (type.kind()) {
            case DATE -> wall.toLocalDate();
            case TIMESTAMP_LTZ -> wall.toInstant(ZoneOffset.UTC);
            case TIMESTAMP_TZ -> wall.atOffset(ZoneOffset.ofTotalSeconds(900 * (random.nextInt(80) - 40)));
            case TEXT -> text;
            case VARIANT ->
                Json.write(pick(List.<Object>of(text, wall, wall.toLocalDate(), time(SqlType.TIMESTAMP_TZ))));
            default -> wall;
        };
    }

    private Object node(int depth) {
        return switch (random.nextInt(depth == 2 ? 2 : depth == 1 ? 8 : 6) + (depth == 0 ? 2 : 0)) {
            case 0 -> List.of(node(depth - 1), node(depth - 1));
            case 1 -> new TreeMap<>(Map.of("k", node(depth - 1), "é x", node(depth - 1)));
            case 2 -> number(numberType()).doubleValue();
            case 3 -> pick(List.of("", "12.5", "true", "a\"b\\/\n\u001f\u007f", "\uD83D\uDE00\u2028"));
            case 4 ->
                pick(List.of(
                        true, false, Json.NULL, LocalDate.EPOCH, new byte[] {7}, Double.NaN, Double.NEGATIVE_INFINITY));
            default -> Json.number(number(numberType()));
        };
    }
}

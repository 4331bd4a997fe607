package dev.firn.persistence.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Paths;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.library.Functions;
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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An operation over constants runs in Java while binding, and over columns it runs as DuckDB SQL. For random types and
 * values the two must agree in every width, on the value or on there being an error. {@link JavaFormsTest} does not
 * cover this, since the inline executor has quicker forms than those that binding runs.
 */
class NativeAgreementTest {
    private static final long SEED = Long.getLong("firn.test.seed", 20_310_701);
    private static final int ROUNDS = Integer.getInteger("firn.test.rounds", 60);
    private static final int ROWS = 40;
    private static final Settings SETTINGS = Settings.DEFAULT;

    private static Executor executor;

    private final Random random = new Random(SEED);
    private final RandomValues values = new RandomValues(random, true);

    @BeforeAll
    static void open(@TempDir Path folder) {
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 1L << 30, 1))
                .withInlineRows(0);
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
                    List.of(values.numberType(), values.numberType()),
                    values,
                    args -> Operators.arithmetic(SETTINGS, symbol, args.get(0), args.get(1)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ROUND", "TRUNC", "CEIL", "FLOOR"})
    void rounding(String function) {
        for (int round = 0; round < ROUNDS / 2; round++) {
            Expr digits = Literals.number(random.nextInt(6) - 1);
            agree(
                    List.of(values.numberType()),
                    values,
                    args -> Functions.call(CallContext.of(SETTINGS), function, List.of(args.get(0), digits)));
        }
    }

    /** Near the years 1 and 9999 a zone can move a time out of what Java converts. */
    @ParameterizedTest
    @EnumSource(value = Kind.class, names = "NULL", mode = EnumSource.Mode.EXCLUDE)
    void casts(Kind source) {
        RandomValues drawn = Types.isTemporal(values.type(source)) ? new RandomValues(random, false) : values;
        for (int round = 0; round < ROUNDS / 3; round++) {
            SqlType from = drawn.type(source);
            SqlType target = round % 4 == 0 ? values.numberType() : values.anyType();
            if (Casts.isImplicit(from, target) || target.is(Kind.VARIANT) || target.is(Kind.TEXT)) {
                agree(List.of(from), drawn, args -> Casts.attempt(SETTINGS, args.get(0), target));
            }
        }
    }

    @Test
    void pathsAndCastsOfJson() {
        List<SqlType> targets = List.of(
                SqlType.VARIANT, SqlType.TEXT, SqlType.FLOAT, SqlType.BOOLEAN, SqlType.ARRAY, SqlType.number(20, 4));
        for (int round = 0; round < ROUNDS; round++) {
            Expr step = values.pick(
                    List.of(Literals.text("k"), Literals.text("é x"), Literals.number(0), Literals.number(1)));
            SqlType target = values.pick(targets);
            agree(
                    List.of(SqlType.VARIANT),
                    values,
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

    private void agree(List<SqlType> types, RandomValues drawn, Function<List<Expr>, Expr> operation) {
        List<Column> columns = Lists.map(types, type -> Column.fresh("x", type));
        Expr computed = operation.apply(List.copyOf(columns));
        List<List<Expr>> good = new ArrayList<>();
        List<List<Expr>> bad = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            List<Expr> args = Lists.map(types, type -> new Expr.Literal(drawn.value(type, ""), type));
            (operation.apply(args) instanceof Expr.Literal ? good : bad).add(args);
        }
        for (Width width : Width.values()) {
            String what = "seed " + SEED + ", " + width + ", " + types + " to " + computed.type();
            List<Expr> results = run(columns, good, computed, width);
            for (int row = 0; row < good.size(); row++) {
                assertThat(results.get(row))
                        .as("%s, %s", what, good.get(row))
                        .isEqualTo(unsigned(((Expr.Literal) operation.apply(good.get(row))).value(), computed.type()));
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
            List<Expr> results = Lists.map(workspace.rows(plan), row -> unsigned(row.get(0), computed.type()));
            assertThat(FunctionExamplesTest.physicalTypes(workspace, plan))
                    .as("%s", computed)
                    .containsExactly(workspace.width().physical(computed.type()));
            return results;
        });
    }

    /** Text such as '-0' is a zero without a sign while binding. */
    private static Expr unsigned(Object value, SqlType type) {
        return new Expr.Literal(value instanceof Double real ? (Object) (real + 0) : value, type);
    }
}

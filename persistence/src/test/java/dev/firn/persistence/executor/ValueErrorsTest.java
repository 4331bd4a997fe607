package dev.firn.persistence.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls every scalar function on columns of extreme values. Whatever fails must be a user's error that says where it arose. */
class ValueErrorsTest {
    private static final long SEED = Long.getLong("firn.test.seed", 20_310_702);
    private static final int CALLS = Integer.getInteger("firn.test.rounds", 4);
    private static final int ATTEMPTS = 300;

    private static final List<Expr.Literal> EXTREMES = Stream.<Object>of(
                    0,
                    -1,
                    3_000_000_000L,
                    Long.MAX_VALUE,
                    Long.MIN_VALUE,
                    new BigDecimal("9".repeat(38)),
                    new BigDecimal("-" + "9".repeat(30) + ".12345678"),
                    1e308,
                    -1e308,
                    Double.NaN,
                    Double.POSITIVE_INFINITY,
                    "",
                    "(",
                    "x",
                    new byte[] {-1},
                    LocalDate.of(9999, 12, 31),
                    LocalTime.MAX,
                    LocalDateTime.of(1, 1, 1, 0, 0))
            .map(Literals::of)
            .toList();
    private static final List<Expr> CONSTANTS =
            List.of(Literals.text("year"), Literals.text("hour"), Literals.text("nanosecond"), Literals.number(2));

    @Test
    void everyErrorNamesItsFunctionOrColumn(@TempDir Path folder) {
        Random random = new Random(SEED);
        Set<String> unnamed = new TreeSet<>();
        int failures = 0;
        try (Executor executor = new Executor(
                        new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 1L << 30, 1))
                .withInlineRows(0)) {
            for (String name : new TreeSet<>(Lists.concat(Functions.names(), List.of("+", "-", "*", "/", "%")))) {
                for (Plan plan : calls(name, random)) {
                    try {
                        executor.run(
                                Executor.Size.SMALL,
                                new Cancellation(),
                                workspace -> workspace.rows(Plans.at(plan, Instant.EPOCH)));
                    } catch (SqlException e) {
                        failures++;
                        if (e.code() == ErrorCode.INTERNAL || !e.getMessage().contains("(in ")) {
                            unnamed.add(name + ": " + e.getMessage() + " "
                                    + String.valueOf(e.getCause())
                                            .lines()
                                            .findFirst()
                                            .orElse(""));
                        }
                    }
                }
            }
        }
        assertThat(unnamed).as("seed %d", SEED).isEmpty();
        assertThat(failures).isGreaterThan(100);
    }

    /** A few calls whose arguments the function takes. */
    private static List<Plan> calls(String name, Random random) {
        List<Plan> plans = new ArrayList<>();
        for (int attempt = 0; attempt < ATTEMPTS && plans.size() < CALLS; attempt++) {
            List<Expr> row = random.ints(1 + random.nextInt(attempt % 4 == 3 ? 7 : 3), 0, EXTREMES.size())
                    .<Expr>mapToObj(EXTREMES::get)
                    .toList();
            List<Column> columns = Lists.map(row, value -> Column.fresh("X", value.type()));
            List<Expr> args = Lists.map(
                    columns,
                    column -> random.nextInt(4) > 0 ? column : CONSTANTS.get(random.nextInt(CONSTANTS.size())));
            call(name, args)
                    .ifPresent(call -> plans.add(new Plan.Project(
                            new Plan.Values(columns, List.of(row)), List.of(Assignment.fresh("Y", call)))));
        }
        return plans;
    }

    private static Optional<Expr> call(String name, List<Expr> args) {
        try {
            if (name.length() == 1) {
                return Optional.of(
                        Operators.arithmetic(Settings.DEFAULT, name, args.get(0), args.get(args.size() - 1)));
            }
            return Optional.of(Functions.call(CallContext.of(Settings.DEFAULT), name, args))
                    .filter(call -> !Exprs.contains(
                            call, node -> node instanceof Expr.Aggregate || node instanceof Expr.Windowed));
        } catch (SqlException otherArguments) {
            return Optional.empty();
        }
    }

    @Test
    void runningOutOfHeapIsSaidSo(@TempDir Path folder) {
        Kernel greedy = Kernel.strict("GREEDY", in -> {
            throw new OutOfMemoryError("Java heap space");
        });
        Column text = Column.fresh("NOTES", SqlType.TEXT);
        Plan plan = new Plan.Project(
                new Plan.Values(List.of(text), List.of(List.of(new Expr.Literal("x", SqlType.TEXT)))),
                List.of(Assignment.fresh("Y", greedy.call(Settings.DEFAULT, SqlType.TEXT, text))));
        try (Executor executor = new Executor(
                        new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 1L << 30, 1))
                .withInlineRows(0)) {
            assertThatThrownBy(() ->
                            executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> workspace.rows(plan)))
                    .isInstanceOfSatisfying(
                            SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.OUT_OF_RESOURCES))
                    .hasMessageContaining("heap ran out (in GREEDY, column NOTES)");
        }
    }
}

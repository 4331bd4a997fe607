package dev.firn.planner.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.print.Printer;
import dev.firn.planner.type.Width;
import java.time.Instant;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Statements just inside a limit bind and print, and those past it are refused, all on a thread's usual stack. */
class LimitsTest {
    private static final long STACK_BYTES = 1024 * 1024;
    private final Workbench bench = new Workbench()
            .create("CREATE TABLE t (x INT, s TEXT)")
            .create("CREATE FUNCTION twice(n INT) RETURNS INT AS 'n + n'");

    private record Shape(String name, int fine, int excessive, IntFunction<String> sql) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static String each(int count, String separator, IntFunction<String> part) {
        return IntStream.rangeClosed(1, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    private static String nest(int depth, String open, String core, String close) {
        return open.repeat(depth) + core + close.repeat(depth);
    }

    static Stream<Shape> shapes() {
        return Stream.of(
                new Shape("brackets", 120, 50_000, n -> "SELECT " + nest(n, "(", "x", ")") + " FROM t"),
                new Shape("calls", 120, 50_000, n -> "SELECT " + nest(n, "UPPER(", "s", ")") + " FROM t"),
                new Shape("negations", 240, 50_000, n -> "SELECT " + "NOT ".repeat(n) + "x = 1 FROM t"),
                new Shape("sums", 240, 50_000, n -> "SELECT x" + " + x".repeat(n) + " FROM t"),
                new Shape(
                        "cases",
                        100,
                        5_000,
                        n -> "SELECT " + nest(n, "CASE WHEN x = 1 THEN 1 ELSE ", "x", " END") + " FROM t"),
                new Shape("derived tables", 100, 5_000, n -> nest(n, "SELECT x FROM (", "SELECT x FROM t", ")")),
                new Shape("subqueries", 40, 5_000, n -> nest(n, "SELECT x FROM t WHERE x IN (", "SELECT 1", ")")),
                new Shape(
                        "joins",
                        120,
                        5_000,
                        n -> "SELECT 1 FROM t " + each(n, " ", i -> "JOIN t t" + i + " USING (x)")),
                new Shape("columns", 4_000, 5_000, n -> "SELECT " + each(n, ", ", i -> "x + " + i) + " FROM t"),
                new Shape("branches", 1_000, 6_000, n -> each(n, " UNION ALL ", i -> "SELECT " + i)),
                new Shape(
                        "grouping sets",
                        7,
                        30,
                        n -> "SELECT 1 FROM t GROUP BY CUBE (" + each(n, ", ", i -> "x + " + i) + ")"),
                new Shape(
                        "alias chains",
                        200,
                        2_000,
                        n -> "SELECT x a0, " + each(n, ", ", i -> "a%d + a%<d a%d".formatted(i - 1, i)) + " FROM t"),
                new Shape(
                        "chained CTEs",
                        400,
                        5_000,
                        n -> "WITH c0 AS (SELECT x FROM t), "
                                + each(n, ", ", i -> "c%d AS (SELECT x + 1 AS x FROM c%d)".formatted(i, i - 1))
                                + " SELECT * FROM c" + n),
                new Shape(
                        "doubling CTEs",
                        8,
                        60,
                        n -> "WITH c0 AS (SELECT x FROM t), "
                                + each(n, ", ", i -> "c%d AS (SELECT a.x FROM c%d a, c%<d b)".formatted(i, i - 1))
                                + " SELECT * FROM c" + n),
                new Shape("doubling functions", 10, 60, n -> "SELECT " + nest(n, "twice(", "x", ")") + " FROM t"),
                new Shape("rows", 50_000, 400_000, n -> "INSERT INTO t VALUES " + each(n, ",", i -> "(" + i + ",'r')")),
                new Shape(
                        "alternatives",
                        5_000,
                        600_000,
                        n -> "SELECT 1 FROM t WHERE " + each(n, " OR ", i -> "x = " + i)),
                new Shape("characters", 1_000_000, SqlParser.MAX_LENGTH, n -> "SELECT '" + "a".repeat(n) + "'"));
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void holdsUpToItsLimitAndRefusesPastIt(Shape shape) throws Exception {
        FutureTask<Void> test = new FutureTask<>(
                () -> {
                    Plan plan = Plans.at(bench.bind(shape.sql.apply(shape.fine)), Instant.EPOCH);
                    assertThat(Printer.print(
                                    plan,
                                    Printer.names(plan.columns().size()),
                                    Width.NARROW,
                                    scan -> "t",
                                    ErrorDetail.RAISED))
                            .contains("SELECT");
                    assertThatThrownBy(() -> bench.bind(shape.sql.apply(shape.excessive)))
                            .isInstanceOfSatisfying(
                                    SqlException.class,
                                    e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
                },
                null);
        new Thread(null, test, "limits", STACK_BYTES).start();
        test.get();
    }

    @Test
    void viewsOverViewsAreRefusedBeforeTheStackEnds() {
        bench.create("CREATE VIEW v0 AS SELECT x FROM t");
        assertThatThrownBy(() -> {
                    for (int i = 1; i < 1000; i++) {
                        bench.create("CREATE VIEW v" + i + " AS SELECT x FROM v" + (i - 1));
                    }
                })
                .isInstanceOf(SqlException.class)
                .hasMessageContaining("levels of nesting");
        assertThat(Plans.tables(bench.bind("SELECT * FROM v50"))).hasSize(1);
    }
}

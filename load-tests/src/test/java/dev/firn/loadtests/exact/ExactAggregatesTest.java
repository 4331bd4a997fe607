package dev.firn.loadtests.exact;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.table.Tuning;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQLite cannot judge: floats of every size in every bit, on both executors, refreshed and recomputed. */
class ExactAggregatesTest {
    private static final int GROUPS = 12;
    private static final int ROUNDS = 6;
    private static final MathContext PLENTY = new MathContext(1500);

    private static final List<Double> EDGES = List.of(
            0.0,
            0.1,
            1.0,
            0x1p-53,
            0x1p53,
            0x1p-28,
            Math.nextDown(0x1p-28),
            0x1p44,
            Math.nextDown(0x1p44),
            Math.nextUp(0x1p-198),
            Math.nextDown(0x1p250),
            Double.MIN_VALUE,
            Double.MIN_NORMAL,
            Double.MAX_VALUE);

    private static final String FLOATS = "SELECT g, SUM(x) AS total, SUM(DISTINCT x) AS once, VAR_SAMP(x) AS spread,"
            + " COVAR_POP(x, y) AS joint%s FROM a GROUP BY g";

    private static final String ORDERED = "SELECT %s MEDIAN(n) AS m, MEDIAN(x) AS mx, MIN(x) AS lo, MAX(n) AS hi,"
            + " PERCENTILE_CONT(0.3) WITHIN GROUP (ORDER BY n) AS c, PERCENTILE_DISC(0.7) WITHIN GROUP (ORDER BY n DESC) AS d,"
            + " PERCENTILE_DISC(1) WITHIN GROUP (ORDER BY y) AS e, MIN_BY(x, n) AS f, MAX_BY(x, n) AS i, MAX_BY(y, n) AS j,"
            + " COUNT(DISTINCT y) AS k FROM a %s";

    private record Row(
            int id, int group, @Nullable Double x, @Nullable Double y) {}

    @TempDir
    Path folder;

    private final long seed =
            Long.getLong("firn.seed", ThreadLocalRandom.current().nextLong());
    private final Random random = new Random(seed);
    private final List<Row> rows = new ArrayList<>();
    private int ids;

    @ParameterizedTest
    @ValueSource(ints = {0, 32_768})
    void sumsAndMomentsAreTheExactValueRounded(int inlineRows) {
        Map<String, String> queries = Map.of(
                "kept", FLOATS.formatted(""),
                "regrouped", FLOATS.formatted(", LISTAGG(id) AS ids"),
                "whole", FLOATS.formatted(""));
        run(
                inlineRows,
                queries,
                (bench, table) -> assertThat(
                                bench.rows("SELECT total, once, spread, joint FROM " + table + " ORDER BY g"))
                        .as("%s with -Dfirn.seed=%d", table, seed)
                        .isEqualTo(rows.stream()
                                .collect(Collectors.groupingBy(Row::group, TreeMap::new, Collectors.toList()))
                                .values()
                                .stream()
                                .map(ExactAggregatesTest::expected)
                                .toList()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 32_768})
    void extremesAndPercentilesAreThoseOfTheQuery(int inlineRows) {
        Map<String, String> queries = Map.of(
                "grouped", ORDERED.formatted("g % 3 AS g,", "GROUP BY 1"),
                "overall", ORDERED.formatted("", ""),
                "pairs", "SELECT id % 40 AS g, MEDIAN(n) AS m, MIN(x) AS lo, MAX(x) AS hi FROM a GROUP BY 1");
        run(
                inlineRows,
                queries,
                (bench, table) -> assertThat(unsignedZeros(bench.rows("SELECT * FROM " + table)))
                        .as("%s with -Dfirn.seed=%d", table, seed)
                        .containsExactlyInAnyOrderElementsOf(
                                unsignedZeros(bench.rows(requireNonNull(queries.get(table))))));
    }

    @Test
    void regressionsAgreeWithTheQuery() {
        String query =
                "SELECT g, CORR(y, x) AS a, COVAR_SAMP(y, x) AS b, REGR_SLOPE(y, x) AS c, REGR_INTERCEPT(y, x) AS d,"
                        + " REGR_R2(y, x) AS e, REGR_AVGX(y, x) AS f, REGR_AVGY(y, x) AS h, REGR_SXX(y, x) AS i, REGR_SYY(y, x) AS j,"
                        + " REGR_SXY(y, x) AS k, VAR_POP(x) AS l, STDDEV(x) AS m, AVG(x) AS n FROM a GROUP BY g";
        withBench(32_768, bench -> {
            bench.createDynamicTable("t", query, RefreshMode.INCREMENTAL);
            bench.write(
                    "INSERT INTO a (g, x, y) SELECT column1, column2::FLOAT, column3::FLOAT FROM VALUES"
                            + " (1, '1', '9'), (1, '2', '4'), (1, '7', '-3'), (1, '5', NULL), (1, NULL, '1'), (2, '1', '3'), (2, '2', '3'),"
                            + " (3, '3', '1'), (3, '3', '2'), (4, '1', '1'), (5, 'inf', '1'), (5, '1', '2'), (6, '1', NULL), (7, 'NaN', '1')");
            bench.refresh("t");
            assertThat(bench.rows("SELECT * FROM t ORDER BY g"))
                    .usingRecursiveComparison()
                    .withEqualsForType(
                            (a, b) -> Objects.equals(a, b) || (a != null && b != null && Math.abs(a - b) < 1e-12),
                            Double.class)
                    .isEqualTo(bench.rows(query + " ORDER BY g"));
        });
    }

    private void run(int inlineRows, Map<String, String> queries, BiConsumer<Workbench, String> check) {
        withBench(inlineRows, bench -> {
            insert(bench, 60);
            queries.forEach((table, query) -> bench.createDynamicTable(
                    table, query, table.equals("whole") ? RefreshMode.FULL : RefreshMode.INCREMENTAL));
            for (int round = 0; round < ROUNDS; round++) {
                queries.keySet().forEach(table -> check.accept(bench, table));
                int every = round == 3 ? 1 : 2 + random.nextInt(8);
                bench.write("DELETE FROM a WHERE id % " + every + " = " + round % every);
                int remainder = round % every;
                rows.removeIf(row -> row.id % every == remainder);
                insert(bench, round == 3 ? 0 : random.nextInt(50));
                queries.keySet().forEach(bench::refresh);
                bench.tendIndexes();
            }
            queries.keySet().forEach(table -> check.accept(bench, table));
        });
    }

    private void withBench(int inlineRows, Consumer<Workbench> test) {
        try (Executor executor =
                new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 2L << 30, 1))) {
            Workbench bench = new Workbench(
                    executor.withInlineRows(inlineRows),
                    folder.resolve("store"),
                    new Tuning(122_880, 8, -1, Width.NARROW, 4, 1024),
                    Instant.parse("2031-01-01T08:00:00Z"),
                    IndexSettings.EAGER);
            try {
                bench.createTable(
                        "a", "SELECT 0::INT AS id, 0::INT AS g, 0::FLOAT AS x, 0::FLOAT AS y, 0::NUMBER(9, 2) AS n");
                test.accept(bench);
            } finally {
                bench.close();
            }
        }
    }

    private void insert(Workbench bench, int count) {
        List<Row> added = Lists.generate(count, unused -> {
            int group = random.nextInt(GROUPS);
            return new Row(ids++, group, value(group), value(group));
        });
        rows.addAll(added);
        if (count > 0) {
            bench.write("INSERT INTO a VALUES "
                    + Lists.join(
                            ", ",
                            added,
                            row -> "(%d, %d, %s, %s, NULLIF(%d, 0) / 4)"
                                    .formatted(
                                            row.id, row.group, literal(row.x), literal(row.y), random.nextInt(9) - 4)));
        }
    }

    /** Each group has values of its own kind, so that one extreme value does not hide the others' bits. */
    private @Nullable Double value(int group) {
        int sign = random.nextBoolean() ? 1 : -1;
        if (random.nextInt(8) == 0) {
            return null;
        }
        return 0.0
                + switch (group) {
                    case 0, 1 -> sign * EDGES.get(random.nextInt(EDGES.size()));
                    case 2 ->
                        List.of(Double.NaN, 1 / 0.0, -1 / 0.0, 1.0, 2.0, 3.0, 4.0, 5.0)
                                .get(random.nextInt(8));
                    case 3 -> sign * Double.MIN_VALUE * random.nextInt(1000);
                    case 4 -> sign * Double.MAX_VALUE * random.nextDouble();
                    case 5 -> 1e9 + random.nextDouble() / 1000;
                    case 6 -> sign * List.of(1e16, 1.0, 0x1p-60).get(random.nextInt(3));
                    case 7 -> sign * Math.scalb(random.nextDouble(), -180);
                    case 8 -> sign * Math.scalb(random.nextDouble(), 400 + random.nextInt(60));
                    case 9 -> sign * Math.scalb(random.nextDouble(), 40 + random.nextInt(60));
                    default -> sign * Math.scalb(random.nextDouble(), random.nextInt(50) - 35);
                };
    }

    private static List<List<@Nullable Object>> unsignedZeros(List<List<@Nullable Object>> rows) {
        return Lists.map(
                rows, row -> Lists.map(row, value -> value instanceof Double real ? (Object) (real + 0) : value));
    }

    private static String literal(@Nullable Double value) {
        return value == null ? "NULL" : "'" + Numbers.exactText(value) + "'::FLOAT";
    }

    private static List<@Nullable Object> expected(List<Row> group) {
        List<Double> values = Lists.mapNonNull(group, Row::x);
        List<Row> pairs = Lists.filter(group, row -> row.x != null && row.y != null);
        return Arrays.asList(
                sum(values),
                sum(Lists.distinct(values)),
                covariance(values, values, 1),
                covariance(Lists.mapNonNull(pairs, Row::x), Lists.mapNonNull(pairs, Row::y), 0));
    }

    private static @Nullable Double sum(List<Double> values) {
        if (values.isEmpty()) {
            return null;
        }
        return values.stream()
                .filter(value -> !Double.isFinite(value))
                .reduce(Double::sum)
                .orElseGet(() -> nearest(exact(Lists.map(values, BigDecimal::new))));
    }

    private static @Nullable Double covariance(List<Double> xs, List<Double> ys, int lost) {
        if (xs.size() <= lost) {
            return null;
        }
        if (!Lists.concat(xs, ys).stream().allMatch(Double::isFinite)) {
            return Double.NaN;
        }
        List<BigDecimal> x = Lists.map(xs, BigDecimal::new);
        List<BigDecimal> y = Lists.map(ys, BigDecimal::new);
        return nearest(exact(Lists.zip(x, y, BigDecimal::multiply))
                .multiply(BigDecimal.valueOf(x.size()))
                .subtract(exact(x).multiply(exact(y)))
                .divide(BigDecimal.valueOf((long) x.size() * (x.size() - lost)), PLENTY));
    }

    private static BigDecimal exact(List<BigDecimal> terms) {
        return terms.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static double nearest(BigDecimal value) {
        return Double.parseDouble(value.toString()) + 0.0;
    }
}

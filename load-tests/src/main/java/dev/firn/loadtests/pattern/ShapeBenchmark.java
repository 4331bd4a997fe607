package dev.firn.loadtests.pattern;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.firn.loadtests.bench.Adaptation;
import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.FirnException;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What a change of one row costs each shape of query, at each size beside the first. The sizes take turns round by round in
 * one node, so they meet the same JVM.
 */
@Command(
        name = "shapes",
        description =
                "Changes one row with a scattered key under each shape of query, in large tables beside small ones.")
public final class ShapeBenchmark extends ComparisonBenchmark {
    @Option(
            names = "--rows",
            split = ",",
            description = "The sizes of the main table. Each is compared with the first.")
    private List<Long> sizes = List.of(1_000_000L, 20_000_000L);

    @Option(names = "--shapes", split = ",", description = "Those to run, in turn.")
    private List<RefreshShape> shapes = List.of(RefreshShape.values());

    @Option(names = "--rounds", description = "Changes at each size, of which the median counts.")
    private int rounds = 21;

    @Option(
            names = "--warm-up",
            description = "Seconds of the same work for each shape once Firn has adapted, while the JVM compiles.")
    private int warmUpSeconds = 5;

    @Mixin
    private Adaptation adaptation = new Adaptation();

    /** Medians over the measured refreshes. */
    private record RefreshCost(double millis, double rowsRead) {}

    @Override
    protected void run() throws SQLException, IOException, InterruptedException {
        if (Collections.min(sizes) < ShapeTables.FEWEST_ROWS) {
            throw new SqlException(ErrorCode.INVALID_VALUE, "--rows must be at least " + ShapeTables.FEWEST_ROWS + ".");
        }
        try (TemporaryFirn firn = new TemporaryFirn()) {
            List<ShapeTables> all = Lists.map(Lists.distinct(sizes), rows -> new ShapeTables(firn, rows));
            for (RefreshShape shape : shapes) {
                try {
                    measure(firn, shape, all);
                } catch (FirnException e) {
                    report.fail("%s: %s", shape, String.valueOf(e.getMessage()));
                }
                all.forEach(tables -> firn.run("DROP DYNAMIC TABLE IF EXISTS " + tables.result(shape)));
            }
            report.notePeakMemory();
        }
    }

    private void measure(TemporaryFirn firn, RefreshShape shape, List<ShapeTables> all)
            throws SQLException, IOException, InterruptedException {
        for (ShapeTables tables : all) {
            report.note("%s: first load %,.0f ms.", work(shape, tables), tables.create(shape));
            adaptation.await(work(shape, tables), firn, report, () -> tables.round(shape));
        }
        Stopwatch warmUp = Stopwatch.createStarted();
        while (warmUp.elapsed().toSeconds() < warmUpSeconds) {
            roundOfEach(shape, all, ArrayListMultimap.create());
        }
        ListMultimap<ShapeTables, Double> times = ArrayListMultimap.create();
        for (int round = 0; round < rounds; round++) {
            roundOfEach(shape, all, times);
        }
        List<RefreshCost> costs = Lists.map(all, tables -> cost(firn, shape, tables, times.get(tables)));
        for (int i = 1; i < all.size(); i++) {
            compare(work(shape, all.get(i)), costs.get(i), all.get(0).rows(), costs.get(0));
        }
        for (ShapeTables tables : all) {
            report.expect(
                    "the missing and extra rows of " + work(shape, tables),
                    firn.run("ALTER DYNAMIC TABLE " + tables.result(shape) + " VERIFY")
                            .get(0)
                            .subList(0, 2),
                    List.of("0", "0"));
        }
    }

    private static void roundOfEach(RefreshShape shape, List<ShapeTables> all, ListMultimap<ShapeTables, Double> times)
            throws SQLException, IOException {
        for (ShapeTables tables : all) {
            times.put(tables, tables.round(shape));
        }
    }

    private RefreshCost cost(TemporaryFirn firn, RefreshShape shape, ShapeTables tables, List<Double> times) {
        List<Double> history = Lists.map(
                firn.numbers(String.format(Locale.ROOT, """
                        SELECT MEDIAN(rows_read), MEDIAN(rows_inserted + rows_deleted), MEDIAN(duckdb_statements),
                               COUNT_IF(refresh_action = 'INCREMENTAL')
                        FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => '%s', RESULT_LIMIT => %d))""", tables.result(shape), rounds)), BigDecimal::doubleValue);
        RefreshCost cost = new RefreshCost(Timing.median(times), history.get(0));
        report.note(
                "%s: %,.2f ms, %,.0f rows read, %,.0f inserted or deleted, %.0f DuckDB statements.",
                work(shape, tables), cost.millis(), cost.rowsRead(), history.get(1), history.get(2));
        report.expect(
                "the incremental refreshes of " + work(shape, tables),
                history.get(3).intValue(),
                rounds);
        return cost;
    }

    private void compare(String work, RefreshCost cost, long baseRows, RefreshCost base) {
        String peer = String.format(Locale.ROOT, "%,d rows", baseRows);
        report.add(PeerComparison.ofTimes(work, peer, base.millis(), cost.millis()));
        report.note(
                "%s: %.1fx the rows read at %,d.",
                work, Math.max(1, cost.rowsRead()) / Math.max(1, base.rowsRead()), baseRows);
    }

    private static String work(RefreshShape shape, ShapeTables tables) {
        return String.format(Locale.ROOT, "%s, at %,d", shape, tables.rows());
    }
}

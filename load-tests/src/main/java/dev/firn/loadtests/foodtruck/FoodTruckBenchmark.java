package dev.firn.loadtests.foodtruck;

import dev.firn.loadtests.bench.Benchmark;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.cli.DataOptions;
import dev.firn.runtime.cli.TemporaryFolder;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** New orders through five dynamic tables, beside DuckDB recomputing the same five. */
@Command(
        name = "food-truck",
        description = "Sends new orders through five dynamic tables, beside DuckDB recomputing all five.")
public final class FoodTruckBenchmark implements Benchmark {
    private static final int RECOMPUTES = 3;
    private static final List<String> CHECKS = List.of(
            "SELECT COUNT(*), SUM(order_count), SUM(trucks), SUM(customers), SUM(takings), SUM(gain_sum), SUM(coupons) FROM day_totals",
            "SELECT COUNT(*), SUM(order_count), SUM(portions_sold), SUM(takings), SUM(gain_sum) FROM dish_totals");

    @Option(names = "--orders", description = "Orders at the start, with 2.7 lines each. Default: ${DEFAULT-VALUE}.")
    long orders = 1_000_000;

    @Option(names = "--batch", description = "New orders in each round. Default: ${DEFAULT-VALUE}.")
    long batch = 500;

    @Option(names = "--rounds", description = "Measured rounds. Default: ${DEFAULT-VALUE}.")
    int rounds = 20;

    @Option(names = "--warm-up", description = "Rounds before those. Default: ${DEFAULT-VALUE}.")
    int warmUp = 10;

    private interface Work {
        void run() throws SQLException, IOException;
    }

    @Override
    public Integer call() throws SQLException, IOException {
        try (TemporaryFolder folder = new TemporaryFolder("bench");
                DuckDbPeer peer = new DuckDbPeer(folder.path().resolve("files"));
                Firn firn = DataOptions.open(folder.path().resolve("data"));
                Connection sql = firn.connect()) {
            System.err.printf(Locale.ROOT, "Generating and loading %,d orders...%n", orders);
            Pipeline.baseTables().forEach(sql::execute);
            sql.execute("CREATE STAGE files URL = '"
                    + folder.path().resolve("files").toUri() + "' FILE_FORMAT = (TYPE = PARQUET)");
            peer.generate("dishes", "0.parquet", Pipeline.dishes());
            copy(sql, "dishes", 0);
            generate(peer, 0, 0, orders);
            load(sql, 0);
            double firstLoad = millis(() -> Pipeline.TABLES.forEach((name, query) ->
                    sql.execute("CREATE DYNAMIC TABLE " + name + " TARGET_LAG = DOWNSTREAM AS " + query)));

            System.err.printf(Locale.ROOT, "Sending %d batches of %,d orders...%n", warmUp + rounds, batch);
            List<Double> writes = new ArrayList<>();
            List<Double> refreshes = new ArrayList<>();
            for (int round = 1; round <= warmUp + rounds; round++) {
                int file = round;
                generate(peer, file, orders + (round - 1) * batch, orders + round * batch);
                writes.add(millis(() -> load(sql, file)));
                refreshes.add(millis(
                        () -> sql.execute("ALTER DYNAMIC TABLE " + String.join(", ", Pipeline.LEAVES) + " REFRESH")));
            }
            System.err.println("Recomputing with DuckDB...");
            List<Double> recomputes = new ArrayList<>();
            for (int i = 0; i < RECOMPUTES; i++) {
                recomputes.add(millis(peer::recompute));
            }
            report(
                    median(recomputes),
                    firstLoad,
                    writes.subList(warmUp, writes.size()),
                    refreshes.subList(warmUp, refreshes.size()));
            return agrees(sql, peer) && allIncremental(sql) ? 0 : 1;
        }
    }

    private static void generate(DuckDbPeer peer, int file, long from, long to) throws SQLException, IOException {
        peer.generate("orders", file + ".parquet", Pipeline.orders(from, to));
        peer.generate("order_lines", file + ".parquet", Pipeline.lines(from, to));
    }

    private static void load(Connection sql, int file) {
        copy(sql, "orders", file);
        copy(sql, "order_lines", file);
    }

    private static void copy(Connection sql, String table, int file) {
        sql.execute("COPY INTO " + table + " FROM @files/" + table + "/" + file
                + ".parquet MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
    }

    private void report(double recompute, double firstLoad, List<Double> writes, List<Double> refreshes) {
        double refresh = median(refreshes);
        double both = median(Lists.zip(writes, refreshes, Double::sum));
        System.out.printf(
                Locale.ROOT,
                "%,d orders, %,d lines, %d cores; medians%n",
                orders,
                orders * 27 / 10,
                Runtime.getRuntime().availableProcessors());
        System.out.printf(Locale.ROOT, "%-52s %9.0f ms%n", "DuckDB recomputes the five tables to Parquet", recompute);
        System.out.printf(
                Locale.ROOT,
                "%-52s %9.0f ms  %5.1fx that%n",
                "Firn's first load of the five",
                firstLoad,
                firstLoad / recompute);
        System.out.printf(
                Locale.ROOT,
                "%-52s %9.0f ms  %5.1fx faster (slowest round %.0f ms)%n",
                "Firn takes " + batch + " new orders through all five",
                refresh,
                recompute / refresh,
                Collections.max(refreshes));
        System.out.printf(
                Locale.ROOT,
                "%-52s %9.0f ms  %5.1fx faster%n",
                "  with the two COPY statements that load them",
                both,
                recompute / both);
    }

    private static boolean agrees(Connection sql, DuckDbPeer peer) throws SQLException {
        for (String check : CHECKS) {
            List<BigDecimal> found =
                    Lists.map(sql.execute(check).text().get(0), cell -> new BigDecimal(cell).stripTrailingZeros());
            if (!found.equals(peer.numbers(check))) {
                System.out.println("The results differ. Firn: " + found + ", DuckDB: " + peer.numbers(check));
                return false;
            }
        }
        System.out.println("The totals agree with DuckDB's.");
        return true;
    }

    private static boolean allIncremental(Connection sql) {
        var others = sql.execute("""
                SELECT name, refresh_action, refresh_reason
                FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 10000))
                WHERE refresh_trigger = 'MANUAL' AND refresh_action <> 'INCREMENTAL'""").text();
        System.out.println(others.isEmpty() ? "Every refresh was incremental." : "Not incremental: " + others);
        return others.isEmpty();
    }

    private static double millis(Work work) throws SQLException, IOException {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    private static double median(List<Double> values) {
        return com.google.common.math.Quantiles.median().compute(values);
    }
}

package dev.firn.loadtests.foodtruck;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.firn.loadtests.bench.Adaptation;
import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import dev.firn.loadtests.peer.DuckDbPeer;
import dev.firn.loadtests.peer.JdbcPeer;
import dev.firn.loadtests.peer.PostgresPeer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Changes to orders through five dynamic tables, beside other engines recomputing the same five. */
@Command(
        name = "food-truck",
        description = "Sends new and updated orders through five dynamic tables, beside DuckDB recomputing all five.")
public final class FoodTruckBenchmark extends ComparisonBenchmark {
    private static final String RECOMPUTE = "DuckDB recompute";

    /** The rounds that show what a node does soon after its start. */
    private static final Range<Integer> COLD_ROUNDS = Range.closed(10, 25);

    @Option(
            names = "--orders",
            split = ",",
            description = "Orders at the start, with 2.7 lines each. Several sizes run in turn.")
    private List<Long> sizes = List.of(1_000_000L);

    @Option(names = "--batch", description = "Orders added or updated in each round.")
    private long batch = 500;

    @Option(names = "--rounds", description = "Measured rounds of new orders, and then of updates.")
    private int rounds = 20;

    @Option(names = "--warm-up", description = "Rounds of new orders before those, while the JVM compiles.")
    private int warmUp = 300;

    @Option(names = "--update-warm-up", description = "The same for updates, once Firn has adapted to them.")
    private int updateWarmUp = 30;

    @Option(names = "--recomputes", description = "Measured runs of DuckDB. With 0, only Firn's times are given.")
    private int recomputes = 3;

    @Option(names = "--postgres", description = PostgresPeer.HELP)
    private boolean postgres;

    @Mixin
    private Adaptation adaptation = new Adaptation();

    /** Medians, in milliseconds. */
    private record Times(double firstLoad, double cold, double newOrders, double withCopies, double updates) {}

    @Override
    protected void run() throws SQLException, IOException, InterruptedException {
        NavigableMap<Long, Double> updateTimes = new TreeMap<>();
        for (long orders : sizes) {
            try (TemporaryFirn firn = new TemporaryFirn();
                    DuckDbPeer duckDb = new DuckDbPeer(firn.files())) {
                ScatteredUpdates updates = new ScatteredUpdates(orders + (warmUp + rounds) * batch, batch);
                Times times = measure(firn, duckDb, orders, updates);
                updateTimes.put(orders, times.updates());
                report.expect("the refresh actions", firn.actions(""), Set.of("INCREMENTAL"));
                report.note(
                        "%,d orders: first load %,.0f ms, new orders %,.1f ms at first and then %,.1f ms, updates %,.1f ms.",
                        orders, times.firstLoad(), times.cold(), times.newOrders(), times.updates());
                report.notePeakMemory();
                if (recomputes > 0) {
                    updates.repeatIn(duckDb);
                    compare(firn, duckDb, orders, times);
                }
            }
        }
        Map.Entry<Long, Double> smallest = requireNonNull(updateTimes.pollFirstEntry());
        updateTimes.forEach((orders, millis) -> report.add(PeerComparison.ofTimes(
                scatteredUpdates(orders),
                String.format(Locale.ROOT, "%,d orders", smallest.getKey()),
                smallest.getValue(),
                millis)));
    }

    private String scatteredUpdates(long orders) {
        return String.format(Locale.ROOT, "%d scattered updates, at %,d", batch, orders);
    }

    private Times measure(TemporaryFirn firn, DuckDbPeer duckDb, long orders, ScatteredUpdates updates)
            throws SQLException, IOException, InterruptedException {
        System.err.printf(Locale.ROOT, "Generating and loading %,d orders...%n", orders);
        FoodTruckPipeline.baseTables().forEach(firn::run);
        duckDb.write("dishes", "0", FoodTruckPipeline.dishes());
        FoodTruckPipeline.generate(duckDb, 0, 0, orders);
        FoodTruckPipeline.load(firn, 0, "dishes", "orders", "order_lines");
        double firstLoad = Timing.once(() -> FoodTruckPipeline.create(firn, "DOWNSTREAM"));

        System.err.printf(Locale.ROOT, "Sending batches of %,d orders...%n", batch);
        List<Double> refreshes = new ArrayList<>();
        List<Double> cold = new ArrayList<>();
        List<Double> withCopies = new ArrayList<>();
        for (int round = 1; round <= warmUp + rounds; round++) {
            int file = round;
            FoodTruckPipeline.generate(duckDb, file, orders + (round - 1) * batch, orders + round * batch);
            double copies = Timing.once(() -> FoodTruckPipeline.load(firn, file, "orders", "order_lines"));
            double refresh = FoodTruckPipeline.refresh(firn);
            if (COLD_ROUNDS.contains(round) || (round == warmUp + rounds && cold.isEmpty())) {
                cold.add(refresh);
            }
            if (round > warmUp) {
                refreshes.add(refresh);
                withCopies.add(copies + refresh);
            }
        }
        report.note("Refreshes of new orders, by executor: %s.", firn.executors());
        adaptation.await(scatteredUpdates(orders), firn, report, () -> updates.round(firn));
        return new Times(
                firstLoad,
                Timing.median(cold),
                Timing.median(refreshes),
                Timing.median(withCopies),
                Timing.medianAfter(updateWarmUp, rounds, () -> updates.round(firn)));
    }

    private void compare(TemporaryFirn firn, DuckDbPeer duckDb, long orders, Times times)
            throws SQLException, IOException {
        System.err.println("Recomputing with DuckDB...");
        double recompute = Timing.median(recomputes, () -> FoodTruckPipeline.recompute(duckDb));
        String size = String.format(Locale.ROOT, ", at %,d", orders);
        report.add(PeerComparison.ofTimes("First load" + size, RECOMPUTE, recompute, times.firstLoad()));
        report.add(PeerComparison.ofTimes(batch + " new orders" + size, RECOMPUTE, recompute, times.newOrders()));
        if (orders == sizes.get(0)) {
            report.add(
                    PeerComparison.ofTimes("The same in rounds 10 to 25" + size, RECOMPUTE, recompute, times.cold()));
        }
        report.add(PeerComparison.ofTimes(
                "The same with their two COPYs" + size, RECOMPUTE, recompute, times.withCopies()));
        report.add(PeerComparison.ofTimes(scatteredUpdates(orders), RECOMPUTE, recompute, times.updates()));
        agree(firn, duckDb);
        if (postgres) {
            try (PostgresPeer peer = PostgresPeer.start()) {
                report.add(PeerComparison.ofTimes(
                        batch + " new orders" + size,
                        "PostgreSQL REFRESH",
                        refreshViews(peer, duckDb),
                        times.newOrders()));
                agree(firn, peer);
            }
        }
    }

    private static double refreshViews(PostgresPeer peer, DuckDbPeer duckDb) throws SQLException, IOException {
        peer.execute("SET work_mem = '256MB'");
        for (String table : FoodTruckPipeline.baseTables()) {
            peer.execute(FoodTruckPipeline.standard(table));
        }
        for (String table : List.of("dishes", "orders", "order_lines")) {
            peer.load(table, duckDb.export(table));
        }
        double millis = 0;
        for (var table : FoodTruckPipeline.TABLES.entrySet()) {
            String query = FoodTruckPipeline.standard(table.getValue())
                    .replace("DAYNAME(placed_at)", "TO_CHAR(placed_at, 'Dy')")
                    .replace("TRY_CAST", "CAST");
            peer.execute("CREATE MATERIALIZED VIEW " + table.getKey() + " AS " + query + " WITH NO DATA");
            millis += Timing.once(() -> peer.execute("REFRESH MATERIALIZED VIEW " + table.getKey()));
            peer.execute("ANALYZE " + table.getKey());
        }
        return millis;
    }

    private void agree(TemporaryFirn firn, JdbcPeer peer) throws SQLException {
        for (String check : FoodTruckPipeline.CHECKS) {
            report.expect(check, firn.numbers(check), peer.numbers(check));
        }
    }
}

package dev.firn.loadtests.tpch;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.firn.loadtests.bench.Adaptation;
import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Each TPC-H query as an AUTO table, beside the same query as a FULL one. */
@Command(
        name = "tpch",
        description = "Refreshes the TPC-H queries under AUTO and under FULL, after orders are inserted and deleted.")
public final class RefreshBenchmark extends ComparisonBenchmark {
    private static final double WARM_UP_PERCENT = 0.01;

    @Option(names = "--scale", description = "The scale factor; 1 is six million lines.")
    private double scale = 1;

    @Option(
            names = "--changes",
            split = ",",
            description = "Percentages of the orders to replace, in turn; at most 50.")
    private List<Double> changes = List.of(0.01, 1.0, 10.0, 50.0);

    @Option(names = "--queries", split = ",", description = "Their numbers.")
    private List<Integer> queries = Tpch.ALL;

    @Option(names = "--rounds", description = "Changes of each size, of which the median time counts.")
    private int rounds = 3;

    @Option(
            names = "--adapt",
            description = "Before each size of change is measured, repeats it until Firn has adapted.")
    private boolean adapt;

    @Mixin
    private Adaptation adaptation = new Adaptation();

    @Override
    protected void run() throws SQLException, IOException, InterruptedException {
        try (TemporaryFirn firn = new TemporaryFirn()) {
            System.err.println("Generating and loading...");
            Tpch tpch = new Tpch(firn, scale);
            for (int number : queries) {
                tpch.createDynamicTable("auto" + number, number, "AUTO");
                tpch.createDynamicTable("full" + number, number, "FULL");
            }
            tpch.turnOver(WARM_UP_PERCENT);
            for (int number : queries) {
                firn.refresh("auto" + number);
            }
            for (double percent : changes) {
                if (adapt) {
                    adaptation.await(percent + "% changed", firn, report, () -> refreshAutos(firn, tpch, percent));
                }
                measure(firn, tpch, percent);
            }
            report.notePeakMemory();
        }
    }

    private void refreshAutos(TemporaryFirn firn, Tpch tpch, double percent) throws SQLException, IOException {
        tpch.turnOver(percent);
        for (int number : queries) {
            firn.refresh("auto" + number);
        }
    }

    private void measure(TemporaryFirn firn, Tpch tpch, double percent) throws SQLException, IOException {
        // A query that reads neither orders nor lines has nothing to do in either mode, and would only add noise.
        List<Integer> affected = Lists.filter(queries, Tpch::readsOrders);
        ListMultimap<String, Double> times = ArrayListMultimap.create();
        for (int round = 0; round < rounds; round++) {
            tpch.turnOver(percent);
            for (int number : affected) {
                // Each goes first in turn, since the second finds the caches warm.
                for (String mode : round % 2 == 0 ? List.of("auto", "full") : List.of("full", "auto")) {
                    times.put(mode + number, firn.refresh(mode + number));
                }
                report.expect(
                        "the rows in which Q" + number + " differs",
                        firn.differences("auto" + number, "full" + number),
                        0L);
            }
        }
        List<Double> autos = Lists.map(affected, number -> Timing.median(times.get("auto" + number)));
        List<Double> fulls = Lists.map(affected, number -> Timing.median(times.get("full" + number)));
        for (int i = 0; i < affected.size(); i++) {
            report.add(PeerComparison.ofTimes(
                    "Q" + affected.get(i) + ", " + percent + "% changed", "FULL", fulls.get(i), autos.get(i)));
        }
        report.add(PeerComparison.ofTimes(
                "Geometric mean of " + autos.size() + ", " + percent + "% changed",
                "FULL",
                Timing.geometricMean(fulls),
                Timing.geometricMean(autos)));
    }
}

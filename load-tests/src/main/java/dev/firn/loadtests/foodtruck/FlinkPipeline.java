package dev.firn.loadtests.foodtruck;

import dev.firn.loadtests.peer.DuckDbPeer;
import dev.firn.loadtests.peer.FlinkPeer;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The five tables as one Flink job, over CSV files. It writes no output but their totals. */
final class FlinkPipeline {
    final List<String> statements = new ArrayList<>();

    /** The totals as DuckDB computes them. */
    final List<BigDecimal> expected = new ArrayList<>();

    FlinkPipeline(Path folder, long orders) throws SQLException, IOException {
        try (DuckDbPeer duckDb = new DuckDbPeer(folder)) {
            duckDb.write("dishes", "0", FoodTruckPipeline.dishes());
            FoodTruckPipeline.generate(duckDb, 0, 0, orders);
            List<Path> files = List.of(duckDb.export("orders"), duckDb.export("order_lines"), duckDb.export("dishes"));
            statements.addAll(Lists.zip(
                    FoodTruckPipeline.baseTables(),
                    files,
                    (table, file) -> FoodTruckPipeline.standard(table).replace("VARCHAR", "STRING")
                            + " WITH ('connector' = 'filesystem', 'format' = 'csv', 'csv.null-literal' = '', 'path' = '"
                            + file.toUri() + "')"));
            FoodTruckPipeline.recompute(duckDb);
            for (String check : FoodTruckPipeline.CHECKS) {
                expected.addAll(duckDb.numbers(check));
            }
        }
        FoodTruckPipeline.TABLES.forEach((name, query) -> statements.add("CREATE VIEW " + name + " AS "
                + FoodTruckPipeline.standard(query).replace("DAYNAME(placed_at)", "DATE_FORMAT(placed_at, 'EEE')")));
        // Flink would not compute a column that nothing reads.
        String moreOfDays =
                ", MAX(portions_sold + paid_mean + margin_mean + COALESCE(order_rebates + line_rebates, 0)) AS a FROM";
        String moreOfDishes = ", MAX(price_mean + margin_mean + cost_mean + list_mean) AS b FROM";
        statements.add("SELECT * FROM (" + FoodTruckPipeline.CHECKS.get(0).replace(" FROM", moreOfDays) + "), ("
                + FoodTruckPipeline.CHECKS.get(1).replace(" FROM", moreOfDishes) + ")");
    }

    /** The expected totals among a run's numbers. */
    List<BigDecimal> totals(FlinkPeer.Run run) {
        List<BigDecimal> totals = new ArrayList<>(run.numbers());
        totals.remove(totals.size() - 1);
        totals.remove(FoodTruckPipeline.CHECKS.get(0).split(",", -1).length);
        return totals;
    }
}

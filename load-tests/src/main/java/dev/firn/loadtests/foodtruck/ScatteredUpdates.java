package dev.firn.loadtests.foodtruck;

import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.peer.DuckDbPeer;
import java.io.IOException;
import java.sql.SQLException;

/** Rounds that each update a batch of orders, evenly spread over the table and far from those of the round before. */
final class ScatteredUpdates {
    /** The rounds that it takes to update every order once. */
    private final long cycle;

    private long rounds;

    ScatteredUpdates(long orders, long batch) {
        cycle = Math.max(1, orders / batch);
    }

    /** The round of each cycle in which an order is updated. */
    private String turn() {
        return "id * 7919 % " + cycle;
    }

    /** Updates the next batch, and gives the milliseconds of the refreshes. */
    double round(TemporaryFirn firn) throws SQLException, IOException {
        firn.run("UPDATE orders SET paid = paid + 1 WHERE " + turn() + " = " + rounds++ % cycle);
        return FoodTruckPipeline.refresh(firn);
    }

    /** Gives DuckDB's orders the updates of all rounds so far. */
    void repeatIn(DuckDbPeer duckDb) throws SQLException, IOException {
        String updates = "(" + (rounds + cycle - 1) + " - " + turn() + ") // " + cycle;
        duckDb.write(
                "updated",
                "0",
                "SELECT * REPLACE (CAST(paid + " + updates + " AS DECIMAL(18, 4)) AS paid) FROM orders");
        duckDb.execute("CREATE OR REPLACE VIEW orders AS FROM updated");
    }
}

package dev.firn.loadtests.foodtruck;

import com.google.common.primitives.Ints;
import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.peer.DuckDbPeer;
import dev.firn.loadtests.peer.FlinkPeer;
import dev.firn.runtime.Appender;
import dev.firn.runtime.Connection;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The highest steady rate of orders and lines that the five tables follow within their lag, beside Flink's throughput. */
@Command(
        name = "ingest",
        description = "Appends orders at rising rates while five dynamic tables hold their lag, beside Flink.")
public final class IngestBenchmark extends ComparisonBenchmark {

    private static final double ROWS_AN_ORDER = 3.7;

    /** Rows that waited much longer for their batch would be stale before Firn saw them. */
    private static final int SLICES_A_LAG = 8;

    private static final int MOST_SLICES_A_SECOND = 20;

    /** A table's lag peaks just before each refresh ends. */
    private static final String PEAK_LAG = """
            SELECT MAX(lag) FROM (
              SELECT DATE_PART(EPOCH_MILLISECOND, refresh_end_time) AS ended,
                DATEDIFF(ms, LAG(data_timestamp) OVER (PARTITION BY name ORDER BY data_timestamp), refresh_end_time) AS lag
              FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 10000)) WHERE state = 'SUCCEEDED')
            WHERE ended >\s""";

    @Option(names = "--rates", split = ",", description = "Rows a second to try in turn, until one overruns the lag.")
    private List<Long> rates =
            List.of(30_000L, 40_000L, 52_000L, 70_000L, 110_000L, 160_000L, 210_000L, 245_000L, 280_000L, 320_000L);

    @Option(
            names = "--lags",
            split = ",",
            description =
                    "The tables' target lags in milliseconds, rising. Each starts at the rate that the last one held.")
    private List<Integer> lags = List.of(200, 2000);

    @Option(names = "--seconds", description = "How long each rate is held.")
    private int seconds = 20;

    @Option(names = "--warm-up", description = "Seconds at the first rate before those, while the JVM compiles.")
    private int warmUp = 60;

    @Option(
            names = "--flink",
            paramLabel = "DIR",
            description = "Also measures Flink, from its jars: load-tests/flink/target/lib after mvn package -Pflink.")
    private @Nullable Path flink;

    @Option(names = "--flink-orders", description = "The orders that Flink takes, as fast as it can.")
    private long flinkOrders = 500_000;

    @Option(names = "--mini-batch", description = "Flink's mini-batch size.")
    private int miniBatch = 20_000;

    private long sent;

    /** The place of the highest rate that any lag has held. */
    private int heldSoFar;

    @Override
    protected void run() throws SQLException, IOException, InterruptedException {
        Map<Integer, Double> held = new LinkedHashMap<>();
        for (int lag : lags) {
            double rate = highestRate(lag, held.isEmpty() ? warmUp : Math.min(warmUp, seconds / 4));
            if (rate == 0) {
                report.note("No rate was held within %,d ms. Give lower ones with --rates.", lag);
            } else {
                held.put(lag, rate);
            }
        }
        if (flink != null && !held.isEmpty()) {
            try (TemporaryFolder folder = new TemporaryFolder("flink")) {
                FlinkPipeline few = new FlinkPipeline(folder.path().resolve("few"), flinkOrders / 10);
                FlinkPipeline job = new FlinkPipeline(folder.path().resolve("all"), flinkOrders);
                for (String backend : List.of("rocksdb", "hashmap")) {
                    FlinkPeer.Run run =
                            new FlinkPeer(flink, folder.path()).run(backend, miniBatch, few.statements, job.statements);
                    report.expect("Flink's totals", job.totals(run), job.expected);
                    held.forEach((lag, rate) -> report.add(PeerComparison.ofRates(
                            "Sustained ingest within " + lag + " ms",
                            "Flink, " + backend,
                            flinkOrders * ROWS_AN_ORDER * 1000 / run.millis(),
                            rate)));
                }
            }
        }
    }

    private double highestRate(int lagMillis, int warmUpSeconds) throws SQLException, IOException {
        sent = 0;

        try (TemporaryFirn firn = new TemporaryFirn();
                DuckDbPeer duckDb = new DuckDbPeer(firn.files())) {
            FoodTruckPipeline.baseTables().forEach(firn::run);
            duckDb.write("dishes", "0", FoodTruckPipeline.dishes());
            FoodTruckPipeline.load(firn, 0, "dishes");
            FoodTruckPipeline.create(firn, lagMillis + " milliseconds");
            feed(firn, duckDb, rates.get(heldSoFar), lagMillis, warmUpSeconds);
            double held = 0;
            for (int step = heldSoFar; step < rates.size(); step++) {
                FoodTruckPipeline.refresh(firn);
                long start = System.currentTimeMillis();
                double rate = feed(firn, duckDb, rates.get(step), lagMillis, seconds);
                FoodTruckPipeline.refresh(firn);
                double lag = firn.numbers(PEAK_LAG + start).get(0).doubleValue();
                report.note("At %,.0f rows/s the highest lag of any table was %,.0f ms.", rate, lag);

                if (lag > lagMillis) {

                    break;
                }
                held = Math.max(held, rate);
                heldSoFar = step;
            }
            FoodTruckPipeline.generate(duckDb, 0, 0, sent);
            FoodTruckPipeline.recompute(duckDb);
            for (String check : FoodTruckPipeline.CHECKS) {
                report.expect(check, firn.numbers(check), duckDb.numbers(check));
            }
            return held;
        }
    }

    /** Gives the rate at which the rows became durable. */
    private double feed(TemporaryFirn firn, DuckDbPeer duckDb, long rate, int lagMillis, int seconds)
            throws SQLException, IOException {
        int slices = Ints.constrainToRange(SLICES_A_LAG * 1000 / lagMillis, 1, MOST_SLICES_A_SECOND);
        long slice = Math.max(1, Math.round(rate / ROWS_AN_ORDER / slices));
        long start = System.nanoTime();
        try (BufferAllocator memory = new RootAllocator();
                Connection connection = firn.firn().connect();
                Appender orders = connection.appender("orders");
                Appender lines = connection.appender("order_lines")) {
            for (int second = 0; second < seconds; second++) {
                long until = sent + slices * slice;
                try (ArrowReader newOrders = duckDb.arrow(FoodTruckPipeline.orders(sent, until), memory, slice);
                        ArrowReader newLines = duckDb.arrow(
                                FoodTruckPipeline.lines(sent, until),
                                memory,
                                (long) (slice * (ROWS_AN_ORDER - 1)) + 2)) {
                    for (int done = second * slices + 1; done <= (second + 1) * slices; done++) {
                        append(newOrders, orders);
                        append(newLines, lines);
                        LockSupport.parkNanos(start + TimeUnit.SECONDS.toNanos(done) / slices - System.nanoTime());
                    }
                }
                sent = until;
            }
        }
        return ROWS_AN_ORDER * seconds * slices * slice * 1e9 / (System.nanoTime() - start);
    }

    private static void append(ArrowReader batches, Appender appender) throws IOException {
        if (batches.loadNextBatch()) {
            appender.append(batches.getVectorSchemaRoot());
        }
    }
}

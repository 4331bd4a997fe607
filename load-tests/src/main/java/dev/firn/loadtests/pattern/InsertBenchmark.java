package dev.firn.loadtests.pattern;

import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.peer.PostgresPeer;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Many clients, each inserting one row at a time and waiting until it is durable. */
@Command(name = "inserts", description = "Inserts single rows from many clients, each row durable before the next.")
public final class InsertBenchmark extends ComparisonBenchmark {
    private static final String TABLE = "CREATE TABLE scans (gate INT, pass BIGINT, remark VARCHAR)";
    private static final String INSERT = "INSERT INTO scans VALUES (?, ?, ?)";
    private static final String COUNT = "SELECT COUNT(*) FROM scans";

    @Option(names = "--clients", description = "Connections, each on its own thread.")
    private int clients = 16;

    @Option(names = "--seconds", description = "How long each side is measured.")
    private int seconds = 15;

    @Option(
            names = "--warm-up",
            description = "Seconds of the same work before Firn is measured, while the JVM compiles.")
    private int warmUpSeconds = 90;

    @Option(names = "--postgres", description = PostgresPeer.HELP)
    private boolean postgres;

    /** Inserts until told to stop, and counts the rows. */
    private interface Client {
        long run(int gate, BooleanSupplier going) throws SQLException;
    }

    @Override
    protected void run() throws SQLException, IOException, InterruptedException, ExecutionException {
        double ours;
        try (TemporaryFirn firn = new TemporaryFirn()) {
            firn.run(TABLE);
            Client client = (gate, going) -> insert(firn.firn(), gate, going);
            long warmUp = race(client, warmUpSeconds);
            long rows = race(client, seconds);
            report.expect("Firn's rows", firn.numbers(COUNT).get(0).longValueExact(), warmUp + rows);
            ours = (double) rows / seconds;
        }
        report.note("Firn takes %,.0f rows/s from %d clients.", ours, clients);
        if (postgres) {
            try (PostgresPeer peer = PostgresPeer.start()) {
                peer.execute(TABLE);
                Client client = (gate, going) -> insert(peer, gate, going);
                long warmUp = race(client, Math.min(warmUpSeconds, seconds));
                long rows = race(client, seconds);
                report.expect("PostgreSQL's rows", peer.numbers(COUNT).get(0).longValueExact(), warmUp + rows);
                report.add(PeerComparison.ofRates(
                        "Single rows from " + clients + " clients", "PostgreSQL", (double) rows / seconds, ours));
            }
        }
    }

    private static long insert(Firn firn, int gate, BooleanSupplier going) {
        long rows = 0;
        try (Connection connection = firn.connect()) {
            while (going.getAsBoolean()) {
                connection.execute(INSERT, gate, rows++, "through gate " + gate);
            }
        }
        return rows;
    }

    private static long insert(PostgresPeer peer, int gate, BooleanSupplier going) throws SQLException {
        long rows = 0;
        try (java.sql.Connection connection = peer.connect();
                PreparedStatement insert = connection.prepareStatement(INSERT)) {
            while (going.getAsBoolean()) {
                insert.setInt(1, gate);
                insert.setLong(2, rows++);
                insert.setString(3, "through gate " + gate);
                insert.execute();
            }
        }
        return rows;
    }

    private long race(Client client, int duration) throws InterruptedException, ExecutionException {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(duration);
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        try {
            long rows = 0;
            for (Future<Long> count : threads.invokeAll(IntStream.range(0, clients)
                    .<Callable<Long>>mapToObj(gate -> () -> client.run(gate, () -> System.nanoTime() < end))
                    .toList())) {
                rows += count.get();
            }
            return rows;
        } finally {
            threads.shutdown();
        }
    }
}

package dev.firn.loadtests.pattern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.firn.actors.api.IdempotencyKey;
import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Appender;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Result;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Rows in and out through the Java API: an appender with idempotency keys, and a result that is read back whole. */
@Command(name = "append", description = "Appends Arrow batches from one thread, and reads all the rows back.")
public final class AppendBenchmark extends ComparisonBenchmark {
    private static final String COLUMNS = " (id INT, sensor VARCHAR, reading FLOAT, taken TIMESTAMP_NTZ)";
    private static final int SENSORS = 1000;
    private static final int INSERT_ROWS = 1000;
    private static final int INSERTS = 200;

    @Option(names = "--rows", description = "Rows to append.")
    private long rows = 10_000_000;

    @Option(names = "--batch", description = "Rows in a batch.")
    private int batchRows = 1000;

    @Override
    protected void run() throws IOException {
        try (TemporaryFirn firn = new TemporaryFirn();
                Connection connection = firn.firn().connect();
                BufferAllocator memory = new RootAllocator()) {
            for (String table : List.of("warm", "readings")) {
                connection.execute("CREATE TABLE " + table + COLUMNS);
            }
            append(connection, "warm", rows / 5, memory);
            insert(connection);
            double inserts = rate((long) INSERT_ROWS * INSERTS, () -> insert(connection));
            double appends = rate(rows, () -> append(connection, "readings", rows, memory));
            report.add(PeerComparison.ofRates(
                    "Durable batches of " + batchRows + " rows", "executeBatch", inserts, appends));
            readBack(connection, memory);
            report.notePeakMemory();
        }
    }

    private static double rate(long count, Runnable work) {
        long start = System.nanoTime();
        work.run();
        return count * 1e9 / (System.nanoTime() - start);
    }

    private static void insert(Connection connection) {
        for (int i = 0; i < INSERTS; i++) {
            connection.executeBatch(
                    "INSERT INTO warm VALUES (?, ?, ?, ?)", Lists.generate(INSERT_ROWS, AppendBenchmark::row));
        }
    }

    private static List<Object> row(int id) {
        return List.of(id, "sensor-" + id % SENSORS, id / 8.0, LocalDateTime.ofEpochSecond(id, 0, ZoneOffset.UTC));
    }

    private void append(Connection connection, String table, long count, BufferAllocator memory) {
        List<byte[]> names = Lists.generate(SENSORS, i -> ("sensor-" + i).getBytes(UTF_8));
        BigIntVector id = new BigIntVector("id", memory);
        VarCharVector sensor = new VarCharVector("sensor", memory);
        Float8Vector reading = new Float8Vector("reading", memory);
        TimeStampMicroVector taken = new TimeStampMicroVector("taken", memory);
        try (VectorSchemaRoot batch = VectorSchemaRoot.of(id, sensor, reading, taken);
                Appender appender = connection.appender(table)) {
            for (long first = 0; first < count; first += batchRows) {
                int size = (int) Math.min(batchRows, count - first);
                sensor.reset();
                for (int row = 0; row < size; row++) {
                    long n = first + row;
                    id.setSafe(row, n);
                    sensor.setSafe(row, names.get((int) (n * 31 % SENSORS)));
                    reading.setSafe(row, n * 7919 % 10_007 / 8.0);
                    taken.setSafe(row, n * 1000);
                }
                batch.setRowCount(size);
                appender.append(batch, new IdempotencyKey("bench", first));
            }
        }
    }

    private void readBack(Connection connection, BufferAllocator memory) throws IOException {
        long start = System.nanoTime();
        try (Result result = connection.execute("SELECT * FROM readings");
                ArrowReader batches = result.arrow(memory)) {
            long count = 0;
            while (batches.loadNextBatch()) {
                count += batches.getVectorSchemaRoot().getRowCount();
            }
            double asArrow = count * 1e9 / (System.nanoTime() - start);
            LongAdder ids = new LongAdder();
            double asRows = rate(
                    count,
                    () -> result.rows().forEach(row -> ids.add(((BigDecimal) requireNonNull(row.get(0))).longValue())));
            report.expect("Rows read", count, rows);
            report.expect("Sum of their ids", ids.sum(), rows * (rows - 1) / 2);
            report.note(
                    "A query of all rows runs and is read as Arrow at %,.0f rows/s, and is read again as Java rows at %,.0f.",
                    asArrow, asRows);
        }
    }
}

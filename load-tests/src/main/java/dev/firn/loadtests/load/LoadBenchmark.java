package dev.firn.loadtests.load;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.loadtests.bench.Benchmark;
import dev.firn.planner.print.Sql;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.ddl.DdlText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ./firn bench load}. */
@Command(
        name = "load",
        description =
                "Times COPY INTO beside plain DuckDB turning the same file into Parquet, and checks that the rows agree.",
        showDefaultValues = true)
public final class LoadBenchmark implements Benchmark {
    private static final String SUMS =
            "SELECT COUNT(*), SUM(customer), SUM(amount), SUM(LENGTH(remark)), MAX(due) FROM ";

    @Spec
    private @Nullable CommandSpec spec;

    @Option(names = "--rows", description = "Rows in each file; a million are about 100 MB of CSV.")
    private long rows = 3_000_000;

    @Option(names = "--rounds", description = "Runs of each side, in turn. The fastest counts.")
    private int rounds = 3;

    @Option(names = "--files", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Sample> samples = List.of(Sample.values());

    @Option(
            names = "--memory-mb",
            description = "The executor's memory, on both sides. FIRN_OPTS=-Xmx... limits the heap.")
    private @Nullable Long memoryMegabytes;

    @Override
    public Integer call() throws IOException, SQLException {
        PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
        Path folder = Files.createTempDirectory("firn-bench-load-");
        Properties limits = new Properties();
        limits.setProperty("autoinstall_known_extensions", "false");
        if (memoryMegabytes != null) {
            System.setProperty("firn.executor.memory-mb", memoryMegabytes.toString());
            limits.setProperty("memory_limit", memoryMegabytes + "MiB");
        }
        try (Firn firn = Firn.open(folder.resolve("data"));
                Connection connection = firn.connect();
                java.sql.Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", limits);
                java.sql.Statement peer = duckDb.createStatement()) {
            out.printf(
                    Locale.ROOT,
                    "%,d rows, %d cores%n%-8s %9s %9s %9s %6s%n",
                    rows,
                    Runtime.getRuntime().availableProcessors(),
                    "file",
                    "MB",
                    "DuckDB s",
                    "Firn s",
                    "ratio");
            for (Sample sample : samples) {
                out.println(measure(sample, folder, connection, peer));
            }
            return 0;
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private String measure(Sample sample, Path folder, Connection connection, java.sql.Statement peer)
            throws IOException, SQLException {
        Path file = folder.resolve("rows");
        String copy = Sql.text(folder.resolve("copy.parquet").toString());
        peer.execute("COPY (" + String.format(Locale.ROOT, Sample.ROWS, rows) + ") TO " + Sql.text(file.toString())
                + " " + sample.writeOptions);
        long duckDb = Long.MAX_VALUE;
        long firn = Long.MAX_VALUE;
        for (int round = 0; round < Math.max(1, rounds); round++) {
            connection.execute("CREATE OR REPLACE TABLE orders " + Sample.TABLE);
            long start = System.nanoTime();
            peer.execute("COPY (FROM " + sample.reader.formatted(Sql.text(file.toString())) + ") TO " + copy
                    + " (FORMAT parquet)");
            long between = System.nanoTime();
            connection.execute(
                    "COPY INTO orders FROM " + DdlText.quote("file://" + file) + " FILE_FORMAT = " + sample.fileFormat);
            firn = Math.min(firn, System.nanoTime() - between);
            duckDb = Math.min(duckDb, between - start);
        }
        requireSameRows(connection.execute(SUMS + "orders").text().get(0), peer, copy);
        String line = String.format(
                Locale.ROOT,
                "%-8s %9.0f %9.2f %9.2f %6.2f",
                sample,
                Files.size(file) / 1e6,
                duckDb / 1e9,
                firn / 1e9,
                (double) firn / duckDb);
        Files.delete(file);
        return line;
    }

    private static void requireSameRows(List<@Nullable String> loaded, java.sql.Statement peer, String copy)
            throws SQLException {
        try (ResultSet expected = peer.executeQuery(SUMS + "read_parquet(" + copy + ")")) {
            expected.next();
            for (int i = 0; i < loaded.size(); i++) {
                if (!Objects.equals(loaded.get(i), expected.getString(i + 1))) {
                    throw new IllegalStateException("Firn loaded other rows than DuckDB: " + loaded);
                }
            }
        }
    }
}

package dev.firn.loadtests.load;

import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import dev.firn.loadtests.peer.DuckDbPeer;
import dev.firn.planner.print.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ./firn bench load}. */
@Command(
        name = "load",
        description =
                "Times COPY INTO beside plain DuckDB turning the same file into Parquet, and checks that the rows agree.")
public final class LoadBenchmark extends ComparisonBenchmark {
    @Option(names = "--rows", description = "Rows in each file; a million are about 100 MB of CSV.")
    private long rows = 3_000_000;

    @Option(names = "--rounds", description = "Runs of each side, in turn. The fastest counts.")
    private int rounds = 3;

    @Option(names = "--files", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<SampleFile> samples = List.of(SampleFile.values());

    @Option(
            names = "--memory-mb",
            description = "The executor's memory, on both sides. FIRN_OPTS=-Xmx... limits the heap.")
    private @Nullable Long memoryMegabytes;

    @Override
    protected void run() throws IOException, SQLException {
        if (memoryMegabytes != null) {
            System.setProperty("firn.executor.memory-mb", memoryMegabytes.toString());
        }
        try (TemporaryFirn firn = new TemporaryFirn();
                DuckDbPeer peer = new DuckDbPeer(firn.files())) {
            if (memoryMegabytes != null) {
                peer.execute("SET memory_limit = '" + memoryMegabytes + "MiB'");
            }
            for (SampleFile sample : samples) {
                measure(sample, firn, peer);
            }
        }
        report.notePeakMemory();
    }

    private void measure(SampleFile sample, TemporaryFirn firn, DuckDbPeer peer) throws IOException, SQLException {
        Path file = firn.files().resolve("rows");
        String path = Sql.text(file.toString());
        peer.execute("COPY (" + String.format(Locale.ROOT, SampleFile.ROWS, rows) + ") TO " + path + " "
                + sample.writeOptions);
        String read = "FROM " + sample.reader.formatted(path);
        String copy = "COPY INTO orders FROM @files/rows FILE_FORMAT = " + sample.fileFormat;
        double theirs = Double.MAX_VALUE;
        double ours = Double.MAX_VALUE;
        for (int round = 0; round < Math.max(1, rounds); round++) {
            firn.run("CREATE OR REPLACE TABLE orders " + sample.table());
            theirs = Math.min(theirs, Timing.once(() -> peer.write("orders", "all", read)));
            ours = Math.min(ours, Timing.once(() -> firn.run(copy)));
        }
        report.expect(sample + " rows", firn.numbers(sample.firnSums()), peer.numbers(SampleFile.SUMS));
        report.add(PeerComparison.ofTimes(
                String.format(Locale.ROOT, "%s, %,d MB", sample, Files.size(file) / 1_000_000),
                "DuckDB",
                theirs,
                ours));
        Files.delete(file);
    }
}

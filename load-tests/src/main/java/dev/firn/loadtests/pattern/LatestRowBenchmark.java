package dev.firn.loadtests.pattern;

import dev.firn.loadtests.bench.Adaptation;
import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The latest row for each key of a long history, incrementally beside FULL. */
@Command(
        name = "latest-row",
        description = "Keeps the latest row for each key as new versions of scattered keys arrive, beside FULL.")
public final class LatestRowBenchmark extends ComparisonBenchmark {
    private static final String LATEST =
            "SELECT * FROM versions QUALIFY ROW_NUMBER() OVER (PARTITION BY item ORDER BY revision DESC) = 1";

    @Option(names = "--rows", description = "Rows of history, about ten to a key.")
    private long rows = 20_000_000;

    @Option(names = "--batch", description = "New versions in each round.")
    private long batch = 1000;

    @Option(names = "--rounds", description = "Rounds, of which the median counts.")
    private int rounds = 21;

    @Option(names = "--warm-up", description = "Rounds before those, once Firn has adapted, while the JVM compiles.")
    private int warmUp = 200;

    @Option(names = "--recomputes", description = "Rounds of FULL, which come last.")
    private int recomputes = 3;

    @Mixin
    private Adaptation adaptation = new Adaptation();

    private long inserted;

    @Override
    protected void run() throws SQLException, IOException, InterruptedException {
        try (TemporaryFirn firn = new TemporaryFirn()) {
            String work = String.format(Locale.ROOT, "%,d new versions, at %,d rows", batch, rows);
            firn.run("CREATE TABLE versions (item INT, revision INT, price NUMBER(12, 2), status VARCHAR)");
            insert(firn, rows);
            firn.run("CREATE DYNAMIC TABLE kept TARGET_LAG = DOWNSTREAM AS " + LATEST);
            adaptation.await(work, firn, report, () -> round(firn, "kept"));
            double kept = Timing.medianAfter(warmUp, rounds, () -> round(firn, "kept"));
            report.note("%s: %,.1f ms.", work, kept);
            report.expect("the refresh actions", firn.actions("kept"), Set.of("INCREMENTAL"));

            firn.run("CREATE DYNAMIC TABLE redone TARGET_LAG = DOWNSTREAM REFRESH_MODE = FULL AS " + LATEST);
            double redone = Timing.medianAfter(0, recomputes, () -> round(firn, "redone"));
            report.add(PeerComparison.ofTimes(work, "FULL", redone, kept));
            firn.refresh("kept");
            report.expect("the rows that differ", firn.differences("kept", "redone"), 0L);
        }
    }

    /** Adds a batch of versions, and gives the milliseconds of the table's refresh. */
    private double round(TemporaryFirn firn, String table) throws SQLException, IOException {
        insert(firn, batch);
        return firn.refresh(table);
    }

    private void insert(TemporaryFirn firn, long count) {
        firn.run(String.format(Locale.ROOT, """
                INSERT INTO versions
                SELECT ABS(HASH(n) %% %d), n, n %% 9973 / 100, DECODE(n %% 3, 0, 'open', 1, 'held', 'sold')
                FROM (SELECT SEQ8() + %d AS n FROM TABLE(GENERATOR(ROWCOUNT => %d)))""", Math.max(1, rows / 10), inserted, count));
        inserted += count;
    }
}

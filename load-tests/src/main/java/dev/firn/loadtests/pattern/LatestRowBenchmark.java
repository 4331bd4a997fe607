package dev.firn.loadtests.pattern;

import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.Command;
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

    @Option(names = "--rounds", description = "Rounds, of which the median counts. FULL runs in every third.")
    private int rounds = 9;

    @Override
    protected void run() throws SQLException, IOException {
        try (TemporaryFirn firn = new TemporaryFirn()) {
            firn.run("CREATE TABLE versions (item INT, revision INT, price NUMBER(12, 2), status VARCHAR)");
            insert(firn, 0, rows);
            firn.run("CREATE DYNAMIC TABLE kept TARGET_LAG = DOWNSTREAM AS " + LATEST);
            firn.run("CREATE DYNAMIC TABLE redone TARGET_LAG = DOWNSTREAM REFRESH_MODE = FULL AS " + LATEST);
            List<Double> kept = new ArrayList<>();
            List<Double> redone = new ArrayList<>();
            for (int left = rounds - 1; left >= 0; left--) {
                insert(firn, rows + kept.size() * batch, batch);
                kept.add(firn.refresh("kept"));
                if (left % 3 == 0) {
                    redone.add(firn.refresh("redone"));
                }
            }
            report.add(PeerComparison.ofTimes(
                    String.format(Locale.ROOT, "%,d new versions, at %,d rows", batch, rows),
                    "FULL",
                    Timing.median(redone),
                    Timing.median(kept)));
            report.expect("the refresh actions", firn.actions("kept"), Set.of("INCREMENTAL"));
            report.expect("the rows that differ", firn.differences("kept", "redone"), 0L);
        }
    }

    private void insert(TemporaryFirn firn, long first, long count) {
        firn.run(String.format(Locale.ROOT, """
                INSERT INTO versions
                SELECT ABS(HASH(n) %% %d), n, n %% 9973 / 100, DECODE(n %% 3, 0, 'open', 1, 'held', 'sold')
                FROM (SELECT SEQ8() + %d AS n FROM TABLE(GENERATOR(ROWCOUNT => %d)))""", Math.max(1, rows / 10), first, count));
    }
}

package dev.firn.loadtests.pattern;

import com.google.common.base.Stopwatch;
import dev.firn.loadtests.bench.Adaptation;
import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import dev.firn.loadtests.peer.PostgresPeer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Statements that find their rows by a primary key, beside PostgreSQL with its index. */
@Command(
        name = "lookups",
        description = "Merges scattered keys into a large table, and selects single rows by their key.")
public final class LookupBenchmark extends ComparisonBenchmark {
    private static final int SELECTS_A_ROUND = 100;

    @Option(names = "--rows", description = "Rows of the table.")
    private long rows = 20_000_000;

    @Option(names = "--batch", description = "Keys in each MERGE.")
    private int batch = 1000;

    @Option(names = "--rounds", description = "Rounds of a MERGE and 100 SELECTs, of which the medians count.")
    private int rounds = 21;

    @Option(
            names = "--warm-up",
            description = "Seconds of the same work before each side is measured, once Firn has adapted.")
    private int warmUpSeconds = 20;

    @Option(names = "--postgres", description = PostgresPeer.HELP)
    private boolean postgres;

    @Mixin
    private Adaptation adaptation = new Adaptation();

    /** Medians, in milliseconds. */
    private record Times(double merge, double select) {}

    @Override
    protected void run() throws SQLException, IOException, InterruptedException {
        Times ours = onFirn();
        if (postgres) {
            Times theirs = onPostgres();
            String size = String.format(Locale.ROOT, ", at %,d rows", rows);
            report.add(PeerComparison.ofTimes(
                    String.format(Locale.ROOT, "MERGE of %,d keys%s", batch, size),
                    "PostgreSQL",
                    theirs.merge(),
                    ours.merge()));
            report.add(PeerComparison.ofTimes("A point SELECT" + size, "PostgreSQL", theirs.select(), ours.select()));
        }
    }

    private Times onFirn() throws SQLException, IOException, InterruptedException {
        try (TemporaryFirn firn = new TemporaryFirn()) {
            System.err.println("Loading Firn...");
            AccountsWorkload accounts = new AccountsWorkload(firn::run, rows, batch);
            accounts.load("PRIMARY KEY", "(SELECT SEQ8()::INT AS n FROM TABLE(GENERATOR(ROWCOUNT => " + rows + ")))");
            adaptation.await("MERGE and SELECT", firn, report, () -> {
                accounts.merge();
                accounts.select();
            });
            Times times = measure("Firn", accounts);
            report.notePeakMemory();
            return times;
        }
    }

    private Times onPostgres() throws SQLException, IOException {
        try (PostgresPeer peer = PostgresPeer.start()) {
            System.err.println("Loading PostgreSQL...");
            AccountsWorkload accounts = new AccountsWorkload(peer::rows, rows, batch);
            accounts.load("NOT NULL", "generate_series(0::BIGINT, " + (rows - 1) + ") numbers (n)");
            // Its index is built far faster after the load than during it.
            peer.execute("ALTER TABLE accounts ADD PRIMARY KEY (id)");
            // What the load leaves to do would otherwise fall into the measured rounds.
            peer.execute("VACUUM ANALYZE accounts");
            peer.execute("CHECKPOINT");
            return measure("PostgreSQL", accounts);
        }
    }

    private Times measure(String database, AccountsWorkload accounts) throws SQLException, IOException {
        Stopwatch warmUp = Stopwatch.createStarted();
        while (warmUp.elapsed().toSeconds() < warmUpSeconds) {
            run(accounts, 1);
        }
        Times times = run(accounts, rounds);
        report.note(
                "%s takes %,.1f ms for a MERGE, and %,.3f ms for a SELECT.", database, times.merge(), times.select());
        accounts.check(database, report);
        return times;
    }

    private static Times run(AccountsWorkload accounts, int count) throws SQLException, IOException {
        List<Double> merges = new ArrayList<>();
        List<Double> selects = new ArrayList<>();
        for (int round = 0; round < count; round++) {
            merges.add(accounts.merge());
            for (int i = 0; i < SELECTS_A_ROUND; i++) {
                selects.add(accounts.select());
            }
        }
        return new Times(Timing.median(merges), Timing.median(selects));
    }
}

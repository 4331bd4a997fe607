package dev.firn.loadtests.exact;

import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ./firn fuzz}: the exactness test, for as long as one likes. */
@Command(
        name = "fuzz",
        description =
                "Compares random dynamic tables under random changes with SQLite after every refresh, and tables' past versions too.")
public final class FuzzCommand extends Subcommand {
    private static final int SEEDS_PER_LINE = 20;

    @Option(names = "--seed", description = "The first scenario's seed; each next one adds 1. Default: random.")
    long seed = ThreadLocalRandom.current().nextLong(1L << 40);

    @Option(
            names = "--queries",
            description = "Runs until this many queries have been checked. Default: ${DEFAULT-VALUE}.")
    long queries = 1000;

    @Option(names = "--operators", description = "The most operators nested in one query. Default: ${DEFAULT-VALUE}.")
    int operators = Scenario.Size.USUAL.operators();

    @Option(names = "--rounds", description = "Rounds of changes in each scenario. Default: ${DEFAULT-VALUE}.")
    int rounds = Scenario.Size.USUAL.rounds();

    @Option(names = "--failures", description = "Stops after this many failing scenarios. Default: ${DEFAULT-VALUE}.")
    int mostFailures = 1;

    @Option(names = "--node", description = "Goes through a whole node, with its actors and journal. Much slower.")
    boolean wholeNode;

    @Option(
            names = "--only",
            description = "One kind of scenario: ${COMPLETION-CANDIDATES}. Default: each seed runs both.")
    @Nullable
    Subject only;

    @Option(
            names = "--executors",
            description = "Who runs the steps of refreshes: ${COMPLETION-CANDIDATES}. Default: each in turn.")
    @Nullable
    ExecutorMix executors;

    /** What a scenario tests. */
    enum Subject {
        REFRESH,
        HISTORY
    }

    @Override
    public Integer call() {
        Scenario.Size size = new Scenario.Size(Math.max(1, operators), Math.max(1, rounds));
        long seeds = 0;
        int failures = 0;
        try (TemporaryFolder folder = new TemporaryFolder("fuzz");
                Exactness exactness = new Exactness(folder.path(), wholeNode, executors)) {
            for (boolean done = queries <= 0; !done; ) {
                long next = seed + seeds++;
                Optional<String> failure = only == Subject.HISTORY ? Optional.empty() : exactness.check(next, size);
                if (failure.isEmpty() && only != Subject.REFRESH) {
                    failure = exactness.checkHistory(next, size.rounds());
                }
                failure.ifPresent(System.out::println);
                failures += failure.isPresent() ? 1 : 0;
                done = (only == Subject.HISTORY ? exactness.recalls() : exactness.queries()) >= queries
                        || failures >= mostFailures;
                if (seeds % SEEDS_PER_LINE == 0 || done || failure.isPresent()) {
                    System.out.printf(
                            Locale.ROOT,
                            "seeds %d to %d: %d queries, %d refreshes with work %s and %d without, %d checks of the past, %d failures%n",
                            seed,
                            next,
                            exactness.queries(),
                            exactness.refreshes(),
                            exactness.executors(),
                            exactness.idleRefreshes(),
                            exactness.recalls(),
                            failures);
                }
            }
        }
        return failures == 0 ? 0 : 1;
    }
}

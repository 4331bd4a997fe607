package dev.firn.loadtests.exact;

import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ./firn fuzz}: the exactness test, for as long as one likes. */
@Command(
        name = "fuzz",
        description = "Compares random dynamic tables under random changes with SQLite after every refresh.")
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

    @Override
    public Integer call() {
        int failures = 0;
        try (TemporaryFolder folder = new TemporaryFolder("fuzz");
                Exactness exactness = new Exactness(folder.path(), wholeNode)) {
            for (long next = seed; exactness.queries() < queries && failures < mostFailures; next++) {
                Optional<String> failure =
                        exactness.check(next, new Scenario.Size(Math.max(1, operators), Math.max(1, rounds)));
                failure.ifPresent(System.out::println);
                failures += failure.isPresent() ? 1 : 0;
                if ((next - seed + 1) % SEEDS_PER_LINE == 0 || exactness.queries() >= queries || failure.isPresent()) {
                    System.out.printf(
                            Locale.ROOT,
                            "seeds %d to %d: %d queries, %d refreshes with work and %d without, %d failures%n",
                            seed,
                            next,
                            exactness.queries(),
                            exactness.refreshes(),
                            exactness.idleRefreshes(),
                            failures);
                }
            }
        }
        return failures == 0 ? 0 : 1;
    }
}

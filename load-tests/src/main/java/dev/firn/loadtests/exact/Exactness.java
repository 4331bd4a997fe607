package dev.firn.loadtests.exact;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.planner.catalog.CatalogObject;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs seeded scenarios, and keeps count. */
final class Exactness implements AutoCloseable {

    private final Path folder;
    private final boolean wholeNode;
    private final @Nullable ExecutorMix mix;
    private final Executor executor;
    private final Multiset<String> executors = TreeMultiset.create();
    private long queries;
    private long refreshes;
    private long idle;
    private long recalls;

    Exactness(Path folder, boolean wholeNode) {
        this(folder, wholeNode, null);
    }

    /** Without a mix, each seed has its own. A whole node runs on its defaults. */
    Exactness(Path folder, boolean wholeNode, @Nullable ExecutorMix mix) {
        this.mix = mix;
        this.folder = folder;
        this.wholeNode = wholeNode;
        // With a handful of rows, a second thread only adds hand-overs.
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 2L << 30, 1));
    }

    /** Nothing if the scenario holds; otherwise a small script that fails. */
    Optional<String> check(long seed, Scenario.Size size) {
        Scenario scenario = Scenario.of(seed, size, !wholeNode);
        ScenarioRun.Report report = ScenarioRun.run(scenario, this::open);
        queries += report.queries();
        refreshes += report.refreshes();
        idle += report.idle();
        return Optional.ofNullable(report.failure()).map(failure -> Shrinker.explain(scenario, failure, this::open));
    }

    /** The same for the seed's {@link HistoryScenario}, which always goes through a whole node. */
    Optional<String> checkHistory(long seed, int rounds) {
        HistoryScenario scenario = HistoryScenario.of(seed, rounds);
        HistoryRun.Outcome outcome = HistoryRun.run(scenario);
        recalls += outcome.recalls();
        return Optional.ofNullable(outcome.failure()).map(failure -> Shrinker.explain(scenario, outcome));
    }

    private SystemUnderTest open(Scenario scenario) {
        return wholeNode
                ? new NodeUnderTest(folder.resolve(CatalogObject.newId()))
                : new WorkbenchUnderTest(
                        scenario,
                        Objects.requireNonNullElse(mix, ExecutorMix.of(scenario.seed()))
                                .of(executor, scenario.seed()),
                        folder.resolve("store"),
                        executors::add);
    }

    long queries() {
        return queries;
    }

    long refreshes() {
        return refreshes;
    }

    /** The checks of a past state, or of the changes between two. */
    long recalls() {
        return recalls;
    }

    /** How many refreshes each executor ran, by the names that the history has for them. */
    Multiset<String> executors() {
        return executors;
    }

    long idleRefreshes() {
        return idle;
    }

    @Override
    public void close() {
        executor.close();
    }
}

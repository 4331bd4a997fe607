package dev.firn.loadtests.exact;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.planner.catalog.CatalogObject;
import java.nio.file.Path;
import java.util.Optional;

/** Runs seeded scenarios, and keeps count. */
final class Exactness implements AutoCloseable {

    private final Path folder;
    private final boolean wholeNode;
    private final Executor executor;
    private long queries;
    private long refreshes;
    private long idle;
    private long recalls;

    Exactness(Path folder, boolean wholeNode) {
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
                : new WorkbenchUnderTest(scenario, executor, folder.resolve("store"));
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

    long idleRefreshes() {
        return idle;
    }

    @Override
    public void close() {
        executor.close();
    }
}

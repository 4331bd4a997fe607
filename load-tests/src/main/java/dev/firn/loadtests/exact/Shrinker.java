package dev.firn.loadtests.exact;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Cuts a failing scenario down for as long as it still fails. */
final class Shrinker {
    private final Function<Scenario, SystemUnderTest> systems;
    private Scenario smallest;
    private String failure = "";

    private Shrinker(Scenario failing, Function<Scenario, SystemUnderTest> systems) {
        this.systems = systems;
        smallest = failing;
    }

    /** A small script that fails, and how. */
    static String explain(Scenario failing, String failure, Function<Scenario, SystemUnderTest> systems) {
        Shrinker shrinker = new Shrinker(failing, systems);
        shrinker.failure = failure;
        boolean shrunk = shrinker.accept(failing.steps());
        while (shrunk) {
            shrunk = shrinker.dropSteps();
            shrunk |= shrinker.simplifyQueries();
        }
        return shrinker.smallest.script() + "\n-- " + shrinker.failure;
    }

    /** The same for a history. Each trial starts a node, so it drops long runs of steps before single ones. */
    static String explain(HistoryScenario failing, HistoryRun.Outcome failed) {
        HistoryRun.Outcome last = failed;
        List<HistoryStep> steps = failing.steps().subList(0, failed.step() + 1);
        for (int length = steps.size() / 2; length > 0; length /= 2) {
            for (int end = steps.size() - 1; end >= length; end = Math.min(end - length, steps.size() - 1)) {
                List<HistoryStep> fewer =
                        Lists.concat(steps.subList(0, end - length), steps.subList(end, steps.size()));
                HistoryRun.Outcome outcome = HistoryRun.run(failing.with(fewer));
                if (outcome.failure() != null) {
                    last = outcome;
                    steps = fewer.subList(0, outcome.step() + 1);
                }
            }
        }
        return requireNonNull(last.failure());
    }

    private boolean dropSteps() {
        boolean dropped = false;
        for (int i = smallest.steps().size() - 1;
                i >= 0;
                i = Math.min(i, smallest.steps().size()) - 1) {
            List<Step> steps = new ArrayList<>(smallest.steps());
            Step step = steps.remove(i);
            boolean needed = step instanceof Step.View view
                    && steps.stream()
                            .anyMatch(other -> other instanceof Step.Create create
                                    && create.query().tables().contains(view.name()));
            dropped |= !needed && accept(steps);
        }
        return dropped;
    }

    private boolean simplifyQueries() {
        for (int i = 0; i < smallest.steps().size(); i++) {
            if (smallest.steps().get(i) instanceof Step.Create create) {
                for (GeneratedQuery simpler : create.query().simpler()) {
                    List<Step> steps = new ArrayList<>(smallest.steps());
                    steps.set(i, new Step.Create(create.name(), simpler, create.mode()));
                    if (accept(steps)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private boolean accept(List<Step> steps) {
        ScenarioRun.Report report = ScenarioRun.run(smallest.with(steps), systems);
        if (report.failure() == null) {
            return false;
        }
        smallest = smallest.with(steps.subList(0, report.step() + 1));
        failure = report.failure();
        return true;
    }
}

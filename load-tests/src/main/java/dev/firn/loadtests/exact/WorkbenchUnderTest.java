package dev.firn.loadtests.exact;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A scenario on the {@link Workbench}. A refresh that recomputes without being made to is a failure too. */
final class WorkbenchUnderTest implements SystemUnderTest {
    private final Workbench bench;
    private final Dice dice;
    private final List<String> names = new ArrayList<>();
    private final Set<String> full = new HashSet<>();
    private final Set<String> invalidated = new HashSet<>();

    WorkbenchUnderTest(Scenario scenario, Executor executor, Path store) {
        Tuning usual = Tuning.DEFAULT;
        Tuning tuning = new Tuning(
                usual.rowGroupRows(),
                usual.rowGroupsPerFile(),
                scenario.restricted() ? -1 : usual.smallTableRows(),
                scenario.wide() ? Width.WIDE : Width.NARROW, 4, 4);
        bench = new Workbench(
                executor,
                store,
                tuning,
                LocalDateTime.parse(Scenario.START.replace(' ', 'T'))
                        .atZone(Settings.DEFAULT.zone())
                        .toInstant());
        dice = new Dice(scenario.seed());
        Scenario.TABLES.forEach(table -> bench.createTable(table, "SELECT 0::INT AS k, 0::INT AS v, ''::VARCHAR AS s"));
    }

    @Override
    public void write(String sql) {
        bench.write(sql);
    }

    @Override
    public void view(Step.View view) {
        bench.createView(view.name(), view.query().forFirn());
    }

    @Override
    public void create(Step.Create table) {
        RefreshOutcome load =
                bench.createDynamicTable(table.name(), table.query().forFirn(), table.mode());
        names.add(table.name());
        if (table.mode() == RefreshMode.FULL) {
            full.add(table.name());
        } else if (load.action() == RefreshOutcome.Action.FULL) {
            throw new IllegalStateException(table.name() + " is not incremental: " + load.reason());
        }
    }

    @Override
    public Set<String> refresh(List<String> due) {
        bench.advance(Duration.ofSeconds(1));
        Set<String> worked = new HashSet<>();
        for (String name : due) {
            bench.refresh(name).ifPresent(outcome -> {
                worked.add(name);
                if (!invalidated.remove(name)
                        && !full.contains(name)
                        && outcome.action() != RefreshOutcome.Action.INCREMENTAL) {
                    throw new IllegalStateException(name + " was recomputed: " + outcome.reason());
                }
            });
        }
        return worked;
    }

    @Override
    public void disturb(Step.Disturbance disturbance) {
        switch (disturbance) {
            case RESTART -> bench.restart();
            case COMPACT -> bench.compact();
            case RECOMPUTE, REINITIALIZE ->
                Lists.filter(names, name -> names.size() < 3 || dice.oneIn(2)).forEach(name -> {
                    bench.invalidate(name, disturbance == Step.Disturbance.REINITIALIZE);
                    invalidated.add(name);
                });
        }
    }

    @Override
    public List<String> rows(String name) {
        return Lists.map(bench.rows("SELECT k, v, s FROM " + name), SystemUnderTest::line);
    }

    @Override
    public boolean verifies(String name) {
        Verifier.Verdict verdict = bench.verify(name);
        return verdict.missingRows() + verdict.extraRows() == 0;
    }

    @Override
    public void close() {
        bench.dropAll();
    }
}

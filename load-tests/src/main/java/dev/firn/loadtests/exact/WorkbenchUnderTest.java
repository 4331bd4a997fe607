package dev.firn.loadtests.exact;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.ExecutorUse;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A scenario on the {@link Workbench}. A needless recompute is a failure too, and so is a past version that changes. */
final class WorkbenchUnderTest implements SystemUnderTest {
    /** The rows that a version had when it was the latest. */
    private record Seen(long version, List<String> rows) {}

    /** Counted beside the executors' names. */
    static final String WITH_INDEXES = "with indexes";

    private final ListMultimap<String, Seen> seen = ArrayListMultimap.create();
    private final Workbench bench;
    private final Consumer<String> ranOn;
    private final Dice dice;
    private final List<String> names = new ArrayList<>();
    private final Set<String> full = new HashSet<>();
    private final Set<String> invalidated = new HashSet<>();

    WorkbenchUnderTest(Scenario scenario, Executor executor, Path store, Consumer<String> ranOn) {
        this.ranOn = ranOn;
        dice = new Dice(scenario.seed());
        Tuning usual = Tuning.DEFAULT;
        Tuning tuning = new Tuning(
                usual.rowGroupRows(),
                usual.rowGroupsPerFile(),
                scenario.restricted() ? -1 : usual.smallTableRows(),
                scenario.wide() ? Width.WIDE : Width.NARROW,
                dice.pick(List.of(1, 4, 4, usual.inlineRows())),
                4);
        bench = new Workbench(
                executor,
                store,
                tuning,
                LocalDateTime.parse(Scenario.START.replace(' ', 'T'))
                        .atZone(Settings.DEFAULT.zone())
                        .toInstant(),
                scenario.restricted() && !dice.oneIn(4) ? IndexSettings.EAGER : null);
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
                ExecutorUse use = requireNonNull(outcome.statistics().executors());
                ranOn.accept(use.executor());
                if (!use.indexes().isEmpty()) {
                    ranOn.accept(WITH_INDEXES);
                }
                if (use.reasons().contains(ExecutorUse.FAULT)) {
                    throw new IllegalStateException("The inline executor failed on " + name);
                }
                if (!invalidated.remove(name)
                        && !full.contains(name)
                        && outcome.action() != RefreshOutcome.Action.INCREMENTAL) {
                    throw new IllegalStateException(name + " was recomputed: " + outcome.reason());
                }
            });
        }
        if (dice.oneIn(3)) {
            bench.checkpoint();
        }
        // Indexes come, fall behind, go and are harmed between any two refreshes.
        switch (dice.below(12)) {
            case 0 -> bench.dropIndexes(dice.pick(Lists.concat(Scenario.TABLES, names)));
            case 1 -> IndexDamage.to(bench.indexFolder(), dice);
            case 2, 3, 4 -> {}
            default -> bench.tendIndexes();
        }
        return worked;
    }

    @Override
    public void disturb(Step.Disturbance disturbance) {
        switch (disturbance) {
            case RESTART -> bench.restart(() -> IndexDamage.to(bench.indexFolder(), dice));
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
        List<String> rows = Lists.map(bench.rows("SELECT k, v, s FROM " + name), SystemUnderTest::line);
        if (seen.containsKey(name) && dice.oneIn(4)) {
            checkPast(name, dice.pick(seen.get(name)), dice.pick(seen.get(name)));
        }
        seen.put(name, new Seen(bench.version(name), rows));
        return rows;
    }

    /** The oracle has agreed with both versions. */
    private void checkPast(String name, Seen one, Seen other) {
        Seen from = one.version() < other.version() ? one : other;
        Seen to = one.version() < other.version() ? other : one;
        List<String> past = Lists.map(bench.rowsAt(name, from.version()), SystemUnderTest::line);
        SystemUnderTest.compare("Version " + from.version() + " of " + name, past, from.rows());
        List<String> withAdded = new ArrayList<>(from.rows());
        List<String> withRemoved = new ArrayList<>(to.rows());
        for (List<@Nullable Object> row : bench.changes(name, from.version(), to.version())) {
            int last = row.size() - 1;
            (String.valueOf(row.get(last)).equals("1") ? withAdded : withRemoved)
                    .add(SystemUnderTest.line(row.subList(0, last)));
        }
        SystemUnderTest.compare(
                "The change of " + name + " from version " + from.version() + " to " + to.version(),
                withAdded,
                withRemoved);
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

package dev.firn.loadtests.exact;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plays one scenario on Firn and on the oracle, and compares them after every refresh. */
final class ScenarioRun {
    /** Joins of joins can grow without end. A table past this size is dropped from the scenario, with its readers. */
    private static final int MOST_ROWS = 150;

    /**
     * What a trial did.
     *
     * @param refreshes those that had work to do, first loads aside
     * @param idle the refreshes that found no input changed
     * @param step the index of the step that failed
     */
    record Report(
            int queries, int refreshes, int idle, @Nullable String failure, int step) {}

    private final SystemUnderTest firn;
    private final Oracle oracle;
    private final Map<String, GeneratedQuery> tables = new LinkedHashMap<>();
    private int queries;
    private int refreshes;
    private int idle;

    private ScenarioRun(SystemUnderTest firn, Oracle oracle) {
        this.firn = firn;
        this.oracle = oracle;
    }

    static Report run(Scenario scenario, Function<Scenario, SystemUnderTest> systems) {
        try (SystemUnderTest firn = systems.apply(scenario);
                Oracle oracle = new Oracle()) {
            ScenarioRun run = new ScenarioRun(firn, oracle);
            String failure = null;
            int step = 0;
            try {
                for (; step < scenario.steps().size(); step++) {
                    run.play(scenario.steps().get(step));
                }
            } catch (RuntimeException | SQLException e) {
                if (!Oracle.gaveUp(e)) {
                    failure = e.getCause() == null ? e.toString() : e + "\n" + e.getCause();
                }
            }
            return new Report(run.queries, run.refreshes, run.idle, failure, step);
        } catch (SQLException e) {
            throw new IllegalStateException("SQLite could not be opened or closed.", e);
        }
    }

    private void play(Step step) throws SQLException {
        if (step instanceof Step.Write write) {
            oracle.execute(write.sql().replace("TRUNCATE TABLE", "DELETE FROM"));
            firn.write(write.sql());
        } else if (step instanceof Step.View view) {
            oracle.execute("CREATE VIEW " + view.name() + " AS " + view.query().forSqlite());
            firn.view(view);
        } else if (step instanceof Step.Create create) {
            create(create);
        } else if (step instanceof Step.Refresh refresh) {
            refresh(refresh.names());
        } else {
            firn.disturb((Step.Disturbance) step);
        }
    }

    private void create(Step.Create create) throws SQLException {
        if (!isReadable(create.query())) {
            return;
        }
        oracle.createTable(create.name());
        List<String> expected = expect(create.name(), create.query());
        if (expected.size() <= MOST_ROWS) {
            firn.create(create);
            tables.put(create.name(), create.query());
            queries++;
            compare(create.name(), create.query(), expected);
        }
    }

    private void refresh(List<String> names) throws SQLException {
        oracle.execute("UPDATE clock SET now = now + 1");
        Set<String> wanted = new HashSet<>(names);
        List<String> order = new ArrayList<>(tables.keySet());
        for (int i = order.size() - 1; i >= 0; i--) {
            if (wanted.contains(order.get(i))) {
                wanted.addAll(query(order.get(i)).tables());
            }
        }
        Map<String, List<String>> expected = new LinkedHashMap<>();
        for (String name : order) {
            if (isReadable(query(name)) && wanted.contains(name)) {
                expected.put(name, expect(name, query(name)));
            }
            if (!isReadable(query(name))
                    || expected.getOrDefault(name, List.of()).size() > MOST_ROWS) {
                tables.remove(name);
                expected.remove(name);
            }
        }
        Set<String> worked = firn.refresh(List.copyOf(expected.keySet()));
        refreshes += worked.size();
        idle += expected.size() - worked.size();
        boolean adopted = false;
        for (var table : expected.entrySet()) {
            GeneratedQuery query = query(table.getKey());
            compare(table.getKey(), query, adopted ? expect(table.getKey(), query) : table.getValue());
            adopted |= query.ties();
        }
    }

    private boolean isReadable(GeneratedQuery query) {
        return query.tables().stream().allMatch(table -> !table.startsWith("d") || tables.containsKey(table));
    }

    private GeneratedQuery query(String name) {
        return Objects.requireNonNull(tables.get(name));
    }

    private List<String> expect(String name, GeneratedQuery query) throws SQLException {
        // Only VERIFY can judge a query with ties, but its input must stay small like any table.
        GeneratedQuery sized = query.ties() ? query.inputs().get(0) : query;
        return oracle.recompute(name, sized, 100 * MOST_ROWS);
    }

    private void compare(String name, GeneratedQuery query, List<String> expected) throws SQLException {
        List<String> found = firn.rows(name).stream().sorted().toList();
        if (query.ties()) {
            if (!firn.verifies(name)) {
                throw new IllegalStateException(name + " has drifted from its recompute: " + found);
            }
            oracle.adopt(name, found);
        } else if (!found.equals(expected.stream().sorted().toList())) {
            throw new IllegalStateException(name + " holds " + found + ", and should hold "
                    + expected.stream().sorted().toList());
        }
    }
}

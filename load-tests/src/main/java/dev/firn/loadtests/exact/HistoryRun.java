package dev.firn.loadtests.exact;

import com.google.common.base.Throwables;
import dev.firn.loadtests.bench.ManualNode;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays a {@link HistoryScenario} on a whole node and on its model, and compares their past and present. */
final class HistoryRun {
    private static final Duration RETENTION = Duration.ofDays(1);

    /** How long each step takes. Its commits are stamped in the first half. */
    private static final Duration STEP = Duration.ofMillis(2);

    private static final String ACTION = ", METADATA$ACTION, METADATA$ISUPDATE";

    /**
     * What a run did.
     *
     * @param recalls the checks of a past state or of changes
     * @param failure the script up to the step that failed, and what was wrong
     * @param step the index of that step
     */
    record Outcome(int recalls, @Nullable String failure, int step) {}

    private final ManualNode node;
    private final HistoryModel model;
    private final List<String> script = new ArrayList<>();

    /** When they ran. They keep only the last values of the rows that they insert, which the model does not follow. */
    private final NavigableSet<Instant> longTransactions = new TreeSet<>();

    private int streamOffset;
    private int recalls;

    private HistoryRun(ManualNode node, HistoryModel model) {
        this.node = node;
        this.model = model;
    }

    static Outcome run(HistoryScenario scenario) {
        try (TemporaryFolder folder = new TemporaryFolder("fuzz");
                ManualNode node = new ManualNode(folder.path(), scenario.tuning());
                HistoryModel model = new HistoryModel()) {
            return new HistoryRun(node, model).play(scenario);
        } catch (SQLException e) {
            throw new IllegalStateException("SQLite could not be opened or closed.", e);
        }
    }

    private Outcome play(HistoryScenario scenario) {
        script.add("-- seed " + scenario.seed() + ", " + scenario.tuning());
        int step = 0;
        try {
            setUp();
            for (; step < scenario.steps().size(); step++) {
                play(scenario.steps().get(step));
                remember();
            }
            return new Outcome(recalls, null, step);
        } catch (RuntimeException | SQLException e) {
            script.add("-- " + Throwables.getCausalChain(e));
            return new Outcome(recalls, String.join("\n", script), step);
        }
    }

    private void setUp() throws SQLException {
        for (String table : Scenario.TABLES) {
            run("CREATE TABLE " + table + " (k INT, v INT, s VARCHAR, x NUMBER(38), t TIMESTAMP_NTZ)");
        }
        HistoryScenario.DYNAMIC_TABLES.forEach(
                (name, query) -> run("CREATE DYNAMIC TABLE " + name + " TARGET_LAG = DOWNSTREAM REFRESH_MODE = "
                        + (name.equals("recomputed") ? "FULL" : "INCREMENTAL") + " AS " + query));
        run("CREATE TABLE consumed (k INT)");
        run("CREATE STREAM changes_of_a ON TABLE a");
        remember();
    }

    private void remember() throws SQLException {
        model.remember(node.now().plus(STEP.dividedBy(2)));
        node.advance(STEP);
    }

    private void play(HistoryStep step) throws SQLException {
        if (step instanceof HistoryStep.Dml dml) {
            write(dml);
        } else if (step instanceof HistoryStep.Together together) {
            transact(together);
        } else if (step instanceof HistoryStep.Harmless harmless) {
            harmless.statements().forEach(this::run);
            // A table that starts again, as after UNDROP, stamps its commits up to a second ahead.
            node.skip(Duration.ofSeconds(1));
        } else if (step instanceof HistoryStep.RenewColumn renew) {
            run("ALTER TABLE " + renew.table() + " DROP COLUMN x");
            run("ALTER TABLE " + renew.table() + " ADD COLUMN x NUMBER(38)");
            model.renewColumn(renew.table());
        } else if (step instanceof HistoryStep.Clone clone) {
            cloneTable(clone);
        } else if (step instanceof HistoryStep.Pause pause) {
            script.add(
                    "-- " + pause.time().toSeconds() + " seconds pass" + (pause.waits() ? "" : ", and upkeep begins"));
            node.awaitIdle();
            node.advance(pause.time());
            if (pause.waits()) {
                node.awaitIdle();
            }
        } else if (step instanceof HistoryStep.Recall recall) {
            recall(recall);
        } else if (step == HistoryStep.Plain.REFRESH) {
            refresh();
        } else if (step == HistoryStep.Plain.CONSUME_STREAM) {
            consumeStream();
        } else {
            script.add("-- restart");
            node.restart();
        }
    }

    private void write(HistoryStep.Dml dml) throws SQLException {
        run(dml.sql());
        model.write(dml);
        expectPresent(dml.table());
    }

    private void transact(HistoryStep.Together together) throws SQLException {
        if (together.statements().size() >= HistoryScenario.LONG_TRANSACTION) {
            longTransactions.add(node.now());
        }
        run("BEGIN");
        model.execute("BEGIN");
        for (HistoryStep.Dml dml : together.statements()) {
            write(dml);
        }
        if (together.commits()) {
            run("COMMIT");
            model.execute("COMMIT");
        } else {
            run("ROLLBACK");
            model.rollBack();
        }
        for (String table : Lists.distinct(Lists.map(together.statements(), HistoryStep.Dml::table))) {
            expectPresent(table);
        }
    }

    private void cloneTable(HistoryStep.Clone clone) throws SQLException {
        OptionalInt choice = clone.choice();
        HistoryModel.State source = choice.isPresent()
                ? retained(clone.source(), choice.getAsInt())
                : Lists.last(model.states(clone.source()));
        run("CREATE OR REPLACE TABLE c CLONE " + clone.source() + (choice.isPresent() ? at(source) : ""));
        model.replace("c", source);
        expectPresent("c");
    }

    private void refresh() throws SQLException {
        run("ALTER DYNAMIC TABLE " + String.join(", ", HistoryScenario.DYNAMIC_TABLES.keySet()) + " REFRESH");
        model.refresh();
        for (String table : HistoryScenario.DYNAMIC_TABLES.keySet()) {
            expectPresent(table);
        }
        // A table whose inputs' changes had expired too early would be right all the same, but by a recompute.
        expect("""
                SELECT name, refresh_reason FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY())
                WHERE name <> 'RECOMPUTED' AND refresh_trigger = 'MANUAL'
                  AND refresh_action NOT IN ('INCREMENTAL', 'NO_DATA')""", List.of());
    }

    private void consumeStream() {
        List<HistoryModel.State> states = model.states("a");
        expect(
                "SELECT " + columns("a") + ACTION + " FROM changes_of_a",
                HistoryModel.changes(states.get(streamOffset), Lists.last(states)));
        run("INSERT INTO consumed SELECT k FROM changes_of_a");
        streamOffset = states.size() - 1;
        recalls++;
    }

    private void recall(HistoryStep.Recall recall) {
        String table = recall.table();
        List<HistoryModel.State> ends = Stream.of(recall.choice(), recall.otherChoice())
                .map(choice -> retained(table, choice))
                .sorted(Comparator.comparing(HistoryModel.State::at))
                .toList();
        ends.forEach(state -> expect("SELECT " + columns(table) + " FROM " + table + at(state), state.lines()));
        HistoryModel.State from = ends.get(0);
        HistoryModel.State to = ends.get(1);
        String changes = " FROM " + table + " CHANGES(INFORMATION => %s)" + at(from) + " END("
                + ManualNode.timestamp(to.at()) + ")";
        if (Scenario.TABLES.contains(table)) {
            expect("SELECT " + columns(table) + ACTION + changes.formatted("DEFAULT"), HistoryModel.changes(from, to));
            if (longTransactions.subSet(from.at(), to.at()).isEmpty()) {
                expect("SELECT " + columns(table) + changes.formatted("APPEND_ONLY"), model.appended(table, from, to));
            }
        } else {
            // The model lacks its row ids, so it checks that the changes lead from one state to the other.
            // the other.
            String select = "SELECT " + columns(table) + changes.formatted("DEFAULT") + " WHERE METADATA$ACTION = ";
            SystemUnderTest.compare(
                    "The change",
                    Lists.concat(from.lines(), lines(select + "'INSERT'")),
                    Lists.concat(to.lines(), lines(select + "'DELETE'")));
            if (recall.choice() % 3 == 0) {
                run("CREATE OR REPLACE TABLE copied CLONE " + table + at(from));
                expect("SELECT * FROM copied", from.lines());
            }
        }
        recalls += 3;
    }

    /** A state that time travel reaches. The last step has left one. */
    private HistoryModel.State retained(String table, int choice) {
        Instant horizon = node.now().minus(RETENTION).plus(STEP);
        List<HistoryModel.State> states =
                Lists.filter(model.states(table), state -> state.at().isAfter(horizon));
        // The oldest is the likeliest to have been removed too early.
        return states.get(choice % 5 == 0 ? 0 : choice % states.size());
    }

    private static String at(HistoryModel.State state) {
        return " AT(" + ManualNode.timestamp(state.at()) + ")";
    }

    private static String columns(String table) {
        return Scenario.TABLES.contains(table) ? "k, v, s, x, TO_VARCHAR(t, 'YYYY-MM-DD HH24:MI:SS.FF9')" : "k, v, s";
    }

    private void expectPresent(String table) throws SQLException {
        expect("SELECT " + columns(table) + " FROM " + table, model.lines(table));
    }

    private void expect(String query, List<String> expected) {
        SystemUnderTest.compare("The result", lines(query), expected);
    }

    private List<String> lines(String query) {
        return Lists.map(run(query), SystemUnderTest::line);
    }

    private List<List<@Nullable String>> run(String sql) {
        script.add(sql + ";");
        return node.run(sql);
    }
}

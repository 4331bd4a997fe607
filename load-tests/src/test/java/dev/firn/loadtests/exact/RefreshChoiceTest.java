package dev.firn.loadtests.exact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.RefreshOutcome.Action;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a refresh recomputes, what it then hands on, and what it says. */
class RefreshChoiceTest {
    private static Executor executor;
    private static Path store;
    private Workbench bench;

    @BeforeAll
    static void start(@TempDir Path folder) {
        store = folder.resolve("store");
        executor = new Executor(ExecutorSettings.defaults(store, folder.resolve("scratch")));
    }

    @AfterAll
    static void stop() {
        executor.close();
    }

    @BeforeEach
    void createTables() {
        // An hour before midnight in the default time zone.
        bench = new Workbench(executor, store, Tuning.DEFAULT, Instant.parse("2031-01-02T07:00:00Z"));
        List.of("a", "b").forEach(table -> bench.createTable(table, "SELECT 0::INT AS k, 0::INT AS v"));
    }

    @Test
    void autoRecomputesForALargeChangeAndNeverForAHandfulOfRows() {
        bench.write("INSERT INTO a SELECT SEQ4(), 1 FROM TABLE(GENERATOR(ROWCOUNT => 30000))");
        create("sums", "SELECT k % 10 AS g, SUM(v) AS total FROM a GROUP BY 1");
        bench.createDynamicTable("pinned", "SELECT SUM(v) AS total FROM a", RefreshMode.INCREMENTAL);
        bench.write("UPDATE a SET v = 2");
        RefreshOutcome large = refresh("sums");
        assertThat(large.action()).isEqualTo(Action.FULL);
        assertThat(large.reason()).contains("60,000 rows changed in inputs of 30,000");
        assertThat(refresh("pinned").action()).isEqualTo(Action.INCREMENTAL);

        bench.write("UPDATE a SET v = 3 WHERE k = 7");
        assertThat(refresh("sums").action()).isEqualTo(Action.INCREMENTAL);
        assertThat(text("SELECT total FROM sums WHERE g = 7")).isEqualTo("[[6001]]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRecomputeHandsConsumersOnlyTheDifference(boolean newPlan) {
        bench.write("INSERT INTO a VALUES (1, 1), (1, 1), (2, 2), (3, 3)");
        create("copied", "SELECT k, v FROM a");
        create("reader", "SELECT SUM(v) AS total FROM copied");
        bench.invalidate("copied", newPlan);
        refresh("copied");
        assertThat(bench.refresh("reader")).isEmpty();

        bench.write("UPDATE a SET v = 30 WHERE k = 3");
        bench.invalidate("copied", newPlan);
        RefreshOutcome rebuilt = refresh("copied");
        assertThat(rebuilt.action()).isEqualTo(Action.REINITIALIZE);
        assertThat(List.of(rebuilt.edit().inserted(), rebuilt.edit().deleted())).containsExactly(1L, 1L);
        assertThat(refresh("reader").action()).isEqualTo(Action.INCREMENTAL);
        assertThat(text("SELECT total FROM reader")).isEqualTo("[[34]]");
    }

    @Test
    void aSumPast64BitsTurnsTheTableWideUntilARecompute() {
        bench.write("INSERT INTO a VALUES (1, 9000000000000000000)");
        assertThat(create("big", "SELECT SUM(v) AS total FROM a").memory().width())
                .isEqualTo(Width.NARROW);
        bench.write("INSERT INTO a VALUES (1, 9000000000000000000)");
        RefreshOutcome overflowed = refresh("big");
        assertThat(overflowed.action()).isEqualTo(Action.INCREMENTAL);
        assertThat(text("SELECT total FROM big")).isEqualTo("[[18000000000000000000]]");
        bench.write("DELETE FROM a");
        assertThat(refresh("big").memory().width()).isEqualTo(Width.WIDE);
        assertThat(text("SELECT total FROM big")).isEqualTo("[[null]]");
        bench.write("INSERT INTO a VALUES (1, 1)");
        bench.invalidate("big", false);
        assertThat(refresh("big").memory().width()).isEqualTo(Width.NARROW);
        assertThat(text("SELECT total FROM big")).isEqualTo("[[1]]");
    }

    @Test
    void rowsThatCancelDoNotFailARefresh() {
        bench.write("INSERT INTO a VALUES (1, 5)");
        bench.write("INSERT INTO b VALUES (1, 4)");
        create("ratios", "SELECT a.k FROM a JOIN b ON a.k = b.k AND 1 / (a.v - b.v) > 0");
        // The old row of a with the new row of b would divide by zero.
        bench.write("UPDATE a SET v = 6");
        bench.write("UPDATE b SET v = 5");
        refresh("ratios");
        assertThat(text("SELECT k FROM ratios")).isEqualTo("[[1]]");
    }

    @Test
    void aScalarSubqueryWithTwoRowsFailsUntilOneGoes() {
        bench.write("INSERT INTO a VALUES (1, 0)");
        bench.write("INSERT INTO b VALUES (1, 7), (2, 8), (2, 9)");
        create("lookup", "SELECT k, (SELECT b.v FROM b WHERE b.k = a.k) AS found FROM a");
        bench.write("INSERT INTO a VALUES (2, 0)");
        assertThatThrownBy(() -> refresh("lookup")).hasMessageContaining("more than one row");
        assertThat(text("SELECT * FROM lookup")).isEqualTo("[[1, 7]]");
        bench.write("DELETE FROM b WHERE v = 8");
        assertThat(refresh("lookup").action()).isEqualTo(Action.INCREMENTAL);
        assertThat(text("SELECT * FROM lookup ORDER BY k")).isEqualTo("[[1, 7], [2, 9]]");
    }

    @Test
    void aFloatSumDoesNotDrift() {
        bench.write("INSERT INTO a VALUES (1, 1), (1, 1000000000000000000)");
        create("floats", "SELECT k, SUM(v::FLOAT) AS total FROM a GROUP BY k");
        bench.write("DELETE FROM a WHERE v > 1");
        assertThat(refresh("floats").action()).isEqualTo(Action.INCREMENTAL);
        assertThat(text("SELECT total FROM floats")).isEqualTo("[[1.0]]");
    }

    @Test
    void currentDateCostsNothingUntilMidnight() {
        bench.write("INSERT INTO a VALUES (1, 0), (2, 1)");
        create("ages", "SELECT k, DATEDIFF(day, '2031-01-01'::DATE, CURRENT_DATE()) AS age FROM a");
        create("due", "SELECT k FROM a WHERE DATEADD(day, v, '2031-01-01'::DATE) = CURRENT_DATE()");
        bench.advance(Duration.ofMinutes(59));
        assertThat(List.of(bench.refresh("ages"), bench.refresh("due"))).containsOnly(Optional.empty());
        bench.advance(Duration.ofMinutes(2));
        assertThat(refresh("ages").reason()).contains("The day changed");
        assertThat(refresh("due").action()).isEqualTo(Action.INCREMENTAL);
        assertThat(text("SELECT ages.k, age FROM ages JOIN due ON due.k = ages.k"))
                .isEqualTo("[[2, 1]]");
    }

    @Test
    void aVolatileTableIsFullRestsWhileItsInputsDoAndVerifiesWhatItCan() {
        bench.write("INSERT INTO a VALUES (1, 1), (2, 2)");
        assertThat(create("dice", "SELECT k, RANDOM() AS roll, CURRENT_TIMESTAMP() AS seen FROM a")
                        .reason())
                .contains("RANDOM()");
        bench.advance(Duration.ofDays(2));
        assertThat(bench.refresh("dice")).isEmpty();
        assertThat(bench.verify("dice")).isEqualTo(new Verifier.Verdict(0, 0, List.of("ROLL")));
    }

    @Test
    void verifyCountsRowsThatDiffer() {
        bench.write("INSERT INTO a VALUES (1, 1), (1, 1), (2, 2)");
        create("copied", "SELECT k, v::FLOAT AS v FROM a");
        bench.write("DELETE FROM copied WHERE k = 1");
        bench.write("UPDATE copied SET v = v + 0.001");
        assertThat(bench.verify("copied")).isEqualTo(new Verifier.Verdict(3, 1, List.of()));
    }

    @Test
    void aDeleteThatFindsNoRowRebuildsAndSaysSo() {
        bench.write("INSERT INTO a VALUES (1, 1), (2, 2), (3, 3)");
        create("copied", "SELECT k, v FROM a");
        bench.write("DELETE FROM copied WHERE k < 3");
        bench.write("DELETE FROM a WHERE k = 1");
        RefreshOutcome outcome = refresh("copied");
        assertThat(outcome.action()).isEqualTo(Action.REINITIALIZE);
        assertThat(outcome.reason()).contains("not in the table");
        assertThat(text("SELECT k FROM copied ORDER BY k")).isEqualTo("[[2], [3]]");
    }

    private RefreshOutcome create(String name, String query) {
        return bench.createDynamicTable(name, query, RefreshMode.AUTO);
    }

    private RefreshOutcome refresh(String name) {
        return bench.refresh(name).orElseThrow();
    }

    private String text(String query) {
        return bench.rows(query).toString();
    }
}

package dev.firn.loadtests.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a real process at random moments while it writes and refreshes. Set {@code firn.seed} to repeat the choices of a
 * run, and {@code firn.kills} for a longer one.
 */
class KillTest {
    private static final List<String> PIPELINE = List.of("by_shelf", "unmatched", "overall");

    private final long seed = Long.getLong("firn.seed", System.nanoTime());
    private final Random random = new Random(seed);

    /** The copies of each title, after the acknowledged writes. */
    private Map<Integer, Integer> acknowledged = new TreeMap<>();
    /** The same after the write that was under way, which may or may not have happened. */
    private Map<Integer, Integer> attempted = acknowledged;

    private int titles;

    @TempDir
    Path folder;

    @Test
    void noAcknowledgedWriteIsLostAndRefreshesGoOnUnaskedAndIncrementally() throws IOException, SQLException {
        System.out.println("Kill seed " + seed);
        int kills = Integer.getInteger("firn.kills", 3);
        for (int life = 0; life <= kills; life++) {
            try (SqlProcess firn = new SqlProcess(folder.resolve("data"), folder.resolve("stderr.log"))) {
                if (life == 0) {
                    define(firn);
                } else {
                    checkWrites(firn);
                    checkRefreshes(firn);
                }
                if (life < kills) {
                    firn.killAfter(Duration.ofMillis(200 + random.nextInt(2000)));
                    writeUntilKilled(firn, new Random(random.nextLong()));
                }
            }
        }
    }

    private static void define(SqlProcess firn) throws IOException {
        firn.run("CREATE TABLE books (title INT, copies INT)");
        firn.run("CREATE TABLE cards (title INT)");
        String create = "CREATE DYNAMIC TABLE %s TARGET_LAG = %s REFRESH_MODE = INCREMENTAL AS %s";
        firn.run(create.formatted(
                "by_shelf", "DOWNSTREAM", "SELECT title % 4 AS shelf, SUM(copies) AS copies FROM books GROUP BY 1"));
        firn.run(create.formatted("overall", "'1 second'", "SELECT SUM(copies) AS copies FROM by_shelf"));
        firn.run(create.formatted(
                "unmatched",
                "'1 second'",
                "SELECT b.title FROM books b LEFT JOIN cards c ON c.title = b.title"
                        + " WHERE b.title % 2 = 0 AND c.title IS NULL"));
    }

    private void writeUntilKilled(SqlProcess firn, Random choices) throws IOException {
        while (true) {
            attempted = new TreeMap<>(acknowledged);
            for (String statement : nextWrite(choices)) {
                if (firn.attempt(statement).isEmpty()) {
                    return;
                }
            }
            acknowledged = attempted;
        }
    }

    /** Every even title gets its card in the same transaction, so that half of one would show in {@code unmatched}. */
    private List<String> nextWrite(Random choices) {
        int old = 1 + choices.nextInt(titles + 1);
        int choice = choices.nextInt(5);
        if (choice == 0) {
            attempted.computeIfPresent(old, (title, copies) -> copies + 1);
            return List.of("UPDATE books SET copies = copies + 1 WHERE title = " + old);
        }
        if (choice == 1 && old % 2 == 1) {
            attempted.remove(old);
            return List.of("DELETE FROM books WHERE title = " + old);
        }
        attempted.put(++titles, 1);
        String insert = "INSERT INTO books VALUES (" + titles + ", 1)";
        return titles % 2 == 1
                ? List.of(insert)
                : List.of("BEGIN", insert, "INSERT INTO cards VALUES (" + titles + ")", "COMMIT");
    }

    private void checkWrites(SqlProcess firn) throws IOException {
        List<String> books = firn.run("SELECT title, copies FROM books ORDER BY title");
        assertThat(books).as("seed %d", seed).isIn(lines(acknowledged), lines(attempted));
        if (books.equals(lines(attempted))) {
            acknowledged = attempted;
        }
        assertThat(firn.run("SELECT title FROM cards ORDER BY title"))
                .isEqualTo(Lists.map(Lists.filter(acknowledged.keySet(), title -> title % 2 == 0), String::valueOf));
    }

    private static List<String> lines(Map<Integer, Integer> books) {
        return Lists.map(books.entrySet(), book -> book.getKey() + "|" + book.getValue());
    }

    private void checkRefreshes(SqlProcess firn) throws IOException, SQLException {
        // Any statement about a dynamic table would wake it, so the first sign of life is read from the journal.
        Map<String, Long> before = lastRefreshes();
        titles += 1 + titles % 2;
        // So many that no delete from before the kill cancels them, which would leave a table nothing to do.
        int many = 1000 + titles;
        firn.run("INSERT INTO books VALUES (" + titles + ", " + many + ")");
        acknowledged.put(titles, many);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> Collections.disjoint(lastRefreshes().entrySet(), before.entrySet()));

        int copies = acknowledged.values().stream().mapToInt(Integer::intValue).sum();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> firn.run("SELECT copies FROM overall").equals(List.of(Integer.toString(copies))));
        for (String table : PIPELINE) {
            assertThat(firn.run("ALTER DYNAMIC TABLE " + table + " VERIFY").get(0))
                    .startsWith("0|0|");
        }
        String history = " FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 10000))"
                + " WHERE refresh_trigger <> 'CREATION' AND state NOT IN ('SKIPPED', 'EXECUTING')";
        assertThat(firn.run("SELECT DISTINCT state, refresh_trigger, refresh_action" + history))
                .isSubsetOf("SUCCEEDED|SCHEDULED|INCREMENTAL", "SUCCEEDED|SCHEDULED|NO_DATA");
        assertThat(firn.run(
                        "SELECT name" + history + " AND name = 'UNMATCHED' AND statistics:numInsertedRows::INT > 0"))
                .isEmpty();
    }

    /** Where in its journal each dynamic table last did work. */
    private Map<String, Long> lastRefreshes() throws SQLException {
        Map<String, Long> sequences = new HashMap<>();
        try (Connection journal =
                        DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("data/journal/journal.db"));
                Statement statement = journal.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT actor, max(sequence) FROM events WHERE format = 'refreshed/2' GROUP BY actor")) {
            while (rows.next()) {
                sequences.put(rows.getString(1), rows.getLong(2));
            }
        }
        assertThat(sequences).hasSameSizeAs(PIPELINE);
        return sequences;
    }
}

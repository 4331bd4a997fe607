package dev.firn.loadtests.exact;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import dev.firn.loadtests.peer.JdbcPeer;
import dev.firn.planner.plan.Lists;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tables of a {@link HistoryScenario} in SQLite, and a copy of every state that each has been in. */
final class HistoryModel extends JdbcPeer {
    /** The place of the column {@code x} in a row. */
    private static final int X = 3;

    /**
     * A table at an instant.
     *
     * @param rows by an id that a base table's row keeps through updates
     * @param inserted the rows that have come since the state before, with their first values
     */
    record State(Instant at, Map<Long, List<@Nullable String>> rows, Map<Long, List<@Nullable String>> inserted) {
        List<String> lines() {
            return Lists.map(rows.values(), SystemUnderTest::line);
        }
    }

    private final ListMultimap<String, State> states = ArrayListMultimap.create();
    private final Map<String, Map<Long, List<@Nullable String>>> inserted = new HashMap<>();

    HistoryModel() throws SQLException {
        super(DriverManager.getConnection("jdbc:sqlite::memory:"));
        for (String table : Scenario.TABLES) {
            execute("CREATE TABLE " + table
                    + " (id INTEGER PRIMARY KEY AUTOINCREMENT, k INTEGER, v INTEGER, s TEXT, x TEXT, t TEXT)");
        }
        for (String table : HistoryScenario.DYNAMIC_TABLES.keySet()) {
            execute("CREATE TABLE " + table + " (id INTEGER PRIMARY KEY, k INTEGER, v INTEGER, s TEXT)");
        }
    }

    void write(HistoryStep.Dml dml) throws SQLException {
        Set<Long> before = read(dml.table()).keySet();
        for (String sql : dml.forSqlite()) {
            execute(sql);
        }
        inserted.computeIfAbsent(dml.table(), table -> new HashMap<>())
                .putAll(Maps.filterKeys(read(dml.table()), id -> !before.contains(id)));
    }

    void rollBack() throws SQLException {
        execute("ROLLBACK");
        inserted.clear();
    }

    void refresh() throws SQLException {
        for (var table : HistoryScenario.DYNAMIC_TABLES.entrySet()) {
            execute("DELETE FROM " + table.getKey());
            execute("INSERT INTO " + table.getKey() + " (k, v, s) " + table.getValue());
        }
    }

    /** Past rows are shown with today's columns, so the new column is NULL in every state. */
    void renewColumn(String table) throws SQLException {
        execute("UPDATE " + table + " SET x = NULL");
        for (State state : states.get(table)) {
            Iterables.concat(state.rows().values(), state.inserted().values()).forEach(row -> row.set(X, null));
        }
    }

    /** Makes the table one with these rows and no past. */
    void replace(String table, State source) throws SQLException {
        execute("DELETE FROM " + table);
        for (List<@Nullable String> row : source.rows().values()) {
            List<String> values = new ArrayList<>();
            row.forEach(cell -> values.add(cell == null ? "NULL" : "'" + cell + "'"));
            execute("INSERT INTO " + table + " (k, v, s, x, t) VALUES (" + String.join(", ", values) + ")");
        }
        states.removeAll(table);
    }

    /** Remembers every table as it is, as its state at the instant. */
    void remember(Instant at) throws SQLException {
        for (String table : Lists.concat(Scenario.TABLES, HistoryScenario.DYNAMIC_TABLES.keySet())) {
            states.put(table, new State(at, read(table), inserted.getOrDefault(table, Map.of())));
        }
        inserted.clear();
    }

    /** Oldest first. */
    List<State> states(String table) {
        return states.get(table);
    }

    List<String> lines(String table) throws SQLException {
        return Lists.map(read(table).values(), SystemUnderTest::line);
    }

    /** What a stream shows: each row that differs, with its action and whether it is half of an update. */
    static List<String> changes(State from, State to) {
        MapDifference<Long, List<@Nullable String>> difference = Maps.difference(from.rows(), to.rows());
        List<String> lines = new ArrayList<>();
        difference.entriesOnlyOnLeft().values().forEach(row -> lines.add(SystemUnderTest.line(row) + "|DELETE|false"));
        difference.entriesOnlyOnRight().values().forEach(row -> lines.add(SystemUnderTest.line(row) + "|INSERT|false"));
        for (var update : difference.entriesDiffering().values()) {
            lines.add(SystemUnderTest.line(requireNonNull(update.leftValue())) + "|DELETE|true");
            lines.add(SystemUnderTest.line(requireNonNull(update.rightValue())) + "|INSERT|true");
        }
        return lines;
    }

    /** What an append-only stream shows. */
    List<String> appended(String table, State from, State to) {
        return states.get(table).stream()
                .filter(state -> state.at().isAfter(from.at()) && !state.at().isAfter(to.at()))
                .flatMap(state -> state.inserted().values().stream())
                .map(SystemUnderTest::line)
                .toList();
    }

    private Map<Long, List<@Nullable String>> read(String table) throws SQLException {
        Map<Long, List<@Nullable String>> rows = new TreeMap<>();
        for (List<@Nullable String> row : rows("SELECT * FROM " + table)) {
            rows.put(Long.valueOf(requireNonNull(row.get(0))), new ArrayList<>(row.subList(1, row.size())));
        }
        return rows;
    }
}

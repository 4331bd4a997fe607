package dev.firn.loadtests.exact;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * One thing that happens in a {@link HistoryScenario}. A step chooses a past state by a number that is taken modulo how
 * many there are, so any step can be left out of a scenario.
 */
sealed interface HistoryStep {
    /** A statement, with those that have the same effect in SQLite. */
    record Dml(String table, String sql, List<String> forSqlite) implements HistoryStep {}

    /** Statements in one transaction, which reads each table after changing it. */
    record Together(List<Dml> statements, boolean commits) implements HistoryStep {}

    /** Statements after which every table has the rows and the past that it had. */
    record Harmless(List<String> statements) implements HistoryStep {}

    /** Drops the table's column {@code x}, and adds a new one of that name. */
    record RenewColumn(String table) implements HistoryStep {}

    /** Replaces the table {@code c} with a clone, of the present if there is no choice. */
    record Clone(String source, OptionalInt choice) implements HistoryStep {}

    /**
     * Time passes, and brings checkpoints, merges and expiry.
     *
     * @param waits whether they end before the next step, or run beside it
     */
    record Pause(Duration time, boolean waits) implements HistoryStep {}

    /** Checks two past states of a table, and the changes between them. */
    record Recall(String table, int choice, int otherChoice) implements HistoryStep {}

    /** A step that needs no arguments. */
    enum Plain implements HistoryStep {
        RESTART,
        REFRESH,
        CONSUME_STREAM
    }
}

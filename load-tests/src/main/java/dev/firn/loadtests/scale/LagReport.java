package dev.firn.loadtests.scale;

import dev.firn.runtime.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** How dynamic tables have kept to their budgets since a moment, by Firn's own records. */
final class LagReport {

    private final Connection connection;

    private final Instant since = Instant.now();
    private final double aboveBefore;

    /** Starts measuring every table with a lag of its own, up to 10,000 of them. */
    LagReport(Connection connection) {
        this.connection = connection;
        aboveBefore = totals()[0];
    }

    /** The seconds that all tables have spent over their budgets, and how many tables there are. */
    private double[] totals() {
        return numbers("""
                SELECT SUM(time_above_target_lag_sec), COUNT(*)
                FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES()) WHERE target_lag_sec IS NOT NULL""");
    }

    /** The share of the time within budget, and percentiles of the peaks, which the lag reaches as a refresh ends. */
    String report() {
        Instant until = Instant.now();
        double[] totals = totals();
        double seconds = Duration.between(since, Instant.now()).toMillis() / 1e3;
        double[] peaks = numbers("""
                SELECT COUNT(*), MEDIAN(peak), PERCENTILE_CONT(0.99) WITHIN GROUP (ORDER BY peak), MAX(peak)
                FROM (SELECT lag_before_sec AS peak
                      FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(
                        DATA_TIMESTAMP_START => TO_TIMESTAMP_LTZ(%d, 3), DATA_TIMESTAMP_END => TO_TIMESTAMP_LTZ(%d, 3),
                        RESULT_LIMIT => 10000))
                      WHERE state = 'SUCCEEDED' AND target_lag_sec IS NOT NULL)""".formatted(since.toEpochMilli(), until.toEpochMilli()));
        return String.format(
                Locale.ROOT,
                "%,.0f tables within budget %.3f%% of %.0f s; peak lag of the last %,.0f refreshes: p50 %.2f s, p99 %.2f s, most %.2f s",
                totals[1],
                100 * (1 - Math.max(0, totals[0] - aboveBefore) / (Math.max(1, totals[1]) * seconds)),
                seconds,
                peaks[0],
                peaks[1],
                peaks[2],
                peaks[3]);
    }

    private double[] numbers(String sql) {
        return connection.execute(sql).text().get(0).stream()
                .mapToDouble(cell -> cell == null ? 0 : Double.parseDouble(cell))
                .toArray();
    }
}

package dev.firn.loadtests.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Result;
import java.util.concurrent.atomic.LongAdder;

/** Counts the rows that statements insert or update, and gives their size as CSV. Safe for use by many threads. */
final class WrittenRows {
    private static final int SAMPLE = 200;

    private final LongAdder rows = new LongAdder();

    void count(Result result) {
        for (Result.Column column : result.columns()) {
            if (column.name().matches("number of rows (inserted.*|updated)|rows_loaded")) {
                result.rows().forEach(row -> rows.add(Long.parseLong(requireNonNull(row.text(column.name())))));
            }
        }
    }

    /** Each row is taken to be as long as the mean of a sample of the base table whose rows are longest. */
    long bytes(Connection connection) {
        double longest = connection.execute("SHOW TABLES IN ACCOUNT").rows().stream()
                .filter(table -> "N".equals(table.text("is_dynamic")))
                .mapToDouble(table -> meanLength(connection, LoadRun.qualifiedName(table)))
                .reduce(0, Math::max);
        return Math.round(longest * rows.sum());
    }

    private static double meanLength(Connection connection, String table) {
        try (Result sample = connection.execute("SELECT * FROM " + table + " LIMIT " + SAMPLE)) {
            return sample.text().stream()
                    .mapToInt(row -> (Joiner.on(',').useForNull("").join(row) + "\n").getBytes(UTF_8).length)
                    .average()
                    .orElse(0);
        }
    }
}

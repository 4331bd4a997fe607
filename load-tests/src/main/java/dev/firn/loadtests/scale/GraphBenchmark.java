package dev.firn.loadtests.scale;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.frontend.cli.DataOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ./firn bench graph}. */
@Command(
        name = "graph",
        description = "Sends changes down a long chain of dynamic tables, and into one that has many inputs.")
public final class GraphBenchmark extends LoadRun {
    @Option(names = "--depth", description = "Tables in the chain.")
    private int depth = 1000;

    @Option(names = "--width", description = "Inputs of the wide table, up to 500.")
    private int width = 100;

    @Option(names = "--seconds", description = "How long the wide table takes writes at a lag of 5 seconds.")
    private int seconds = 30;

    @Override
    boolean run(Path data) {
        require(depth > 0 && width > 0 && seconds > 0, "--depth, --width and --seconds are at least 1.");
        try (Firn firn = Firn.wrap(() -> DataOptions.open(data));
                Connection connection = firn.connect()) {
            boolean wide = wide(firn, connection);
            return deep(connection) && wide;
        }
    }

    private boolean deep(Connection connection) {
        long start = System.nanoTime();
        connection.execute("CREATE TABLE link0 (id INT, hops INT) AS SELECT 1, 0");
        // A first load at each CREATE would ask the whole chain above it, which takes quadratic time.
        for (int i = 1; i <= depth; i++) {
            connection.execute(
                    "CREATE DYNAMIC TABLE link%d TARGET_LAG = DOWNSTREAM INITIALIZE = ON_SCHEDULE AS SELECT id, CAST(hops + 1 AS INT) AS hops FROM link%d"
                            .formatted(i, i - 1));
        }
        say("made a chain of %,d in %.1f s", depth, secondsSince(start));
        refreshEnd(connection, "the first load");
        refreshEnd(connection, "no change");
        connection.execute("INSERT INTO link0 VALUES (2, 0), (3, 0)");
        refreshEnd(connection, "an insert");
        connection.execute("DELETE FROM link0 WHERE id = 2");
        refreshEnd(connection, "a delete");
        String end = connection
                .execute("SELECT * FROM link" + depth + " ORDER BY id")
                .text()
                .toString();
        say("the end of the chain holds %s", end);
        return end.equals("[[1, %d], [3, %d]]".formatted(depth, depth));
    }

    private void refreshEnd(Connection connection, String change) {
        Duration took = connection
                .execute("ALTER DYNAMIC TABLE link" + depth + " REFRESH")
                .elapsed();
        say("%s passed down the chain in %.2f s", change, took.toMillis() / 1e3);
    }

    private boolean wide(Firn firn, Connection connection) {
        IntStream.range(0, width)
                .forEach(i -> connection.execute("CREATE TABLE branch" + i + " (item INT, sold INT) AS SELECT 0, 1"));
        String all = IntStream.range(0, width)
                .mapToObj(i -> "SELECT * FROM branch" + i)
                .collect(Collectors.joining(" UNION ALL "));
        Duration took = connection
                .execute("CREATE DYNAMIC TABLE sales TARGET_LAG = '5 seconds' REFRESH_MODE = INCREMENTAL AS"
                        + " SELECT item, SUM(sold) AS sold FROM (" + all + ") GROUP BY item")
                .elapsed();
        say("made a table with %d inputs in %.1f s", width, took.toMillis() / 1e3);
        LagReport lag = new LagReport(connection);
        try (Traffic writes = new Traffic(
                firn,
                2,
                10,
                random -> List.of(
                        "INSERT INTO branch%d VALUES (%d, 1)".formatted(random.nextInt(width), random.nextInt(20))))) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(seconds));
            say("writes: %s", writes.report());
            say("%s", lag.report());
        }
        connection.execute("ALTER DYNAMIC TABLE sales SUSPEND");
        return verify(connection, List.of("sales"));
    }
}

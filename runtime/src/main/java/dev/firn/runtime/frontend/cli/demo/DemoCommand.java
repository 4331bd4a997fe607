package dev.firn.runtime.frontend.cli.demo;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.embedded.StatementResult;
import dev.firn.runtime.frontend.cli.DataOptions;
import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import dev.firn.runtime.session.Identity;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows a newcomer the main job, through the same SQL that they would use. */
@Command(
        name = "demo",
        description = "Builds a three-tier pipeline, streams changes into it, shows lag and cost, and verifies it.")
public final class DemoCommand extends Subcommand {
    private static final int BATCH = 200;
    private static final String HISTORY =
            "TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 10000))";

    @Option(names = "--rides", description = "Rows to start with. Default: ${DEFAULT-VALUE}.")
    int rides = BikeShare.RIDES;

    @Option(names = "--seconds", description = "How long to stream changes. Default: ${DEFAULT-VALUE}.")
    int seconds = 10;

    @Option(
            names = "--console",
            paramLabel = "PORT",
            arity = "0..1",
            fallbackValue = "8080",
            description =
                    "Then serves the console until interrupted, on port ${FALLBACK-VALUE} or this one; 0 for any.")
    @Nullable
    Integer consolePort;

    private long nextRide;

    @Override
    public Integer call() {
        try (TemporaryFolder folder = new TemporaryFolder("demo");
                Instance firn = DataOptions.open(folder.path());
                LocalConnection sql = firn.connect(Identity.LOCAL);
                LiveConsole console = consolePort == null ? null : new LiveConsole(firn, consolePort)) {
            nextRide = rides;
            say("1. A bike-sharing scheme has %,d rides so far.%n", rides);
            sql.execute(BikeShare.STATIONS);
            sql.execute(BikeShare.RIDES_TABLE);
            sql.execute(BikeShare.newRides(0, rides));

            say("2. Three dynamic tables build on them. Only the last has a lag; it pulls the others along.%n");
            for (String definition : BikeShare.PIPELINE) {
                say("%s;", definition.indent(3).stripTrailing());
                sql.execute(definition);
            }
            stream(sql);
            compare(sql);
            boolean exact = verify(sql);
            if (console != null) {
                console.run(sql, () -> change(sql));
            }
            return exact ? 0 : 1;
        }
    }

    private void stream(LocalConnection sql) {
        say("%n3. Each second brings %d new rides, 10 refunds and 5 deletions. Nobody asks for a refresh.%n", BATCH);
        say("   %14s %14s   lag of %s", "rides", "trips counted", String.join(", ", BikeShare.TABLES));
        for (int second = 0; second < seconds; second++) {
            long due = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
            change(sql);
            Uninterruptibles.sleepUninterruptibly(due - System.nanoTime(), TimeUnit.NANOSECONDS);
            List<@Nullable Object> counts = sql.execute(
                            "SELECT (SELECT COUNT(*) FROM rides), (SELECT SUM(trips) FROM districts)")
                    .values()
                    .get(0);
            say("   %,14.0f %,14.0f   %s", counts.get(0), counts.get(1), lags(sql));
        }
    }

    private void change(LocalConnection sql) {
        sql.execute(BikeShare.newRides(nextRide, BATCH));
        sql.execute(BikeShare.refund(nextRide - 50));
        sql.execute(BikeShare.retract(nextRide - 90));
        nextRide += BATCH;
    }

    private static String lags(LocalConnection sql) {
        Map<String, Instant> stamps = new HashMap<>();
        StatementResult tables = sql.execute("SHOW DYNAMIC TABLES");
        tables.values()
                .forEach(row -> stamps.put(
                        (String) row.get(tables.indexOf("name")), (Instant) row.get(tables.indexOf("data_timestamp"))));
        Instant now = Instant.now();
        return BikeShare.TABLES.stream()
                .map(name -> String.format(
                        Locale.ROOT,
                        "%8.2f s",
                        Duration.between(stamps.get(name), now).toMillis() / 1000.0))
                .collect(Collectors.joining());
    }

    private static void compare(LocalConnection sql) {
        say("%n4. What a refresh costs, beside computing the table from scratch (from the refresh history):%n");
        say("   %-14s %22s %28s", "", "recompute", "incremental refresh (median)");
        for (String table : BikeShare.TABLES) {
            List<@Nullable Object> cost = sql.execute(
                            """
                    SELECT MAX(IFF(refresh_action = 'REINITIALIZE', ms, NULL)), MAX(IFF(refresh_action = 'REINITIALIZE', written, NULL)),
                           MEDIAN(IFF(refresh_action = 'INCREMENTAL', ms, NULL)), MEDIAN(IFF(refresh_action = 'INCREMENTAL', written, NULL))
                    FROM (SELECT refresh_action, statistics:executionTimeMs::INT AS ms, rows_inserted + rows_deleted AS written
                          FROM\s""" + HISTORY + " WHERE state = 'SUCCEEDED' AND name = '" + table + "')")
                    .values()
                    .get(0);
            say(
                    "   %-14s %,6.0f ms %,9.0f rows %,8.0f ms %,9.0f rows",
                    table, cost.get(0), cost.get(1), cost.get(2), cost.get(3));
        }
    }

    private static boolean verify(LocalConnection sql) {
        say("%n5. VERIFY recomputes each table at its data timestamp, and compares:%n");
        boolean exact = true;
        for (String table : BikeShare.TABLES) {
            StatementResult verdict = sql.execute("ALTER DYNAMIC TABLE " + table + " VERIFY");
            Object missing = verdict.values().get(0).get(verdict.indexOf("missing_rows"));
            Object extra = verdict.values().get(0).get(verdict.indexOf("extra_rows"));
            say("   %-14s %s rows missing, %s extra", table, missing, extra);
            exact &= "0".equals(String.valueOf(missing)) && "0".equals(String.valueOf(extra));
        }
        say(
                exact
                        ? "%nEvery table equals its query. To try your own SQL: ./firn sql. To watch it: ./firn demo --console"
                        : "%nA table differs from its query. That is a fault in Firn.");
        return exact;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static void say(String format, @Nullable Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}

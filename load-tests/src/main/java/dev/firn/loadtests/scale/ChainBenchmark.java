package dev.firn.loadtests.scale;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.actors.api.Subscription;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.frontend.cli.DataOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToLongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ./firn bench chain}. */
@Command(
        name = "chain",
        description = "Measures how soon each write reaches a subscriber of the last of five dynamic tables.")
public final class ChainBenchmark extends LoadRun {
    private static final Map<String, String> CHAIN = ImmutableMap.of(
            "paid", "SELECT id, dock, minutes, 1 + minutes * 0.25 AS fare FROM rides WHERE minutes > 0",
            "placed", "SELECT p.id, p.dock, d.district, p.fare FROM paid p JOIN docks d ON p.dock = d.id",
            "by_dock", "SELECT district, dock, COUNT(*) AS rides, SUM(fare) AS fares FROM placed GROUP BY 1, 2",
            "by_district", "SELECT district, SUM(rides) AS rides, SUM(fares) AS fares FROM by_dock GROUP BY 1",
            "city", "SELECT SUM(rides) AS rides, SUM(fares) AS fares FROM by_district");

    @Option(names = "--lag", description = "Each table's target lag, in milliseconds.")
    private int lag = 100;

    @Option(names = "--rows", description = "Rows in the base table at the start.")
    private int rows = 100_000;

    @Option(names = "--rate", description = "Writes a second. They come at random moments.")
    private double rate = 20;

    @Option(names = "--warm-up", description = "Seconds of writes before measuring.")
    private int warmUp = 30;

    @Option(names = "--seconds", description = "How long to measure for.")
    private int seconds = 60;

    /** When the last table was first seen with each count of rides. */
    private final NavigableMap<Long, Long> seen = new ConcurrentSkipListMap<>();

    /** An insert, by the count of rides that it leads to. */
    private record TimedInsert(long count, long sent, long acknowledged) {}

    @Override
    boolean run(Path data) {
        require(
                rows > 0 && rate > 0 && warmUp >= 0 && seconds > 0,
                "--rows, --rate and --seconds are above 0, and --warm-up is at least 0.");
        try (Firn firn = Firn.wrap(() -> DataOptions.open(data));
                Connection connection = firn.connect()) {
            create(connection);
            CompletableFuture<?> watching = connection
                    .changes("city", Subscription.Start.snapshot())
                    .runForeach(this::note, firn.system())
                    .toCompletableFuture();
            Random random = new Random(0);
            List<TimedInsert> cold = insert(connection, random, rows, warmUp);
            LagReport measured = new LagReport(connection);
            List<TimedInsert> warm = insert(connection, random, rows + cold.size(), seconds);
            long last = (long) rows + cold.size() + warm.size();
            long start = System.nanoTime();
            while (!seen.containsKey(last)) {
                if (watching.isDone() || secondsSince(start) > 60 + lag / 1e3) {
                    say("the last write never showed");
                    return false;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
            }
            report("warm-up, from the acknowledgement", cold, TimedInsert::acknowledged);
            report("from the acknowledgement", warm, TimedInsert::acknowledged);
            report("from the start of the INSERT", warm, TimedInsert::sent);
            say("%s", measured.report());
            return verify(connection, List.copyOf(CHAIN.keySet()));
        }
    }

    private void create(Connection connection) {
        connection.executeScript("""
                CREATE TABLE docks (id INT, district INT) AS SELECT SEQ8(), SEQ8() %% 10 FROM TABLE(GENERATOR(ROWCOUNT => 100));
                CREATE TABLE rides (id INT, dock INT, minutes INT)
                  AS SELECT SEQ8(), SEQ8() %% 100, 1 + SEQ8() %% 60 FROM TABLE(GENERATOR(ROWCOUNT => %d))""".formatted(rows));
        CHAIN.forEach((table, query) -> connection.execute(
                "CREATE DYNAMIC TABLE %s TARGET_LAG = '%d milliseconds' AS %s".formatted(table, lag, query)));
    }

    private void note(Subscription.Batch batch) {
        long now = System.nanoTime();
        for (Subscription.Change change : batch.changes()) {
            seen.putIfAbsent(((Number) requireNonNull(change.values().get(0))).longValue(), now);
        }
    }

    private List<TimedInsert> insert(Connection connection, Random random, long before, int duration) {
        List<TimedInsert> inserts = new ArrayList<>();
        long start = System.nanoTime();
        for (double due = 0; due < duration; due += random.nextExponential() / rate) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofNanos((long) (1e9 * (due - secondsSince(start)))));
            long id = before + inserts.size();
            long sent = System.nanoTime();
            connection
                    .execute("INSERT INTO rides VALUES (?, ?, ?)", id, random.nextInt(100), 1 + random.nextInt(60))
                    .close();
            inserts.add(new TimedInsert(id + 1, sent, System.nanoTime()));
        }
        return inserts;
    }

    private void report(String title, List<TimedInsert> inserts, ToLongFunction<TimedInsert> from) {
        if (inserts.isEmpty()) {
            return;
        }
        List<Double> delays = Lists.map(
                inserts,
                insert -> (requireNonNull(seen.ceilingEntry(insert.count())).getValue() - from.applyAsLong(insert))
                        / 1e6);
        Map<Integer, Double> percentiles =
                Quantiles.percentiles().indexes(50, 97, 100).compute(delays);
        say(
                "%s: %.1f%% of %,d writes showed within %d ms; p50 %.0f ms, p97 %.0f ms, most %.0f ms",
                title,
                100.0 * delays.stream().filter(delay -> delay <= lag).count() / delays.size(),
                delays.size(),
                lag,
                requireNonNull(percentiles.get(50)),
                requireNonNull(percentiles.get(97)),
                requireNonNull(percentiles.get(100)));
    }
}

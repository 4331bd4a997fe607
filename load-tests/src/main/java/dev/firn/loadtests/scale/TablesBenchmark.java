package dev.firn.loadtests.scale;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.frontend.cli.DataOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ./firn bench tables}. */
@Command(
        name = "tables",
        description =
                "Makes many dynamic tables on one node, restarts it, and measures their lag while a few of them change.")
public final class TablesBenchmark extends LoadRun {
    private static final int WRITERS = 8;
    private static final int MAKERS = 4;

    @Option(names = "--tables", description = "From 10 to 10000.")
    private int tables = 10_000;

    @Option(names = "--per-source", description = "How many of them read each base table.")
    private int perSource = 10;

    @Option(names = "--lag", description = "Their target lag, in seconds.")
    private int lag = 60;

    @Option(names = "--changing", description = "The percentage of them whose source takes writes.")
    private double changing = 1;

    @Option(names = "--writes", description = "The writes that each such source takes in the time of one lag.")
    private double writesPerLag = 4;

    @Option(names = "--warm-up", description = "Seconds of writes before measuring.")
    private int warmUp = 0;

    @Option(names = "--seconds", description = "How long to measure for.")
    private int seconds = 300;

    @Override
    boolean run(Path data) {
        require(
                tables >= 10 && tables <= 10_000 && lag > 0 && changing > 0 && changing <= 100 && seconds > 0,
                "--tables is from 10 to 10000, --changing is a percentage above 0, and times are at least 1.");
        require(
                perSource > 0 && perSource <= tables && writesPerLag > 0 && warmUp >= 0,
                "--per-source is from 1 to --tables, --writes is above 0, and --warm-up is at least 0.");
        int sources = tables / perSource;
        int busy = (int) Math.ceil(sources * changing / 100);
        long start = System.nanoTime();
        try (Firn firn = Firn.wrap(() -> DataOptions.open(data))) {
            create(firn, sources);
            say("made %,d dynamic tables in %.0f s", sources * perSource, secondsSince(start));
        }
        start = System.nanoTime();
        try (Firn firn = Firn.wrap(() -> DataOptions.open(data));
                Connection connection = firn.connect()) {
            connection.execute("INSERT INTO meter0 VALUES (0, 1)");
            connection.execute("SELECT * FROM usage0_0");
            say("restarted: a write and a read after %.1f s", secondsSince(start));
            dynamicTables(connection);
            say("restarted: every table has answered after %.1f s", secondsSince(start));
            AtomicLong turn = new AtomicLong();
            try (Traffic writes = new Traffic(
                    firn,
                    Math.min(busy, WRITERS),
                    writesPerLag * busy / lag,
                    random -> List.of("INSERT INTO meter%d VALUES (%d, %d)"
                            .formatted(turn.getAndIncrement() % busy, random.nextInt(5), random.nextInt(1000))))) {
                warmUp(connection);
                awaitFresh(connection);
                say("restarted: every table is within budget after %.1f s", secondsSince(start));
                LagReport measured = new LagReport(connection);
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(seconds));
                say("%s", measured.report());
                say("writes to %d of %,d sources: %s", busy, sources, writes.report());
            }
            say(
                    "heap: %,d MiB in use, of %,d",
                    heapMegabytes(), Runtime.getRuntime().maxMemory() >> 20);
            return verify(connection, Lists.generate(busy, i -> "usage" + i + "_" + i % perSource));
        }
    }

    private void create(Firn firn, int sources) {
        AtomicInteger next = new AtomicInteger();
        ExecutorService makers = Executors.newFixedThreadPool(MAKERS, Threads.named("firn-maker"));
        Runnable making = () -> {
            try (Connection connection = firn.connect()) {
                for (int i = next.getAndIncrement(); i < sources; i = next.getAndIncrement()) {
                    connection.execute("CREATE TABLE meter" + i
                            + " (phase INT, watts INT) AS SELECT 1, 100 UNION ALL SELECT 2, 200");
                    for (int j = 0; j < perSource; j++) {
                        connection.execute("""
                                CREATE DYNAMIC TABLE usage%d_%d TARGET_LAG = '%d seconds' AS
                                SELECT phase, SUM(watts) AS watts FROM meter%d WHERE watts > %d GROUP BY phase""".formatted(i, j, lag, i, j));
                    }
                    if ((i + 1) % 100 == 0) {
                        say("%,d tables so far", (i + 1) * perSource);
                    }
                }
            }
        };
        Stream.generate(() -> CompletableFuture.runAsync(making, makers))
                .limit(MAKERS)
                .toList()
                .forEach(CompletableFuture::join);
        makers.shutdown();
    }

    /** It includes the report's queries, whose first use sends the JVM back to compiling. */
    private void warmUp(Connection connection) {
        if (warmUp > 0) {
            Duration half = Duration.ofSeconds(warmUp).dividedBy(2);
            LagReport cold = new LagReport(connection);
            Uninterruptibles.sleepUninterruptibly(half);
            say("first half of the warm-up: %s", cold.report());
            Uninterruptibles.sleepUninterruptibly(half);
        }
    }

    /** The time that the node was down is no part of the steady state. It gives up after five budgets. */
    private void awaitFresh(Connection connection) {
        String late = "SELECT 1 FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES()) WHERE lag_sec > target_lag_sec LIMIT 1";
        long start = System.nanoTime();
        while (!connection.execute(late).rows().isEmpty()) {
            if (secondsSince(start) > 5.0 * lag + 60) {
                throw new SqlException(
                        ErrorCode.TIMEOUT, "Some tables never came within their budget after the restart.");
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(5));
        }
    }
}

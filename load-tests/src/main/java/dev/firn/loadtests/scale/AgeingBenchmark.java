package dev.firn.loadtests.scale;

import static java.util.Objects.requireNonNull;

import dev.firn.loadtests.bench.ManualNode;
import dev.firn.loadtests.workload.OrderPipeline;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Result;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ./firn bench ageing}. */
@Command(
        name = "ageing",
        description =
                "Runs days of a pipeline on a manual clock, and checks that nothing grows with its age and that time travel stays right and quick.")
public final class AgeingBenchmark extends LoadRun {
    private static final Duration RETENTION = Duration.ofDays(1);
    private static final Duration MOMENT = Duration.ofMillis(1);
    private static final Duration PERIOD = Duration.ofMillis(375);

    /** Each time is the best of so many runs. */
    private static final int TIMED_RUNS = 5;

    private static final int SLOWEST_TIME_TRAVEL = 3;

    /** So many past states are remembered for each reading. */
    private static final int MARKS_PER_READING = 50;

    @Option(names = "--days", description = "How long the pipeline runs for. Retention is one day.")
    private int days = 3;

    @Option(names = "--commits", description = "Statements that write to the base table.")
    private int commits = 300_000;

    @Option(names = "--ticks", description = "Steps of the clock. At each, the three dynamic tables refresh once.")
    private int ticks = 3000;

    @Option(names = "--updates", description = "The percentage of the statements that are updates, up to 50.")
    private int updates = 5;

    @Option(names = "--readings", description = "How often to measure.")
    private int readingCount = 18;

    @Option(names = "--instants", description = "Past instants at which each reading queries every table.")
    private int instants = 4;

    @Override
    boolean run(Path data) {
        require(
                days > 0 && readingCount >= 3 && ticks >= readingCount && commits >= ticks && instants > 0,
                "--days and --instants are at least 1, --readings at least 3, --ticks at least --readings, and --commits at least --ticks.");
        require(updates >= 0 && updates <= 50, "--updates is from 0 to 50.");
        require(ticks <= Duration.ofDays(days).toMillis() / 500, "--ticks allows at most two a second.");
        try (ManualNode node = new ManualNode(data, Tuning.DEFAULT)) {
            new OrderPipeline().setUp().forEach(node::run);
            return new AgeingRun(node, data).play();
        }
    }

    private final class AgeingRun {
        private final ManualNode node;
        private final Path data;
        private final Readings readings;
        private final OrderModel model = new OrderModel(commits + readingCount * TIMED_RUNS);
        private final WrittenRows written = new WrittenRows();
        private final NavigableMap<Instant, Map<String, OrderModel.Summary>> past = new TreeMap<>();
        private final Random random = new Random(0);
        private Storage.Reads reads = new Storage.Reads(0, 0);
        private long statements;
        private double slowestTimeTravel;
        private int pastQueries;

        AgeingRun(ManualNode node, Path data) {
            this.node = node;
            this.data = data;
            readings = new Readings(AgeingBenchmark.this, data);
        }

        boolean play() {
            long start = System.nanoTime();
            Duration step = Duration.ofDays(days).dividedBy(ticks).truncatedTo(ChronoUnit.MILLIS);
            for (long tick = 1; tick <= ticks; tick++) {
                while (statements < commits * tick / ticks) {
                    write(isDue(++statements, 100, updates) ? model.nextUpdate() : model.nextInsert());
                }
                node.skip(step.minus(MOMENT));
                if (isDue(tick, ticks, (long) readingCount * MARKS_PER_READING)) {
                    past.put(node.now(), model.summaries());
                }
                // The next commit must be stamped after the instant that was just remembered.
                node.skip(MOMENT);
                if (isDue(tick, ticks, readingCount)) {
                    measure(24.0 * days * tick / ticks);
                }
            }
            say(
                    "%,d commits of the base table and %,d ticks in %.0f s, in a heap of %,d MiB",
                    statements, ticks, secondsSince(start), Runtime.getRuntime().maxMemory() >> 20);
            say(
                    "%,d queries of the past took at most %.1fx the time of the same query now",
                    pastQueries, slowestTimeTravel);
            readings.check(slowestTimeTravel <= SLOWEST_TIME_TRAVEL, "time travel is slow");
            boolean verified = verify(node.connection(), dynamicTables(node.connection()));
            return readings.passed() && verified;
        }

        private void write(String sql) {
            try (Result result = node.connection().execute(sql)) {
                written.count(result);
            }
        }

        private void measure(double hour) {
            past.headMap(node.now().minus(RETENTION), true).clear();
            List<Instant> retained = List.copyOf(past.keySet());
            for (int i = 0; i < instants && !retained.isEmpty(); i++) {
                travelTo(retained.get(i == 0 ? 0 : random.nextInt(retained.size())));
            }
            Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
            gauges.put(Gauge.REFRESH_MS, best(this::timeRefresh));
            gauges.put(Gauge.HEAP_MB, heapMegabytes());
            Storage.Reads before = reads;
            reads = node.engine().node().housekeepingReads();
            gauges.put(Gauge.MERGED_MB, (reads.merged() - before.merged()) >> 20);
            // A copy is restarted, so that the node itself has days in which to show a leak.
            try (TemporaryFolder other = new TemporaryFolder("bench")) {
                new MeasuredFolder(data).copyTo(other.path());
                try (ManualNode copy = new ManualNode(other.path(), Tuning.DEFAULT, node.now())) {
                    gauges.put(Gauge.RESTART_MS, best(() -> millis(() -> restart(copy))));
                    long described = copy.engine().node().housekeepingReads().described();
                    gauges.put(Gauge.DESCRIBED_KB, (described + reads.described() - before.described()) >> 10);
                }
            }
            readings.take("hour", hour, written.bytes(node.connection()), gauges);
        }

        /** One round of the three dynamic tables, after an insert and an update. */
        private double timeRefresh() {
            write(model.nextInsert());
            write(model.nextUpdate());
            return millis(() -> node.skip(PERIOD));
        }

        /** Lasts until every table has answered. */
        private static void restart(ManualNode node) {
            node.restart();
            OrderModel.SUMMARIES.keySet().forEach(table -> node.run("SELECT * FROM " + table + " LIMIT 1"));
        }

        private void travelTo(Instant instant) {
            OrderModel.SUMMARIES.forEach((table, query) -> {
                String earlier = query + " AT(" + ManualNode.timestamp(instant) + ")";
                expect(earlier, requireNonNull(past.get(instant)).get(table));
                expect(query, model.summaries().get(table));
                double then = Double.MAX_VALUE;
                double now = Double.MAX_VALUE;
                for (int run = 0; run < TIMED_RUNS; run++) {
                    then = Math.min(then, millis(() -> node.run(earlier)));
                    now = Math.min(now, millis(() -> node.run(query)));
                }
                slowestTimeTravel = Math.max(slowestTimeTravel, then / now);
                pastQueries++;
            });
        }

        private void expect(String query, OrderModel.@Nullable Summary expected) {
            List<Long> cells = Lists.map(node.run(query).get(0), cell -> cell == null ? 0 : Long.parseLong(cell));
            OrderModel.Summary found = new OrderModel.Summary(cells.get(0), cells.get(1));
            readings.check(found.equals(expected), query + " gave " + found + " in place of " + expected);
        }
    }

    /** Whether a step, counted from 1, is one of so many that are spread evenly over each run of steps. */
    private static boolean isDue(long step, long steps, long many) {
        return step * many / steps > (step - 1) * many / steps;
    }

    private static long best(DoubleSupplier time) {
        return Math.round(DoubleStream.generate(time).limit(TIMED_RUNS).min().orElseThrow());
    }

    private static double millis(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return 1000 * secondsSince(start);
    }
}

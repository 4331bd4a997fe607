package dev.firn.loadtests.bench;

import com.google.common.base.Stopwatch;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Repeats a benchmark's work until Firn has built the key indexes that it wants for it. A picocli {@code @Mixin}. */
public final class Adaptation {
    /** After so many rounds without a step towards an index, none is coming. A few may by chance find cached rows. */
    private static final int QUIET_ROUNDS = 10;

    private static final long POLL_MILLIS = 100;
    private static final long PROGRESS_SECONDS = 30;
    private static final double MEBIBYTE = 1 << 20;

    @Option(names = "--adapt-rounds", description = "The most rounds that Firn gets to adapt to a piece of work.")
    private int mostRounds = 5000;

    @Option(names = "--adapt-seconds", description = "The most time that it gets.")
    private long mostSeconds = 600;

    /** @param scans the lookups that have counted towards building it, while it is wanted */
    private record IndexProgress(String name, String columns, String state, long scans) {
        boolean isBuilding() {
            return state.equals("BUILDING");
        }

        @Override
        public String toString() {
            return name + " " + state;
        }
    }

    /**
     * Runs rounds, and notes what adapting took. It pauses while an index is being built, since a round would only slow
     * that down.
     */
    public void await(String work, TemporaryFirn firn, BenchmarkReport report, Timing.Work round)
            throws SQLException, IOException, InterruptedException {
        Stopwatch watch = Stopwatch.createStarted();
        Map<IndexProgress, Long> first = indexes(firn);
        Map<IndexProgress, Long> last = first;
        List<IndexProgress> moved = List.of();
        Duration time = Duration.ZERO;
        int needed = 0;
        int rounds = 0;
        while (rounds < needed + QUIET_ROUNDS && rounds < mostRounds && hasTime(watch)) {
            round.run();
            rounds++;
            Map<IndexProgress, Long> now = afterBuilds(firn, watch);
            if (!last.keySet().containsAll(now.keySet()) || isBuilding(now)) {
                moved = Lists.minus(now.keySet(), last.keySet());
                needed = rounds;
                if (watch.elapsed().toSeconds() / PROGRESS_SECONDS > time.toSeconds() / PROGRESS_SECONDS) {
                    System.err.printf(Locale.ROOT, "Adapting, in round %d: %s...%n", rounds, moved);
                }
                time = watch.elapsed();
            }
            last = now;
        }
        if (rounds >= needed + QUIET_ROUNDS) {
            report.note("%s: adapted in %,.1f s and %d rounds.", work, time.toMillis() / 1e3, needed);
        } else {
            report.note(
                    "%s: NOT ADAPTED at the bound, after %,d s and %d rounds. The last to move: %s.",
                    work, watch.elapsed().toSeconds(), rounds, moved);
        }
        noteDisk(report, first, last);
        report.notePeakMemory();
    }

    private boolean hasTime(Stopwatch watch) {
        return watch.elapsed().toSeconds() < mostSeconds;
    }

    private Map<IndexProgress, Long> afterBuilds(TemporaryFirn firn, Stopwatch watch) throws InterruptedException {
        Map<IndexProgress, Long> now = indexes(firn);
        while (isBuilding(now) && hasTime(watch)) {
            Thread.sleep(POLL_MILLIS);
            now = indexes(firn);
        }
        return now;
    }

    private static boolean isBuilding(Map<IndexProgress, Long> indexes) {
        return indexes.keySet().stream().anyMatch(IndexProgress::isBuilding);
    }

    private static void noteDisk(
            BenchmarkReport report, Map<IndexProgress, Long> first, Map<IndexProgress, Long> last) {
        List<IndexProgress> built = Lists.filter(
                Lists.minus(last.keySet(), first.keySet()),
                index -> index.state().equals("READY"));
        report.note(
                "Indexes take %,.0f MiB of disk. New ones: %s.",
                Lists.sum(last.values(), Long::longValue) / MEBIBYTE,
                Lists.map(
                        built,
                        index -> String.format(
                                Locale.ROOT, "%s %,.0f MiB", index.name(), last.getOrDefault(index, 0L) / MEBIBYTE)));
    }

    /** Each index of the node, with its bytes. */
    private static Map<IndexProgress, Long> indexes(TemporaryFirn firn) {
        Map<IndexProgress, Long> indexes = new LinkedHashMap<>();
        for (List<@Nullable String> row : firn.run("""
                SELECT table_name, part, "KEY", columns, state, IFF(state = 'WANTED', scans, 0), bytes
                FROM TABLE(INFORMATION_SCHEMA.KEY_INDEXES())""")) {
            indexes.merge(
                    new IndexProgress(
                            row.get(0) + " part " + row.get(1) + " (" + row.get(2) + ")",
                            String.valueOf(row.get(3)),
                            String.valueOf(row.get(4)),
                            Long.parseLong(row.get(5))),
                    Long.parseLong(row.get(6)),
                    Long::sum);
        }
        return indexes;
    }
}

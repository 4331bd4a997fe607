package dev.firn.loadtests.scale;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ./firn bench soak}. */
@Command(
        name = "soak",
        description =
                "Runs a pipeline for long, and checks that memory, descriptors, files, inboxes and the journal level off.")
public final class SoakBenchmark extends LoadRun {
    private static final int READINGS = 30;

    @Option(names = "--minutes", description = "How long to run for.")
    private int minutes = 30;

    @Mixin
    private PipelineOptions pipeline = new PipelineOptions();

    private final Map<Gauge, List<Long>> readings = new EnumMap<>(Gauge.class);

    @Override
    boolean run(Path data) {
        require(minutes > 0, "--minutes is at least 1.");
        require(
                Files.exists(Path.of("/proc/self/status")),
                "The soak reads its memory from /proc, and so needs Linux.");
        // By default the histories take hours to reach their limits.
        System.getProperties().putIfAbsent("firn.history.log-mb", "1");
        System.getProperties().putIfAbsent("firn.history.table-events", "200");
        boolean verified = pipeline.drive(this, data, firn -> watch(data));
        List<Gauge> growing =
                Lists.filter(readings.keySet(), gauge -> !gauge.levelsOff(requireNonNull(readings.get(gauge))));
        say("%s", growing.isEmpty() ? "everything has levelled off" : "STILL GROWING: " + growing);
        return verified && growing.isEmpty();
    }

    private void watch(Path data) {
        say("%s", row("minute", List.of(Gauge.values())));
        for (int i = 1; i <= READINGS; i++) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMinutes(minutes).dividedBy(READINGS));
            List<Long> now = new ArrayList<>();
            for (Gauge gauge : Gauge.values()) {
                try {
                    now.add(gauge.read(data));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                readings.computeIfAbsent(gauge, key -> new ArrayList<>()).add(now.get(now.size() - 1));
            }
            say("%s", row(String.format(Locale.ROOT, "%.1f", 1.0 * minutes * i / READINGS), now));
        }
    }

    private static String row(String first, List<?> cells) {
        return Stream.concat(Stream.of(first), cells.stream())
                .map(cell -> "%12s".formatted(cell).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }
}

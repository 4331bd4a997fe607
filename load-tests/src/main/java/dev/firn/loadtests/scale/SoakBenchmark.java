package dev.firn.loadtests.scale;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.firn.loadtests.bench.ResidentMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ./firn bench soak}. */
@Command(
        name = "soak",
        description =
                "Runs a pipeline for long on the default settings, and checks that disk keeps in step with the data and that all else levels off.")
public final class SoakBenchmark extends LoadRun {
    private static final int READINGS = 30;

    @Option(names = "--minutes", description = "How long to run for.")
    private int minutes = 30;

    @Mixin
    private PipelineOptions pipeline = new PipelineOptions();

    @Override
    boolean run(Path data) {
        require(minutes > 0, "--minutes is at least 1.");
        require(
                Files.exists(Path.of("/proc/self/status")),
                "The soak reads its memory from /proc, and so needs Linux.");
        return pipeline.drive(this, data, (connection, written) -> {
            Readings readings = new Readings(this, data);
            for (int i = 1; i <= READINGS; i++) {
                Uninterruptibles.sleepUninterruptibly(
                        Duration.ofMinutes(minutes).dividedBy(READINGS));
                readings.take("minute", 1.0 * minutes * i / READINGS, written.bytes(connection), gauges(data));
            }
            return readings.passed();
        });
    }

    private static Map<Gauge, Long> gauges(Path data) {
        return Map.of(
                Gauge.HEAP_MB,
                heapMegabytes(),
                Gauge.NATIVE_MB,
                nativeMegabytes(),
                Gauge.THREADS,
                (long) ManagementFactory.getThreadMXBean().getThreadCount(),
                Gauge.DESCRIPTORS,
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount(),
                Gauge.INBOXES_KB,
                new MeasuredFolder(data).inboxes() >> 10);
    }

    private static long nativeMegabytes() {
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted() >> 20;
        try {
            return ResidentMemory.now().orElse(0) - heap;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.firn.loadtests.scale;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ./firn bench traffic}. */
@Command(
        name = "traffic",
        description =
                "Runs concurrent writers and readers on a pipeline, and gives percentiles of their times and of its lag.")
public final class TrafficBenchmark extends LoadRun {
    @Option(names = "--seconds", description = "How long to run for.")
    private int seconds = 60;

    @Mixin
    private PipelineOptions pipeline = new PipelineOptions();

    @Override
    boolean run(Path data) {
        require(seconds > 0, "--seconds is at least 1.");
        return pipeline.drive(this, data, (connection, written) -> {
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(seconds));
            return true;
        });
    }
}

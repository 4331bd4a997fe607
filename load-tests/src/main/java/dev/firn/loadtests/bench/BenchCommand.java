package dev.firn.loadtests.bench;

import dev.firn.runtime.frontend.cli.Subcommand;
import java.util.Objects;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code ./firn bench NAME}. */
@Command(name = "bench", description = "Runs a benchmark.")
public final class BenchCommand implements Subcommand {
    private @Nullable CommandSpec spec;

    @Spec
    void addBenchmarks(CommandSpec bench) {
        spec = bench;
        ServiceLoader.load(Benchmark.class).forEach(benchmark -> bench.addSubcommand(null, new CommandLine(benchmark)));
    }

    @Override
    public Integer call() {
        throw new CommandLine.ParameterException(Objects.requireNonNull(spec).commandLine(), "Name a benchmark.");
    }
}

package dev.firn.loadtests.bench;

import dev.firn.runtime.cli.Subcommand;
import java.util.Objects;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code ./firn bench NAME}. */
@Command(name = "bench", description = "Runs a benchmark.", modelTransformer = BenchCommand.Benchmarks.class)
public final class BenchCommand implements Subcommand {
    @Spec
    private @Nullable CommandSpec spec;

    /** Adds each listed benchmark as a subcommand. */
    public static final class Benchmarks implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec bench) {
            ServiceLoader.load(Benchmark.class)
                    .forEach(benchmark -> bench.addSubcommand(null, new CommandLine(benchmark)));
            return bench;
        }
    }

    @Override
    public Integer call() {
        throw new CommandLine.ParameterException(Objects.requireNonNull(spec).commandLine(), "Name a benchmark.");
    }
}

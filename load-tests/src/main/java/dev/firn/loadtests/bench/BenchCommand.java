package dev.firn.loadtests.bench;

import dev.firn.runtime.frontend.cli.Subcommand;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code ./firn bench NAME}. */
@Command(name = "bench", description = "Runs a benchmark.")
public final class BenchCommand extends Subcommand {

    @Spec
    void addBenchmarks(CommandSpec bench) {

        for (Benchmark benchmark : ServiceLoader.load(Benchmark.class)) {
            CommandLine command = new CommandLine(benchmark);
            command.getCommandSpec().usageMessage().showDefaultValues(true);
            bench.addSubcommand(null, command);
        }
    }

    @Override
    public Integer call() {
        throw wrongUsage("Name a benchmark.");
    }
}

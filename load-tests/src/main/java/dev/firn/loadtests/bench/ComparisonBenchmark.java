package dev.firn.loadtests.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A benchmark that measures Firn beside a peer. Its report has the command's name, and decides the exit status. */
public abstract class ComparisonBenchmark implements Benchmark {

    @Mixin
    protected BenchmarkReport report = new BenchmarkReport();

    protected abstract void run() throws SQLException, IOException, InterruptedException, ExecutionException;

    @Override
    public Integer call() throws SQLException, IOException, InterruptedException, ExecutionException {
        run();
        return report.finish(getClass().getAnnotation(Command.class).name());
    }
}

package dev.firn.loadtests.scale;

import dev.firn.loadtests.workload.OrderPipeline;
import dev.firn.loadtests.workload.Pipeline;
import dev.firn.loadtests.workload.PipelineFile;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.frontend.cli.DataOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which pipeline runs, and how hard it is driven. */
final class PipelineOptions {
    @Option(
            names = "--pipeline",
            paramLabel = "FILE",
            description = "Your own SQL: set-up, a line '-- writes', and writes to repeat.")
    private @Nullable Path file;

    @Option(names = "--writers", description = "Sessions that write.")
    private int writers = 2;

    @Option(names = "--writes", description = "Rounds of the writes a second, by all writers together.")
    private double writes = 2;

    @Option(names = "--readers", description = "Sessions that read the dynamic tables.")
    private int readers = 2;

    @Option(names = "--reads", description = "Reads a second, by all readers together.")
    private double reads = 4;

    /**
     * Sets the pipeline up, drives it for as long as the work takes, and reports. It says whether the work passed and
     * all tables verify.
     */
    boolean drive(LoadRun run, Path data, BiPredicate<Connection, WrittenRows> meanwhile) {
        run.require(
                writers > 0 && writes > 0 && readers >= 0 && reads > 0, "--writers, --writes and --reads are above 0.");
        Pipeline pipeline = file == null ? new OrderPipeline() : PipelineFile.read(file);
        try (Firn firn = Firn.wrap(() -> DataOptions.open(data));
                Connection connection = firn.connect()) {
            pipeline.setUp().forEach(connection::execute);
            List<String> tables = LoadRun.dynamicTables(connection);
            run.require(!tables.isEmpty(), "The pipeline makes no dynamic table.");
            AtomicLong rounds = new AtomicLong();
            LagReport lag = new LagReport(connection);
            boolean passed;
            try (Traffic writing = new Traffic(
                            firn, writers, writes, random -> pipeline.round(rounds.incrementAndGet(), random));
                    Traffic reading = new Traffic(
                            firn,
                            readers,
                            reads,
                            random -> List.of(
                                    "SELECT * FROM " + tables.get(random.nextInt(tables.size())) + " LIMIT 100"))) {
                passed = meanwhile.test(connection, writing.written());
                run.say("rounds of writes: %s", writing.report());
                run.say("reads: %s", reading.report());
                run.say("%s", lag.report());
            }
            return run.verify(connection, tables) && passed;
        }
    }
}

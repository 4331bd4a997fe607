package dev.firn.loadtests.chaos;

import dev.firn.loadtests.fault.Safeguard;
import dev.firn.loadtests.workload.PipelineFile;
import dev.firn.runtime.frontend.cli.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code firn chaos}. */
@Command(
        name = "chaos",
        sortOptions = false,
        description = {
            "Runs a cluster of processes under faults, and checks that it keeps every promise.",
            "It needs Linux and PostgreSQL's programs, starts a server of its own, and uses loopback only."
        })
public final class ChaosCommand extends Subcommand {
    @Option(names = "--seed", paramLabel = "N", description = "The first seed. Default: 0.")
    private long first;

    @Option(names = "--seeds", paramLabel = "N", description = "How many seeds, one after another. Default: 4.")
    private int seeds = 4;

    @Option(names = "--faults", paramLabel = "N", description = "Faults for each seed. Default: 10.")
    private int faults = 10;

    @Option(names = "--only", paramLabel = "FAULT", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    private Set<Fault> only = Set.of();

    @Option(names = "--nodes", paramLabel = "N", description = "From 3 to 9. Default: 3.")
    private int nodes = 3;

    @Option(
            names = "--failure-timeout",
            paramLabel = "SECONDS",
            description = "The nodes' setting of that name. Default: 10.")
    private int failureTimeout = 10;

    @Option(
            names = "--pipeline",
            paramLabel = "FILE",
            description = "Your own SQL: set-up, a line '-- writes', and writes to repeat.")
    private @Nullable Path pipeline;

    @Option(
            names = "--remove",
            paramLabel = "seal|fence",
            description = "Takes a safeguard out of the nodes. The run should then fail.")
    private Set<Safeguard> removed = Set.of();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new folder for the report, the data and the logs. Default: a temporary one.")
    private @Nullable Path out;

    @Override
    public Integer call() throws IOException {
        if (first < 0 || seeds < 1 || faults < 1 || nodes < 3 || nodes > 9 || failureTimeout < 2) {
            throw wrongUsage(
                    "The least are --seed 0, --seeds 1, --faults 1 and --failure-timeout 2; --nodes is from 3 to 9.");
        }
        if (out != null && Files.exists(out.resolve("data"))) {
            throw wrongUsage(out + " holds an earlier run. Name a new folder.");
        }
        PipelineFile own = pipeline == null ? null : PipelineFile.read(pipeline);
        Path folder = (out == null ? Files.createTempDirectory("firn-chaos-") : Files.createDirectories(out))
                .toAbsolutePath();
        Path report = folder.resolve("report.md");
        ChaosLog log = new ChaosLog(out());
        try (Testbed testbed = new Testbed(folder, nodes, Duration.ofSeconds(failureTimeout), removed, log)) {
            List<FailoverClient> callers = new ArrayList<>();
            Waiting.until(() -> testbed.ready().size() == nodes);
            for (long seed = first; seed < first + seeds && log.violations() == 0; seed++) {
                Workload workload =
                        own == null ? new FreightWorkload(log) : new UserWorkload(own, log, new AtomicLong());
                new SeedRun(testbed, callers, workload, seed, log)
                        .run(Fault.schedule(seed, faults, only.isEmpty() ? EnumSet.allOf(Fault.class) : only));
                log.count("Seeds", "run");
                log.write(report, summary(log));
            }
        } finally {
            log.write(report, summary(log));
            out().println(summary(log) + " The report is " + report);
        }
        return log.violations() == 0 ? 0 : 1;
    }

    private String summary(ChaosLog log) {
        return log.total(Nemesis.INJECTED) + " faults over " + log.total("Seeds") + " seeds from " + first + " on "
                + nodes + " nodes" + (removed.isEmpty() ? "" : " without " + removed) + ": " + log.violations()
                + " violations.";
    }
}

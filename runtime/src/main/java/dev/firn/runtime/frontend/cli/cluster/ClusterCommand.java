package dev.firn.runtime.frontend.cli.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.management.OperatingSystemMXBean;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.frontend.cli.ConfigFile;
import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.node.DataFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code firn cluster}. */
@Command(
        name = "cluster",
        sortOptions = false,
        description = {
            "Runs several servers on this machine as one cluster, until it is interrupted.",
            "Any of them takes any statement, and the rest go on when one dies."
        })
public final class ClusterCommand extends Subcommand {
    private static final int MAX_NODES = 32;
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration STOP_TIME = Duration.ofMinutes(2);

    @Option(names = "--nodes", paramLabel = "N", description = "How many nodes. Default: 3.")
    private int count = 3;

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder that they share. Default: firn-data.")
    private Path data = Path.of("firn-data");

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The first node's port; the others' follow. Default: 8080.")
    private int port = 8080;

    @Option(
            names = "--postgres",
            paramLabel = "URL",
            description = "Keeps the journal in PostgreSQL, as in jdbc:postgresql://localhost/firn?user=firn."
                    + " The password is taken from FIRN_JOURNAL_PASSWORD.")
    private @Nullable String postgres;

    @Mixin
    private ConfigFile file = new ConfigFile();

    @Option(names = "--restart", description = "Starts a node again when it has stopped.")
    private boolean restart;

    private final List<NodeProcess> running = new ArrayList<>();
    private volatile boolean stopping;

    @Override
    public Integer call() throws IOException {
        if (count < 1 || count > MAX_NODES || port < 1 || port > 65_536 - count) {
            throw wrongUsage("--nodes must be from 1 to " + MAX_NODES + ", and every node's port from 1 to 65535.");
        }
        if (postgres != null && !postgres.startsWith("jdbc:postgresql:")) {
            throw wrongUsage("--postgres takes a URL such as jdbc:postgresql://localhost/firn.");
        }
        for (int one = port; one < port + count; one++) {
            if (!NodeProcess.isFree(one)) {
                throw new SqlException(
                        ErrorCode.UNAVAILABLE, "The port " + one + " is in use. Choose others with --port.");
            }
        }
        if (file.read().hasPath("firn.cluster.profile")) {
            throw wrongUsage("The file sets firn.cluster.profile, which this command chooses itself.");
        }
        List.of("TERM", "INT").forEach(signal -> Signals.register(signal, () -> stopping = true));
        try {
            for (NodeProcess node : nodes()) {
                node.start();
                running.add(node);
            }
            return awaitReady() && supervise() ? 0 : 1;
        } finally {
            stop();
        }
    }

    private List<NodeProcess> nodes() throws IOException {
        // Fails if another cluster is running on the folder. The nodes' own locks would let both share it.
        DataFolder.open(data).close();

        long machine = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        List<String> shares = List.of(
                "-XX:MaxRAMPercentage=" + 25.0 / count,
                "-Dfirn.executor.memory-mb="
                        + Long.getLong("firn.executor.memory-mb", (machine * 2 / 5 / count) >> 20));
        List<NodeProcess> nodes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Map<String, Object> settings = new HashMap<>();
            settings.put("firn.cluster.port", NodeProcess.freePort());

            if (postgres != null) {
                settings.put("firn.journal.url", postgres);
            }
            nodes.add(new NodeProcess(
                    "node" + (i + 1), data, port + i, file.path().orElse(null), settings, shares));
        }
        return nodes;
    }

    /** Waits until all nodes are ready or the user interrupts. False if a node failed to start. */
    private boolean awaitReady() {
        for (NodeProcess node : running) {
            while (!stopping && !node.isReady()) {
                if (!stopping && !running.stream().allMatch(one -> one.process().isAlive())) {
                    err().println("firn: a node did not start. The logs are in " + data.resolve("local") + ".");
                    return false;
                }
                Uninterruptibles.sleepUninterruptibly(POLL);
            }
        }
        if (!stopping) {
            if (Files.exists(data.resolve("admin-password"))) {
                out().println("The first password of the user ADMIN is in " + data.resolve("admin-password"));
            }
            running.forEach(node ->
                    out().println(node.name() + " (pid " + node.process().pid() + ") is listening on " + node.url()));
        }
        return true;
    }

    /** Says whether any node lasted until the user stopped the cluster. */
    private boolean supervise() throws IOException {
        while (!stopping && !running.isEmpty()) {
            List<NodeProcess> ended =
                    Lists.filter(running, node -> !node.process().isAlive());
            // Ctrl-C reaches the nodes too, perhaps first.
            Uninterruptibles.sleepUninterruptibly(POLL);
            for (NodeProcess node : stopping ? List.<NodeProcess>of() : ended) {
                err().println("firn: " + node.name() + " has stopped with status "
                        + node.process().exitValue()
                        + (restart ? ", and starts again." : ". To start it again: " + node.commandLine()));
                if (restart) {
                    node.start();
                } else {
                    running.remove(node);
                }
            }
        }
        return stopping;
    }

    private void stop() {
        running.forEach(NodeProcess::stop);
        for (NodeProcess node : running) {
            node.process()
                    .onExit()
                    .completeOnTimeout(node.process(), STOP_TIME.toSeconds(), TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
    }
}

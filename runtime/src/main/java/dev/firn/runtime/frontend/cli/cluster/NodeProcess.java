package dev.firn.runtime.frontend.cli.cluster;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigUtil;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One {@code firn serve} of a local cluster, in a process of its own that can be started again and again. */
public final class NodeProcess {
    private static final String MAIN = "dev.firn.runtime.frontend.cli.Main";
    private static final int PROBE_MILLIS = 2000;

    /** Below the ports that the system gives to outgoing connections, which could take one while its node is down. */
    private static final int FIRST_PORT = 20_000;

    private static final int PORTS = 12_000;
    private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

    private final String name;
    private final int port;
    private final Path folder;
    private final ProcessBuilder builder;
    private final List<String> arguments;
    private volatile @Nullable Process process;

    /**
     * Writes the node's configuration into its own part of the data folder.
     *
     * @param more a file of further settings
     * @param settings by path, beside the profile and the name
     * @param jvmOptions which come after those of this process
     */
    public NodeProcess(
            String name, Path data, int port, @Nullable Path more, Map<String, ?> settings, List<String> jvmOptions)
            throws IOException {
        this.name = name;
        this.port = port;
        folder = Files.createDirectories(data.resolve("local").resolve(name));
        Map<String, Object> all = new HashMap<>(settings);
        all.putAll(Map.of("firn.cluster.profile", "local", "firn.cluster.name", name));
        Path config = folder.resolve("firn.conf");
        // Included and not copied, so that its secrets stay where they are and its mistakes are reported there.
        String include = more == null
                ? ""
                : "include required(file("
                        + ConfigUtil.quoteString(more.toAbsolutePath().toString()) + "))\n";
        String password =
                all.containsKey("firn.journal.url") ? "firn.journal.password = ${?FIRN_JOURNAL_PASSWORD}\n" : "";
        Files.writeString(
                config,
                include
                        + password
                        + ConfigFactory.parseMap(all)
                                .root()
                                .render(ConfigRenderOptions.concise()
                                        .setFormatted(true)
                                        .setJson(false)));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(jvmOptions);
        arguments = List.of(
                "serve", "--data", data.toString(), "--port", Integer.toString(port), "--config", config.toString());
        command.add(MAIN);
        command.addAll(arguments);
        command.add("--stop-with-stdin");
        builder = new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    }

    /** A loopback port that is free now, and that this process has not given out before. */
    public static int freePort() {
        for (int attempt = 0; attempt < PORTS; attempt++) {
            int port = FIRST_PORT + ThreadLocalRandom.current().nextInt(PORTS);
            if (GIVEN.add(port) && isFree(port)) {
                return port;
            }
        }
        throw new SqlException(ErrorCode.UNAVAILABLE, "No port of 127.0.0.1 can be listened on.");
    }

    static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    public String name() {
        return name;
    }

    /** Its part of the data folder, which has its configuration, log and inboxes. */
    public Path folder() {
        return folder;
    }

    /** What a user would type to start it. */
    String commandLine() {
        return "./firn " + String.join(" ", arguments);
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + port);
    }

    /** For changing the environment or the output of the next start. */
    public ProcessBuilder builder() {
        return builder;
    }

    public Process start() throws IOException {
        process = builder.start();
        return process;
    }

    /** The latest run. */
    public Process process() {
        return requireNonNull(process);
    }

    /** Asks for a graceful stop. Unlike {@link Process#destroy}, it leaves the pipes open. */
    public void stop() {
        process().toHandle().destroy();
    }

    public boolean isReady() {
        try {
            HttpURLConnection probe =
                    (HttpURLConnection) url().resolve("/health").toURL().openConnection(Proxy.NO_PROXY);
            probe.setConnectTimeout(PROBE_MILLIS);
            probe.setReadTimeout(PROBE_MILLIS);
            try {
                return probe.getResponseCode() == HttpURLConnection.HTTP_OK;
            } finally {
                probe.disconnect();
            }
        } catch (IOException e) {
            return false;
        }
    }
}

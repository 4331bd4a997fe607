package dev.firn.loadtests.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import dev.firn.runtime.frontend.cli.cluster.NodeProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL server of its own on loopback, from the installed programs, with its files in a temporary folder. */
public final class PostgresServer implements AutoCloseable {
    private static final Path DEBIAN = Path.of("/usr/lib/postgresql");

    /** PostgreSQL refuses to run as root. */
    private static final String UNPRIVILEGED = "nobody";

    private final Path programs = programs();
    private final boolean root = System.getProperty("user.name").equals("root");
    private final int port = NodeProcess.freePort();
    private final TemporaryFolder folder = new TemporaryFolder("postgres");
    private final Thread atExit = new Thread(this::remove);

    public PostgresServer() throws IOException {
        Runtime.getRuntime().addShutdownHook(atExit);
        if (root) {
            Files.setOwner(
                    folder.path(),
                    FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED));
        }
        run("initdb", "-D", "data", "-U", "firn", "-A", "trust", "--no-sync", "--no-locale", "-E", "UTF8");
        start();
    }

    private static Path programs() throws IOException {
        List<Path> onPath =
                Lists.map(List.of(System.getenv().getOrDefault("PATH", "").split(":", -1)), Path::of);
        List<Path> installed = Lists.map(
                new FolderStore().list(DEBIAN),
                version -> DEBIAN.resolve(version).resolve("bin"));
        return Lists.concat(onPath, installed).stream()
                .filter(candidate -> Files.isExecutable(candidate.resolve("initdb")))
                .findFirst()
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND, "PostgreSQL is needed. Install it, or put its initdb on the PATH."));
    }

    public int port() {
        return port;
    }

    /** The URL of its one database, at its own port or a proxy's. */
    public static String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=firn&sslmode=disable&gssEncMode=disable";
    }

    public void start() throws IOException {
        run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", "-h 127.0.0.1 -k '' -p " + port);
    }

    /** Stops it without a checkpoint, so that the next start recovers as from a crash. */
    public void crash() throws IOException {
        run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate");
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(root ? List.of("runuser", "-u", UNPRIVILEGED, "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.path().toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed: " + output);
        }
    }

    private void remove() {
        try (folder) {
            if (Files.exists(folder.path().resolve("data/postmaster.pid"))) {
                crash();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(atExit);
        remove();
    }
}

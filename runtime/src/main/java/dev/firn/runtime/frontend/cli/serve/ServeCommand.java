package dev.firn.runtime.frontend.cli.serve;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.thread.Threads;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.frontend.cli.ConfigFile;
import dev.firn.runtime.frontend.cli.DataOptions;
import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.frontend.server.FirstPassword;
import dev.firn.runtime.frontend.server.Server;
import dev.firn.runtime.frontend.server.ServerSettings;
import dev.firn.runtime.node.Engine;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code firn serve}. */
@Command(
        name = "serve",
        sortOptions = false,
        description = {
            "Runs a server that Snowflake's drivers, dbt and 'firn sql --url' connect to, until it is interrupted.",
            "The first start takes the administrator's password from FIRN_PASSWORD, or makes one and says where it is."
        })
public final class ServeCommand extends Subcommand {

    /** The exit status of a node that its cluster has removed, or whose server has failed. */
    private static final int LOST = 1;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data folder, made if it is missing. Default: firn-data.")
    private Path data = Path.of("firn-data");

    @Option(names = "--port", paramLabel = "N", description = "The port; 0 for any free one. Default: 8080.")
    private @Nullable Integer port;

    @Mixin
    private ConfigFile file = new ConfigFile();

    /** For a parent process, so that its nodes do not outlive it. */
    @Option(names = "--stop-with-stdin", hidden = true)
    private boolean stopWithStdin;

    @Override
    public Integer call() {
        Config config = file.read();
        ServerSettings settings = ServerSettings.of(
                port == null
                        ? config
                        : config.withValue(
                                ServerSettings.PATH + ".port", ConfigValueFactory.fromAnyRef(port, "--port")));
        try (Instance firn = open(NodeConfig.read(config), settings)) {
            FirstPassword.ensure(firn, System.getenv("FIRN_PASSWORD"))
                    .ifPresent(saved -> out().println("The password of the user ADMIN is in " + saved));
            return serve(firn, settings);
        }
    }

    /** Limits access to files before the instance starts, because tasks run from then on. */
    private Instance open(NodeConfig node, ServerSettings settings) {
        return Instance.start(() -> {
            Engine engine = DataOptions.startEngine(data, node);
            engine.localFiles().confineTo(settings.fileFolders());
            return engine;
        });
    }

    private int serve(Instance firn, ServerSettings settings) {
        try (Server server = Server.start(firn, settings, InstantSource.system())) {
            CompletableFuture<String> stop = new CompletableFuture<>();
            List.of("TERM", "INT").forEach(signal -> Signals.register(signal, () -> stop.complete("on SIG" + signal)));
            CompletableFuture<String> lost =
                    firn.engine().node().lost().toCompletableFuture().applyToEither(server.failure(), reason -> reason);
            var unused = lost.thenAccept(reason -> stop.complete("for good. " + reason));
            if (stopWithStdin) {
                Threads.named("firn-stdin")
                        .newThread(() -> awaitEndOfInput(stop))
                        .start();
            }
            if (server.isUnencryptedBeyondLoopback()) {
                err().println("firn: passwords and data cross the network unencrypted. Set firn.server.tls.");
            }
            out().println("Firn is listening on " + server.url());
            err().println("firn: stopping " + stop.join());
            return lost.isDone() ? LOST : 0;
        }
    }

    private static void awaitEndOfInput(CompletableFuture<String> stop) {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            stop.complete("with its parent process");
        }
    }
}

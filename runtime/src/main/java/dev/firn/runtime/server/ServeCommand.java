package dev.firn.runtime.server;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValueFactory;
import dev.firn.runtime.Firn;
import dev.firn.runtime.cli.DataOptions;
import dev.firn.runtime.cli.Subcommand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code firn serve}. */
@Command(
        name = "serve",
        sortOptions = false,
        description = {
            "Runs a server that Snowflake's drivers, dbt and 'firn sql --url' connect to, until it is interrupted.",
            "The first start takes the administrator's password from FIRN_PASSWORD, or makes one and says where it is."
        })
public final class ServeCommand implements Subcommand {
    /** The parts of the configuration file. Each is checked by whoever reads it. */
    private static final List<String> PARTS = List.of(ServerSettings.PATH);

    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data folder, made if it is missing. Default: firn-data.")
    private Path data = Path.of("firn-data");

    @Option(names = "--port", paramLabel = "N", description = "The port; 0 for any free one. Default: 8080.")
    private @Nullable Integer port;

    @Option(names = "--config", paramLabel = "FILE", description = "Settings, in HOCON.")
    private @Nullable Path file;

    @Override
    public Integer call() {
        CommandLine command = requireNonNull(spec).commandLine();
        ServerSettings settings;
        try {
            settings = ServerSettings.of(config(command));
        } catch (ConfigException e) {
            command.getErr().println("firn: " + e.getMessage());
            return CommandLine.ExitCode.USAGE;
        }
        try (Firn firn = DataOptions.open(data)) {
            FirstPassword.ensure(firn, System.getenv("FIRN_PASSWORD"))
                    .ifPresent(saved -> command.getOut().println("The password of the user ADMIN is in " + saved));
            serve(firn, settings, command);
        }
        return 0;
    }

    private static void serve(Firn firn, ServerSettings settings, CommandLine command) {
        try (Server server = Server.start(firn, settings, InstantSource.system())) {
            CompletableFuture<String> stop = new CompletableFuture<>();
            List.of("TERM", "INT").forEach(signal -> Signals.register(signal, () -> stop.complete(signal)));
            if (server.exposed()) {
                command.getErr()
                        .println("firn: passwords and data cross the network unencrypted. Set firn.server.tls.");
            }
            command.getOut().println("Firn is listening on " + server.url());
            command.getErr().println("firn: stopping on SIG" + stop.join() + "...");
        }
    }

    private Config config(CommandLine command) {
        Config config = ConfigFactory.empty();
        if (file != null) {
            if (!Files.isReadable(file) || Files.isDirectory(file)) {
                throw new ParameterException(command, "Cannot read the file " + file + ".");
            }
            config = ConfigFactory.parseFile(
                            file.toFile(), ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF))
                    .resolve();
        }
        for (var entry : config.entrySet()) {
            if (PARTS.stream().noneMatch(part -> entry.getKey().startsWith(part + "."))) {
                throw new ConfigException.BadValue(
                        entry.getValue().origin(),
                        entry.getKey(),
                        "there is no such setting. Settings go under " + String.join(" or ", PARTS) + ".");
            }
        }
        return port == null
                ? config
                : config.withValue(ServerSettings.PATH + ".port", ConfigValueFactory.fromAnyRef(port, "--port"));
    }
}

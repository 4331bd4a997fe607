package dev.firn.runtime.frontend.cli;

import dev.firn.cluster.ClusterProfile;
import dev.firn.cluster.ClusterSettings;
import dev.firn.cluster.NodeConfig;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.frontend.client.Client;
import dev.firn.runtime.frontend.client.LocalClient;
import dev.firn.runtime.frontend.client.RemoteClient;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say where the data is, as a picocli {@code @Mixin}. */
public final class DataOptions {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data folder, made if it is missing. Default: firn-data.")
    private @Nullable Path data;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "A server, such as http://127.0.0.1:8080. FIRN_USER (default ADMIN) and FIRN_PASSWORD log in.")
    private @Nullable String url;

    /** Opens the folder, or logs in to the server, that the options name. */
    public Client connect() {
        if (url == null) {
            Instance firn = open(Objects.requireNonNullElse(data, Path.of("firn-data")));
            return new LocalClient(firn, firn::close);
        } else if (data != null) {
            throw wrong("Give either --data or --url, not both.");
        } else if (!url.matches("https?://([a-zA-Z0-9.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?")
                || URI.create(url).getHost() == null
                || URI.create(url).getPort() > 65_535) {
            throw wrong("--url takes a server's address and nothing more, such as http://127.0.0.1:8080.");
        }
        String user = Objects.requireNonNullElse(System.getenv("FIRN_USER"), AccountDefaults.USER);
        return new RemoteClient(URI.create(url), user, password(user));
    }

    private String password(String user) {
        String given = System.getenv("FIRN_PASSWORD");
        if (given != null) {
            return given;
        }
        char[] typed = Terminals.present()
                ? Objects.requireNonNull(System.console()).readPassword("Password of %s: ", user)
                : null;
        if (typed == null) {
            throw wrong("--url needs the password of " + user + " in FIRN_PASSWORD.");
        }
        return new String(typed);
    }

    private ParameterException wrong(String message) {
        return new ParameterException(Objects.requireNonNull(command).commandLine(), message);
    }

    /** Opens a data folder, and sends this process's log to {@code firn.log} in it. */
    public static Instance open(Path data) {
        return Instance.start(() -> startEngine(data, NodeConfig.EMBEDDED));
    }

    /** Starts a node on the folder. A node of a cluster keeps its log in its own subfolder. */
    public static Engine startEngine(Path data, NodeConfig config) {
        ClusterSettings node = config.cluster();
        DataFolder folder = DataFolder.open(data, node);
        Path own = node.profile() == ClusterProfile.EMBEDDED
                ? folder.root()
                : folder.root().resolve("local").resolve(node.name());
        Logging.writeTo(own.resolve("firn.log"));
        return Engine.start(folder, config);
    }
}

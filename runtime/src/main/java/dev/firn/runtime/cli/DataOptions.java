package dev.firn.runtime.cli;

import dev.firn.runtime.Firn;
import dev.firn.runtime.node.DataFolder;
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
    private Path data = Path.of("firn-data");

    @Option(names = "--url", paramLabel = "URL", hidden = true)
    private @Nullable String url;

    /** Opens the folder that the options name. */
    public Firn open() {
        if (url != null) {
            throw new ParameterException(
                    Objects.requireNonNull(command).commandLine(),
                    "--url is not supported: this release has no server. Use --data DIR.");
        }
        return open(data);
    }

    /** Opens a data folder, and sends this process's logs to {@code firn.log} in it. */
    public static Firn open(Path data) {
        DataFolder folder = DataFolder.open(data);
        Logging.writeTo(folder.root().resolve("firn.log"));
        return Firn.open(folder);
    }
}

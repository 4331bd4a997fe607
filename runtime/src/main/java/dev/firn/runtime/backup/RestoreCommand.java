package dev.firn.runtime.backup;

import static java.util.Objects.requireNonNull;

import dev.firn.runtime.cli.Subcommand;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code firn restore}. */
@Command(
        name = "restore",
        sortOptions = false,
        description =
                "Copies a backup into a new deployment, with any kind of journal and store. Start its nodes afterwards.")
public final class RestoreCommand implements Subcommand {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(
            paramLabel = "BACKUP",
            description = "A folder that 'firn backup' made, or any data folder that is not in use.")
    private Path backup = Path.of("");

    @Mixin
    private Copying copying = new Copying();

    @Override
    public Integer call() {
        requireNonNull(spec).commandLine().getOut().println("Restored " + Copying.describe(copying.restore(backup)));
        return 0;
    }
}

package dev.firn.runtime.frontend.cli.backup;

import static java.util.Objects.requireNonNull;

import dev.firn.runtime.frontend.cli.Subcommand;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code firn backup}. */
@Command(
        name = "backup",
        sortOptions = false,
        description = "Copies a deployment, running or not, as it is at one instant. The copy is a data folder.")
public final class BackupCommand implements Subcommand {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "BACKUP", description = "A new or empty folder.")
    private Path backup = Path.of("");

    @Mixin
    private BackupOptions copying = new BackupOptions();

    @Override
    public Integer call() {
        requireNonNull(spec)
                .commandLine()
                .getOut()
                .println("Backed up " + BackupOptions.describe(copying.backUp(backup)) + " to " + backup);
        return 0;
    }
}

package dev.firn.runtime.frontend.cli.backup;

import dev.firn.runtime.frontend.cli.Subcommand;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code firn backup}. */
@Command(
        name = "backup",
        sortOptions = false,
        description = "Copies a deployment, running or not, as it is at one instant. The copy is a data folder.")
public final class BackupCommand extends Subcommand {
    @Parameters(paramLabel = "BACKUP", description = "A new or empty folder.")
    private Path backup = Path.of("");

    @Mixin
    private BackupOptions copying = new BackupOptions();

    @Override
    public Integer call() {
        out().println("Backed up " + BackupOptions.describe(copying.backUp(backup)) + " to " + backup);
        return 0;
    }
}

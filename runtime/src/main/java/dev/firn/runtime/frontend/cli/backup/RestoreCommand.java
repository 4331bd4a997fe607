package dev.firn.runtime.frontend.cli.backup;

import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.node.RestoredTasks;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code firn restore}. */
@Command(
        name = "restore",
        sortOptions = false,
        description =
                "Copies a backup into a new deployment, with any kind of journal and store. Start its nodes afterwards.")
public final class RestoreCommand extends Subcommand {
    @Parameters(
            paramLabel = "BACKUP",
            description = "A folder that 'firn backup' made, or any data folder that is not in use.")
    private Path backup = Path.of("");

    @Option(
            names = "--keep-tasks-running",
            description = "Do not suspend tasks and alerts. For a copy that takes the place of the original.")
    private boolean keepTasksRunning;

    @Mixin
    private BackupOptions copying = new BackupOptions();

    @Override
    public Integer call() {

        out().println("Restored " + BackupOptions.describe(copying.restore(backup, keepTasksRunning)));
        if (!keepTasksRunning) {
            out().println("Its tasks and alerts are suspended, so that none acts beside the original's. "
                    + RestoredTasks.ADVICE);
        }
        return 0;
    }
}

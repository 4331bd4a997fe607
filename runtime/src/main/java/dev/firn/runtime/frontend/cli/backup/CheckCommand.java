package dev.firn.runtime.frontend.cli.backup;

import dev.firn.runtime.frontend.cli.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code firn check}. */
@Command(
        name = "check",
        sortOptions = false,
        description = "Reads every stored byte of a deployment, running or not, and names what is damaged or lost.")
public final class CheckCommand extends Subcommand {
    @Mixin
    private BackupOptions deployment = new BackupOptions();

    @Override
    public Integer call() {
        out().println(deployment.check());
        return 0;
    }
}

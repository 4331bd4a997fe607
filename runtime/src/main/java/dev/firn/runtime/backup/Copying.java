package dev.firn.runtime.backup;

import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.backup.Holdings;
import dev.firn.persistence.journal.Journal;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.cli.ConfigFile;
import dev.firn.runtime.cli.TemporaryFolder;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Deployment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a deployment, and copying between it and a backup. */
final class Copying {
    @Option(names = "--data", paramLabel = "DIR", description = "The deployment's data folder. Default: firn-data.")
    private Path data = Path.of("firn-data");

    @Mixin
    private ConfigFile file = new ConfigFile();

    Holdings.Copied backUp(Path backup) {
        NodeConfig config = NodeConfig.read(file.read());
        requireJournal(config, data);
        requireApart(backup);
        try (DataFolder target = DataFolder.open(backup)) {
            return with(config, data, from -> with(NodeConfig.EMBEDDED, target.root(), from::backUpTo));
        }
    }

    Holdings.Copied restore(Path backup) {
        NodeConfig config = NodeConfig.read(file.read());
        requireJournal(NodeConfig.EMBEDDED, backup);
        requireApart(backup);
        try (DataFolder source = DataFolder.open(backup);
                DataFolder target = DataFolder.open(data)) {
            return with(NodeConfig.EMBEDDED, source.root(), from -> with(config, target.root(), from::restoreTo));
        }
    }

    private static void requireJournal(NodeConfig config, Path folder) {
        if (config.journal() == null && !Files.isDirectory(folder.resolve("journal"))) {
            throw new SqlException(
                    ErrorCode.NOT_FOUND,
                    folder + " holds no journal. Check the path; a journal in PostgreSQL needs --config.");
        }
    }

    private void requireApart(Path backup) {
        if (backup.toAbsolutePath().normalize().startsWith(data.toAbsolutePath().normalize())) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION, "The backup must lie outside the data folder " + data + ".");
        }
    }

    private static <T> T with(NodeConfig config, Path folder, Function<Holdings, T> work) {
        try (TemporaryFolder local = new TemporaryFolder("copy");
                Deployment deployment = new Deployment(config, folder, local.path());
                Journal journal = deployment.openAnyJournal()) {
            return work.apply(new Holdings(journal, deployment.store(), deployment.root()));
        }
    }

    static String describe(Holdings.Copied copied) {
        return String.format(
                Locale.ROOT,
                "%,d events and %,d files (%,.1f MB)",
                copied.events(),
                copied.files(),
                copied.bytes() / 1e6);
    }
}

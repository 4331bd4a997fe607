package dev.firn.runtime.frontend.cli.backup;

import com.typesafe.config.Config;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.backup.DeploymentData;
import dev.firn.persistence.journal.Journal;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.frontend.cli.ConfigFile;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Deployment;
import dev.firn.runtime.node.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a deployment, and copying between it and a backup. */
final class BackupOptions {
    private static final String FILE_FOLDERS = "firn.server.file-folders";

    @Option(names = "--data", paramLabel = "DIR", description = "The deployment's data folder. Default: firn-data.")
    private Path data = Path.of("firn-data");

    @Mixin
    private ConfigFile file = new ConfigFile();

    DeploymentData.Copied backUp(Path backup) {
        Config settings = file.read();
        NodeConfig config = NodeConfig.read(settings);
        requireJournal(config, data);
        requireApart(backup);
        requireOutsideFileFolders(backup, settings);
        DataFolder.checkReadable(data);
        try (DataFolder target = DataFolder.open(backup)) {
            return with(config, data, from -> with(NodeConfig.EMBEDDED, target.root(), from::backUpTo));
        }
    }

    DeploymentData.Copied restore(Path backup, boolean keepTasksRunning) {
        NodeConfig config = NodeConfig.read(file.read());
        requireJournal(NodeConfig.EMBEDDED, backup);
        requireApart(backup);
        try (DataFolder source = DataFolder.open(backup);
                DataFolder target = DataFolder.open(data)) {
            return with(
                    NodeConfig.EMBEDDED,
                    source.root(),
                    from -> with(config, target.root(), to -> from.restoreTo(to, keepTasksRunning)));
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
        if (within(backup, data) || within(data, backup)) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "The backup " + backup + " and the data folder " + data + " must lie outside each other.");
        }
    }

    /** In a folder that users can reach, a stage could read the backup regardless of the grants on its tables. */
    private static void requireOutsideFileFolders(Path backup, Config settings) {
        List<String> folders = settings.hasPath(FILE_FOLDERS) ? settings.getStringList(FILE_FOLDERS) : List.of();
        for (String folder : folders) {
            if (within(backup, Path.of(folder))) {
                throw new SqlException(
                        ErrorCode.FORBIDDEN_FOLDER,
                        "The backup cannot lie in " + folder + ", which " + FILE_FOLDERS
                                + " offers to the server's users. Name another place.");
            }
        }
    }

    private static boolean within(Path inner, Path outer) {
        return LocalFiles.real(inner.toAbsolutePath())
                .normalize()
                .startsWith(LocalFiles.real(outer.toAbsolutePath()).normalize());
    }

    private static <T> T with(NodeConfig config, Path folder, Function<DeploymentData, T> work) {
        try (TemporaryFolder local = new TemporaryFolder("copy");
                Deployment deployment = new Deployment(config, folder, local.path());
                Journal journal = deployment.openAnyJournal()) {
            return work.apply(new DeploymentData(journal, deployment.store(), deployment.root()));
        }
    }

    static String describe(DeploymentData.Copied copied) {
        return String.format(
                Locale.ROOT,
                "%,d events and %,d files (%,.1f MB)",
                copied.events(),
                copied.files(),
                copied.bytes() / 1e6);
    }
}

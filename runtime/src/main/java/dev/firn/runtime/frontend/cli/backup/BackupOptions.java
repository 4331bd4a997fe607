package dev.firn.runtime.frontend.cli.backup;

import com.typesafe.config.Config;
import dev.firn.actors.check.Findings;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.backup.DeploymentData;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.store.Damage;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.frontend.cli.ConfigFile;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import dev.firn.runtime.node.DataCheck;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Deployment;
import dev.firn.runtime.node.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a deployment: checking it, and copying between it and a backup. */
final class BackupOptions {
    private static final String FILE_FOLDERS = "firn.server.file-folders";

    @Option(names = "--data", paramLabel = "DIR", description = "The deployment's data folder. Default: firn-data.")
    private Path data = Path.of("firn-data");

    @Mixin
    private ConfigFile file = new ConfigFile();

    /** Throws if anything is damaged. */
    String check() {
        NodeConfig config = NodeConfig.read(file.read());
        requireJournal(config, data);
        DataFolder.checkReadable(data);
        return with(config, data, checked -> {
            checked.requirePaired();
            Findings found = verify(
                    checked,
                    "Restore a backup, or replace the tables concerned. A dynamic table without frozen rows rebuilds"
                            + " its files once a statement or the scrub meets their damage.");
            return String.format(
                    Locale.ROOT,
                    checked.isCurrent()
                            ? "No damage in the journal and %,d files (%,.1f MB)"
                            : "Read %,d files (%,.1f MB). They have no checksums until a node of this release has run on them",
                    found.files(),
                    found.bytes() / 1e6);
        });
    }

    private static Findings verify(DeploymentData checked, String advice) {
        Findings found = new DataCheck(checked, () -> Micros.of(Instant.now())).run();
        if (!found.damage().isEmpty()) {
            throw new SqlException(
                    ErrorCode.DAMAGED,
                    "Found damage.\n" + Lists.join("\n", found.damage(), Damage::text) + "\n" + advice);
        }
        return found;
    }

    /** Checking the copy covers the original, and the way between them. */
    private static DeploymentData.Copied verified(DeploymentData.Copied copied, DeploymentData copy) {
        verify(copy, "The copy is complete but for that. Keep any earlier backup.");
        return copied;
    }

    DeploymentData.Copied backUp(Path backup) {
        Config settings = file.read();
        NodeConfig config = NodeConfig.read(settings);
        DataFolder.checkReadable(data);
        requireJournal(config, data);
        requireApart(backup);
        requireOutsideFileFolders(backup, settings);
        try (DataFolder target = DataFolder.open(backup)) {
            return with(
                    config,
                    data,
                    from -> with(NodeConfig.EMBEDDED, target.root(), to -> verified(from.backUpTo(to), to)));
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
                    from -> with(config, target.root(), to -> verified(from.restoreTo(to, keepTasksRunning), to)));
        }
    }

    private static void requireJournal(NodeConfig config, Path folder) {
        if (config.journal() == null
                && !Files.isRegularFile(folder.resolve("journal").resolve("journal.db"))) {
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

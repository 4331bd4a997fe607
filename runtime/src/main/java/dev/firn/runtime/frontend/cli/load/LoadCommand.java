package dev.firn.runtime.frontend.cli.load;

import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.frontend.cli.DataOptions;
import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.frontend.cli.Terminals;
import dev.firn.runtime.frontend.client.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code firn load}. */
@Command(
        name = "load",
        sortOptions = false,
        description = {
            "Loads a CSV, JSON or Parquet file as people save it, creating the table if there is none.",
            "It works out the rest; where a file is ambiguous, it loads nothing and names the flag that settles it."
        })
public final class LoadCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "The file, which may be packed with gzip, zstd or bzip2.")
    private Path file = Path.of("");

    @Parameters(index = "1", paramLabel = "TABLE", description = "The table, as SQL names it.")
    private String table = "";

    @Mixin
    private DataOptions data = new DataOptions();

    @Mixin
    private LoadFlags flags = new LoadFlags();

    @Option(names = "--force", description = "Loads the file again, though the table has loaded it before.")
    private boolean force;

    @Override
    public Integer call() {
        Name name;
        try {
            name = SqlParser.name(table);
        } catch (SqlException e) {
            throw wrongUsage(
                    "'" + table + "' is not the name of a table. Use letters, digits and _, or double quotes.");
        }
        if (!Files.isRegularFile(file)) {
            throw new SqlException(
                    ErrorCode.NOT_FOUND,
                    Files.exists(file)
                            ? "'" + file + "' is not a plain file. Save it as one first, or use COPY INTO for a folder."
                            : "There is no file '" + file + "'.");
        }
        ProgressLine progress = new ProgressLine(err(), Terminals.present());
        try (Client client = data.connect()) {
            String outcome = new FileLoad(client, StagedFile.local(file), name, progress).run(flags.hints(), force);
            progress.clear();
            out().println(outcome);
            return 0;
        } finally {
            progress.clear();
        }
    }
}

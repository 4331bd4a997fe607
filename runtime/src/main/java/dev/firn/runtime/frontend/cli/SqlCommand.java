package dev.firn.runtime.frontend.cli;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.runtime.frontend.client.Client;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ./firn sql}. */
@Command(
        name = "sql",
        sortOptions = false,
        description = "Runs statements from a file, an argument or a pipe. On a terminal, starts a shell.")
public final class SqlCommand extends Subcommand {
    @Mixin
    private DataOptions data = new DataOptions();

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Runs the statements in a file.")
    private @Nullable Path file;

    @Option(
            names = {"-e", "--execute"},
            paramLabel = "SQL",
            description = "Runs these statements.")
    private @Nullable String sql;

    @Option(names = "--format", paramLabel = "table|csv|jsonl", description = "How to print results. Default: table.")
    private Format format = Format.TABLE;

    @Option(names = "--keep-going", description = "Goes on after a statement fails.")
    private boolean keepGoing;

    @Override
    public Integer call() throws IOException {
        if (file != null && sql != null) {
            throw wrongUsage("Give either -f or -e, not both.");
        }
        // Not flushed line by line, as the command's own writer is.
        ResultPrinter printer = format.printer(new PrintWriter(out(), false), err());
        try (Reader script = script();
                Client client = data.connect()) {
            if (file == null && sql == null && Terminals.present()) {
                Shell.run(client, printer);
                return 0;
            }
            return run(new StatementSplitter(script), client, printer) ? 0 : Main.FAILED;
        } catch (CharacterCodingException e) {
            err().println("firn: the script is not UTF-8 text. Save it as UTF-8 and run it again.");
            return Main.FAILED;
        }
    }

    private Reader script() throws IOException {
        if (sql != null) {
            return new StringReader(sql);
        }
        if (file != null && (!Files.isReadable(file) || Files.isDirectory(file))) {
            throw wrongUsage("Cannot read the file " + file + ".");
        }
        InputStream bytes = file == null ? System.in : Files.newInputStream(file);
        return new BufferedReader(new InputStreamReader(bytes, StandardCharsets.UTF_8.newDecoder()));
    }

    /** Whether every statement succeeded. */
    private boolean run(StatementSplitter script, Client client, ResultPrinter printer) throws IOException {
        boolean succeeded = true;
        // A program that feeds a pipe does not count lines, so its errors are placed within each statement.
        boolean placesInStatement = format == Format.JSONL && file == null && sql == null;
        for (Optional<SqlText> next = script.next(); next.isPresent(); next = script.next()) {
            SqlText statement = placesInStatement ? SqlText.of(next.get().sql()) : next.get();
            try {
                printer.succeeded(client.execute(statement.sql()));
            } catch (SqlException e) {
                printer.failed(e, statement, file == null ? "" : file + ", ");
                succeeded = false;
            }
            if ((!succeeded && !keepGoing) || printer.out.checkError()) {
                return false;
            }
        }
        if (client.inTransaction()) {
            printer.notice("The script ended inside a transaction, which is rolled back. End it with COMMIT.");
        }
        return succeeded;
    }
}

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
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code ./firn sql}. */
@Command(
        name = "sql",
        sortOptions = false,
        description = "Runs statements from a file, an argument or a pipe. On a terminal, starts a shell.")
public final class SqlCommand implements Subcommand {
    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private DataOptions where = new DataOptions();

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
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        if (file != null && sql != null) {
            throw new ParameterException(command, "Give either -f or -e, not both.");
        }
        // Not flushed line by line, as the command's own writer is.
        PrintWriter out = new PrintWriter(command.getOut(), false);
        ResultPrinter report = format.report(out, command.getErr());
        try (Reader script = script(command);
                Client client = where.connect()) {
            if (file == null && sql == null && Terminals.present()) {
                Shell.run(client, report);
                return 0;
            }
            return run(new StatementSplitter(script), client, report) ? 0 : Main.FAILED;
        } catch (CharacterCodingException e) {
            command.getErr().println("firn: the script is not UTF-8 text. Save it as UTF-8 and run it again.");
            return Main.FAILED;
        }
    }

    private Reader script(CommandLine command) throws IOException {
        if (sql != null) {
            return new StringReader(sql);
        }
        if (file != null && (!Files.isReadable(file) || Files.isDirectory(file))) {
            throw new ParameterException(command, "Cannot read the file " + file + ".");
        }
        InputStream bytes = file == null ? System.in : Files.newInputStream(file);
        return new BufferedReader(new InputStreamReader(bytes, StandardCharsets.UTF_8.newDecoder()));
    }

    /** Whether every statement succeeded. */
    private boolean run(StatementSplitter script, Client client, ResultPrinter report) throws IOException {
        boolean succeeded = true;
        // A program that feeds a pipe knows each statement, and not how many lines it has sent.
        boolean placesInStatement = format == Format.JSONL && file == null && sql == null;
        for (Optional<SqlText> next = script.next(); next.isPresent(); next = script.next()) {
            SqlText piece = placesInStatement ? SqlText.of(next.get().sql()) : next.get();
            try {
                report.succeeded(client.execute(piece.sql()));
            } catch (SqlException e) {
                report.failed(e, piece, file == null ? "" : file + ", ");
                succeeded = false;
            }
            if ((!succeeded && !keepGoing) || report.out.checkError()) {
                return false;
            }
        }
        if (client.inTransaction()) {
            report.notice("The script ended inside a transaction, which is rolled back. End it with COMMIT.");
        }
        return succeeded;
    }
}

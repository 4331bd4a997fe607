package dev.firn.runtime.frontend.cli;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.Secrets;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.runtime.frontend.client.Client;
import dev.firn.runtime.frontend.client.TextResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.InfoCmp;

/** The interactive shell: line editing, history, progress, and Ctrl-C to cancel. */
record Shell(Client client, ResultPrinter printer, Terminal terminal) {
    private static final Pattern QUIT = Pattern.compile("(?i)\\s*(!?(exit|quit)|\\\\q)\\s*;?\\s*");
    private static final Pattern HELP = Pattern.compile("(?i)\\s*(!?help|\\\\?\\?)\\s*;?\\s*");
    private static final String USAGE = "End a statement with ';'. Ctrl-C cancels it, Ctrl-R searches the history,"
            + " and Ctrl-D or 'exit' leaves.";
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(500);

    static void run(Client client, ResultPrinter printer) throws IOException {
        try (Terminal terminal =
                TerminalBuilder.builder().system(true).dumb(true).build()) {
            terminal.handle(Terminal.Signal.INT, signal -> client.cancel());
            terminal.writer().println("Firn, on " + client.place() + "\n" + USAGE);
            new Shell(client, printer, terminal).readLoop(client.historyFile());
        }
    }

    private void readLoop(Path history) {
        LineReader reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(Shell::parse)
                .history(new DefaultHistory() {
                    @Override
                    public void add(Instant time, String line) {
                        super.add(time, Secrets.masked(line));
                    }
                })
                .variable(LineReader.HISTORY_FILE, history)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .build();
        while (true) {
            try {
                String typed = reader.readLine(prompt());
                if (QUIT.matcher(typed).matches()) {
                    return;
                } else if (HELP.matcher(typed).matches()) {
                    terminal.writer().println(USAGE);
                } else {
                    execute(typed);
                }
            } catch (UserInterruptException e) {
                // Ctrl-C at the prompt only drops what was typed.
            } catch (EndOfFileException e) {
                return;
            }
        }
    }

    private String prompt() {
        String schema = client.currentSchema().orElse("firn").replace("%", "%%");
        return schema + (client.inTransaction() ? "*> " : "> ");
    }

    /** Asks for another line until the last statement has its semicolon. */
    private static ParsedLine parse(String typed, int cursor, Parser.ParseContext context) {
        if (context == Parser.ParseContext.ACCEPT_LINE
                && !QUIT.matcher(typed).matches()
                && !HELP.matcher(typed).matches()
                && !StatementSplitter.isComplete(typed)) {
            throw new EOFError(-1, -1, "The statement has no semicolon yet");
        }
        return new DefaultParser().quoteChars(new char[0]).escapeChars(null).parse(typed, cursor, context);
    }

    private void execute(String typed) {
        for (SqlText statement : StatementSplitter.split(typed)) {
            try {
                printer.succeeded(withProgress(statement.sql()));
            } catch (SqlException e) {
                printer.failed(e, statement, "");
                return;
            }
        }
    }

    private TextResult withProgress(String sql) {
        try {
            return client.execute(
                    sql,
                    PROGRESS_INTERVAL,
                    elapsed -> overwriteLine(
                            client.activity() + "... " + TablePrinter.time(elapsed) + " (Ctrl-C cancels)"));
        } finally {
            overwriteLine("");
        }
    }

    private void overwriteLine(String text) {
        if (terminal.getStringCapability(InfoCmp.Capability.clr_eol) != null) {
            int room = Math.max(0, terminal.getWidth() - 1);
            terminal.writer().print('\r' + text.substring(0, Math.min(text.length(), room)));
            terminal.puts(InfoCmp.Capability.clr_eol);
            terminal.flush();
        }
    }
}

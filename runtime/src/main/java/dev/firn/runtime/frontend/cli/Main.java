package dev.firn.runtime.frontend.cli;

import com.typesafe.config.ConfigException;
import dev.firn.planner.error.SqlException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What {@code ./firn} runs. */
@Command(
        name = "firn",
        description = "Keeps the result of a SELECT fresh, incrementally and exactly.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:done", "1:a statement failed, or damage was found", "2:wrong usage"})
public final class Main {
    static final int FAILED = 1;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Main() {}

    public static void main(String[] args) {
        Logging.silence();
        HeapWatchdog.start();
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        CommandLine line = new CommandLine(new Main());
        ServiceLoader.load(Subcommand.class).forEach(line::addSubcommand);
        return line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(utf8(FileDescriptor.out))
                .setErr(utf8(FileDescriptor.err))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof ConfigException) {
                        command.getErr().println("firn: " + failure.getMessage());
                        return CommandLine.ExitCode.USAGE;
                    }
                    if (!(failure instanceof SqlException)) {
                        throw failure;
                    }
                    command.getErr().println("firn: " + failure.getMessage());
                    return FAILED;
                });
    }

    private static PrintWriter utf8(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
    }
}

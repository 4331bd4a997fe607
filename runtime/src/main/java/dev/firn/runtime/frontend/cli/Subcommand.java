package dev.firn.runtime.frontend.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * A command of {@code ./firn}: a picocli {@code @Command}, listed in {@code META-INF/services}. It returns the exit
 * status. A {@code SqlException} that it throws is printed, and gives status 1.
 */
public abstract class Subcommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    protected final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    protected final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    /** The failure that prints the message with the command's help, and gives status 2. */
    protected final ParameterException wrongUsage(String message) {
        return new ParameterException(requireNonNull(spec).commandLine(), message);
    }
}

package dev.firn.runtime.frontend.cli;

import dev.firn.planner.error.Position;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlText;
import dev.firn.runtime.frontend.client.TextResult;
import java.io.PrintWriter;

/** Prints what became of each statement, and flushes it. Only results go to {@code out}. */
abstract class ResultPrinter {
    private static final int MAX_QUOTED_LINE = 200;

    final PrintWriter out;
    private final PrintWriter err;

    ResultPrinter(PrintWriter out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    abstract void write(TextResult result);

    final void succeeded(TextResult result) {
        try (result) {
            result.notices().forEach(this::notice);
            write(result);
        }
        out.flush();
    }

    final void notice(String notice) {
        err.println("Notice: " + notice);
        err.flush();
    }

    /** Prints an error with its place in the script. The name of the script is empty, or ends in a comma and a blank. */
    void failed(SqlException failure, SqlText statement, String script) {
        Problem problem = failure.problem();
        Position place = problem.position();
        String origin = place == null
                ? "line " + statement.start().line()
                : String.valueOf(inScript(problem, statement).position());
        err.printf(
                "Error %s (%s) at %s%s: %s%n",
                failure.code().number(), failure.code().sqlState(), script, origin, problem.message());
        if (place != null) {
            statement
                    .sql()
                    .lines()
                    .skip(Math.max(0, place.line() - 1))
                    .findFirst()
                    .filter(line -> line.length() <= MAX_QUOTED_LINE)
                    .ifPresent(line -> err.printf(
                            "  %s%n  %s^%n", line.replace('\t', ' '), " ".repeat(Math.max(0, place.column() - 1))));
        }
        err.flush();
    }

    /** The problem with its place counted from the start of the script. */
    static Problem inScript(Problem problem, SqlText statement) {
        Position place = problem.position();
        if (place == null) {
            return problem;
        }
        Position start = statement.start();
        int column = place.line() == 1 ? start.column() + place.column() - 1 : place.column();
        return new Problem(problem.code(), problem.message(), new Position(start.line() + place.line() - 1, column));
    }
}

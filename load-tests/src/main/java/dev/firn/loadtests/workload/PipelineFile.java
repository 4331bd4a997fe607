package dev.firn.loadtests.workload;

import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * A user's own pipeline: statements that set it up, a line {@code -- writes}, and statements to run again and again. In
 * those, {@code {n}} stands for a number that no earlier write had, and each {@code {random}} for one from 0 to 999.
 */
public record PipelineFile(List<String> setUp, List<String> writes) implements Pipeline {
    private static final Pattern DIVIDER = Pattern.compile("(?im)^-- *writes *\\r?$");
    private static final Pattern RANDOM = Pattern.compile("\\{random}");

    public static PipelineFile read(Path file) {
        try {
            return parse(Files.readString(file), file.toString());
        } catch (IOException e) {
            throw FileErrors.cannot("read", file, e);
        }
    }

    public static PipelineFile parse(String text, String name) {
        String[] parts = DIVIDER.split(text, 2);
        if (parts.length < 2 || statements(parts[1]).isEmpty()) {
            throw new SqlException(
                    ErrorCode.BAD_FILE,
                    name
                            + " has no writes. Put a line '-- writes' after its set-up, and then the statements to repeat.");
        }
        return new PipelineFile(statements(parts[0]), statements(parts[1]));
    }

    private static List<String> statements(String script) {
        return Lists.map(StatementSplitter.split(script), SqlText::sql);
    }

    @Override
    public List<String> round(long number, Random random) {
        return Lists.map(
                writes,
                sql -> RANDOM.matcher(sql.replace("{n}", Long.toString(number)))
                        .replaceAll(found -> Integer.toString(random.nextInt(1000))));
    }
}

package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * SQL with what it should give. A statement ends with a semicolon at the end of a line and must succeed. Lines after it
 * say more:
 *
 * <pre>
 * = a | 1 | NULL   a row of the result, which has no others; in order if the statement has ORDER BY
 * = (none)         no rows
 * ~ text           the result or a notice holds the text
 * ! text           it fails, and the code or the message holds the text
 * ...              it is repeated until the lines hold
 * + 90             then so many seconds pass, on a manual clock
 * </pre>
 */
public final class ScriptFile {
    private ScriptFile() {}

    private record Step(int line, String sql, List<String> checks) {
        List<String> marked(String mark) {
            return checks.stream()
                    .filter(check -> check.startsWith(mark))
                    .map(check -> check.substring(mark.length()).strip())
                    .toList();
        }
    }

    /** Runs every statement, and then fails with all that went wrong. */
    public static void run(Path file, Connection connection, Consumer<Duration> pass) throws IOException {
        List<String> complaints = new ArrayList<>();
        for (Step step : steps(Files.readAllLines(file))) {
            try {
                if (step.marked("...").isEmpty()) {
                    check(connection, step);
                } else {
                    await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> check(connection, step));
                }
                step.marked("+").forEach(seconds -> pass.accept(Duration.ofSeconds(Long.parseLong(seconds))));
            } catch (AssertionError | RuntimeException e) {
                complaints.add(file.getFileName() + ":" + step.line() + ": "
                        + e.getMessage().strip().replaceAll("\\s+", " "));
            }
        }
        assertThat(complaints)
                .withFailMessage(() -> String.join("\n", complaints))
                .isEmpty();
    }

    private static void check(Connection connection, Step step) {
        if (!step.marked("!").isEmpty()) {
            assertThatThrownBy(() -> connection.execute(step.sql()))
                    .isInstanceOfSatisfying(
                            FirnException.class,
                            e -> assertThat(e.code() + " " + e.getMessage()).contains(step.marked("!")));
            return;
        }
        Result result = connection.execute(step.sql());
        step.marked("~")
                .forEach(text -> assertThat(result + " " + result.notices()).contains(text));
        if (!step.marked("=").isEmpty()) {
            Stream<String> actual = result.text().stream()
                    .map(row -> row.stream()
                            .map(cell -> cell == null ? "NULL" : cell)
                            .collect(Collectors.joining(" | "))
                            .strip());
            Stream<String> expected = step.marked("=").stream().filter(row -> !row.equals("(none)"));
            boolean ordered = step.sql().contains("ORDER BY");
            assertThat((ordered ? actual : actual.sorted()).toList())
                    .isEqualTo((ordered ? expected : expected.sorted()).toList());
        }
    }

    private static List<Step> steps(List<String> lines) {
        List<Step> steps = new ArrayList<>();
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (sql.isEmpty() && line.matches("[=~!+] .*|\\.\\.\\.")) {
                steps.get(steps.size() - 1).checks().add(line);
            } else if (!sql.isEmpty() || !(line.isBlank() || line.startsWith("--"))) {
                sql.append(line).append('\n');
                if (line.endsWith(";")) {
                    steps.add(new Step(i + 1, sql.toString(), new ArrayList<>()));
                    sql.setLength(0);
                }
            }
        }
        assertThat(sql).as("text after the last semicolon").isEmpty();
        return steps;
    }
}

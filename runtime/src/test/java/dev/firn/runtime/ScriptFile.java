package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a SQL script and checks what each statement gives. docs/testing.md describes the notation. */
public final class ScriptFile {
    /** The folder of all scripts but those of released data folders. */
    public static final Path FOLDER = Path.of("src/test/resources/scripts");

    private static final Pattern QUOTED_OR_PARENTHESIZED = Pattern.compile("'[^']*'|\\([^()']*\\)");

    private ScriptFile() {}

    /** A statement, the line on which it ends, and the lines of checks that follow it. */
    public record Step(int line, String sql, List<String> checks) {
        List<String> marked(String mark) {
            return checks.stream()
                    .filter(check -> check.startsWith(mark))
                    .map(check -> check.substring(mark.length()).strip())
                    .toList();
        }
    }

    /** The scripts in a folder, by name. */
    public static List<Path> in(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".sql"))
                    .sorted()
                    .toList();
        }
    }

    /** Runs a script on the real clock. */
    public static void run(Path file, Connection connection) throws IOException {
        run(file, connection, time -> fail("This script runs on the real clock."));
    }

    /** Runs every statement, and then fails with all that went wrong. */
    public static void run(Path file, Connection connection, Consumer<Duration> pass) throws IOException {
        run(file, connection, pass, Map.of());
    }

    /** The same for a script that must not be edited, with other lines in place of some of its checks. */
    public static void run(Path file, Connection connection, Consumer<Duration> pass, Map<String, List<String>> amended)
            throws IOException {
        List<String> complaints = new ArrayList<>();
        for (Step written : steps(file)) {
            Step step = new Step(
                    written.line(),
                    written.sql(),
                    Lists.flatMap(written.checks(), check -> amended.getOrDefault(check, List.of(check))));
            try {
                if (step.marked("...").isEmpty()) {
                    check(connection, step);
                } else {
                    await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> check(connection, step));
                }
                step.marked("+").forEach(seconds -> pass.accept(Duration.ofSeconds(Long.parseLong(seconds))));
            } catch (AssertionError | RuntimeException e) {
                complaints.add(file.getFileName() + ":" + step.line() + ": "
                        + String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " "));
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
        for (String names : step.marked(":")) {
            assertThat(String.join(" | ", Lists.map(result.columns(), column -> column.name())))
                    .isEqualTo(names);
        }
        step.marked("~")
                .forEach(text -> assertThat(result + " " + result.notices()).contains(text));
        if (!step.marked("=").isEmpty()) {
            Stream<String> actual = result.text().stream()
                    .map(row -> row.stream()
                            .map(cell -> cell == null ? "NULL" : cell)
                            .collect(Collectors.joining(" | "))
                            .strip());
            Stream<String> expected = step.marked("=").stream().filter(row -> !row.equals("(none)"));
            boolean ordered = isOrdered(step.sql());
            assertThat((ordered ? actual : actual.sorted()).toList())
                    .isEqualTo((ordered ? expected : expected.sorted()).toList());
        }
    }

    /** An ORDER BY in a window or a subquery does not order the result. */
    private static boolean isOrdered(String sql) {
        String outer = QUOTED_OR_PARENTHESIZED.matcher(sql).replaceAll("");
        return outer.equals(sql) ? sql.contains("ORDER BY") : isOrdered(outer);
    }

    public static List<Step> steps(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        List<Step> steps = new ArrayList<>();
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (sql.isEmpty() && line.matches("[=:~!+] .*|\\.\\.\\.")) {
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

package dev.firn.runtime.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command line's contract. What needs real streams and a real lock runs in processes of its own. */
class CommandLineTest {
    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stopProcesses() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Process sql(String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of("sql", "--data", folder.resolve("data").toString()));
        command.addAll(List.of(arguments));
        started.add(new ProcessBuilder(command).start());
        return started.get(started.size() - 1);
    }

    private static String all(InputStream stream) throws IOException {
        return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    }

    private static String ask(Process process, String statement) throws IOException {
        Writer input = process.outputWriter(StandardCharsets.UTF_8);
        input.write(statement);
        input.flush();
        return process.inputReader(StandardCharsets.UTF_8).readLine();
    }

    @Test
    @Timeout(180)
    void answersEachStatementFromAPipeAndKeepsItThroughAKill() throws Exception {
        Process first = sql("--format", "jsonl", "--keep-going");
        assertThat(ask(first, "CREATE TABLE notes (word VARCHAR, n NUMBER(4,1));"))
                .startsWith("{\"ok\":true,");
        assertThat(ask(first, "SELECT * FROM nots;"))
                .startsWith(
                        "{\"ok\":false,\"error\":{\"code\":\"002003\",\"sqlstate\":\"42S02\",\"message\":\"At line 1, column 15")
                .contains("Did you mean NOTES?");
        assertThat(ask(first, "INSERT INTO notes VALUES ('snø; \"is\"', 2), (NULL, 3);"))
                .contains("\"rows\":[[\"2\"]]");

        Process intruder = sql("-e", "SELECT 1");
        assertThat(all(intruder.getErrorStream())).contains("in use by another process (pid " + first.pid() + ")");
        assertThat(intruder.waitFor()).isEqualTo(1);

        first.destroyForcibly().waitFor();
        Path script = Files.writeString(
                folder.resolve("job.sql"), "SELECT * FROM notes ORDER BY n;\nSELECT 1 / 0;\nSELECT 2;");
        Process second = sql("--format", "jsonl", "-f", script.toString());
        assertThat(all(second.getInputStream()).lines())
                .satisfiesExactly(
                        line -> assertThat(line.replaceFirst(":[0-9.]+}$", ":T}"))
                                .isEqualTo("{\"ok\":true,\"columns\":[\"WORD\",\"N\"],"
                                        + "\"rows\":[[\"snø; \\\"is\\\"\",\"2.0\"],[null,\"3.0\"]],\"elapsed_ms\":T}"),
                        line -> assertThat(line).contains("\"code\":\"100051\""));
        assertThat(all(second.getErrorStream())).isEmpty();
        assertThat(second.waitFor()).isEqualTo(1);
        assertThat(folder.resolve("data/firn.log")).exists();
    }

    @ParameterizedTest
    @CsvSource({
        "'', Missing required subcommand",
        "sqll, Did you mean",
        "sql --format xml, --format",
        "sql -f a.sql -e x, either -f or -e",
        "sql -f no-such-file.sql, Cannot read the file",
        "sql --url 127.0.0.1:8080 -e x, such as http://",
        "sql --url http://127.0.0.1:8080 --data d -e x, either --data or --url",
        "serve --port 70000, firn.server.port",
        "serve --config no-such-file.conf, Cannot read the file"
    })
    void wrongUsageExitsWithTwo(String arguments, String complaint) {
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setErr(new PrintWriter(err))
                .execute(arguments.isEmpty() ? new String[0] : arguments.split(" ", -1));

        assertThat(status).isEqualTo(2);
        assertThat(err.toString()).contains(complaint);
    }
}

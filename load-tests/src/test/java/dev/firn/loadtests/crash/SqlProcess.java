package dev.firn.loadtests.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.runtime.frontend.cli.Main;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** {@code firn sql} in a process of its own, fed through a pipe. */
final class SqlProcess implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long LIFETIME_MINUTES = 5;

    private final Process process;
    private final BufferedWriter statements;
    private final BufferedReader results;

    SqlProcess(Path data, Path log) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !option.startsWith("-agent"))
                .forEach(command::add);
        // A killed process cannot clear its temporary files away.
        command.add("-Djava.io.tmpdir=" + log.getParent());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of("sql", "--data", data.toString(), "--format", "jsonl"));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        statements = process.outputWriter(StandardCharsets.UTF_8);
        results = process.inputReader(StandardCharsets.UTF_8);
        killAfter(Duration.ofMinutes(LIFETIME_MINUTES));
    }

    /** Sends SIGKILL, as {@code kill -9} does. */
    void killAfter(Duration delay) {
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS)
                .execute(process.toHandle()::destroyForcibly);
    }

    /** The rows of a statement that must succeed, with their cells joined by bars; none if the process died first. */
    Optional<List<String>> attempt(String sql) throws IOException {
        String line;
        try {
            statements.write(sql + ";\n");
            statements.flush();
            line = results.readLine();
        } catch (IOException died) {
            return Optional.empty();
        }
        if (line == null || !line.endsWith("}")) {
            return Optional.empty();
        }
        JsonNode result = JSON.readTree(line);
        assertThat(result.get("ok").asBoolean()).as("%s gave %s", sql, line).isTrue();
        return Optional.of(result.get("rows")
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::asText).collect(Collectors.joining("|")))
                .toList());
    }

    List<String> run(String sql) throws IOException {
        return attempt(sql).orElseThrow(() -> new AssertionError("The process died during " + sql));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

package dev.firn.loadtests.peer;

import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Flink in a JVM of its own, from the jars that the Maven profile {@code flink} gathers.
 *
 * @param folder where scripts and checkpoints go
 */
public record FlinkPeer(Path jars, Path folder) {

    /** A job's time, and the last row of its query. */
    public record Run(double millis, List<BigDecimal> numbers) {}

    /** Runs a small job to warm the JVM, and then the measured one. Each is statements that end in a query. */
    public Run run(String backend, int miniBatch, List<String> warmUp, List<String> job)
            throws IOException, InterruptedException {
        Path output = folder.resolve("flink.out");
        Path log = folder.resolve("flink.log");
        Process flink = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx8g",
                        "-XX:+UseParallelGC",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "-cp",
                        jars + "/*",
                        "dev.firn.flink.FlinkJob",
                        backend,
                        String.valueOf(miniBatch),
                        script("warm-up", warmUp),
                        script("job", job))
                .redirectOutput(output.toFile())
                .redirectError(log.toFile())
                .start();
        try {
            if (flink.waitFor() != 0) {
                throw new IllegalStateException("Flink failed:\n" + Files.readString(log));
            }
        } finally {
            flink.destroy();
        }
        List<BigDecimal> numbers = Lists.map(
                List.of(Files.readAllLines(output).get(1).split(" ", -1)),
                cell -> new BigDecimal(cell).stripTrailingZeros());
        return new Run(numbers.get(0).doubleValue(), numbers.subList(1, numbers.size()));
    }

    private String script(String name, List<String> statements) throws IOException {
        return Files.writeString(folder.resolve(name + ".sql"), String.join("\n\n", statements))
                .toString();
    }
}

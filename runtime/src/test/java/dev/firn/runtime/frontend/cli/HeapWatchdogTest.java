package dev.firn.runtime.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.thread.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HeapWatchdogTest {
    @TempDir
    Path folder;

    /** Runs the command line. At the first byte of its input it fills the heap for good, and itself lives on. */
    static final class Leaking {
        private static Object[] leaked = {};

        private Leaking() {}

        public static void main(String[] args) throws IOException {
            Threads.named("command").newThread(() -> Main.main(args)).start();
            LockSupport.parkNanos(1);
            boolean leaks = System.in.read() >= 0;
            while (leaks) {
                try {
                    leaked = new Object[] {leaked, new byte[1000]};
                } catch (OutOfMemoryError full) {
                    LockSupport.park();
                }
            }
        }
    }

    private Process start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("@../jvm.options", "-Xmx128m", "-XX:TieredStopAtLevel=1", Leaking.class.getName()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--data", folder.resolve("data").toString()));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectError(folder.resolve("err").toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("FIRN_PASSWORD", "a long enough password");
        return builder.start();
    }

    @Test
    void aServerWhoseHeapStaysFullExitsWithOne() throws IOException, InterruptedException {
        Process server = start("serve", "--port", "0");
        try {
            assertThat(server.inputReader(UTF_8).readLine()).contains("listening");
            server.getOutputStream().write('\n');
            server.getOutputStream().flush();

            assertThat(server.waitFor(90, TimeUnit.SECONDS)).isTrue();
            assertThat(server.exitValue()).isEqualTo(1);
            assertThat(folder.resolve("err")).content().contains("the Java heap is full");
        } finally {
            server.destroyForcibly();
        }
    }

    @Test
    void oneStatementThatAsksForTooMuchOnlyFails() throws IOException {
        Process shell = start(
                "sql",
                "--keep-going",
                "-e",
                "SELECT ARRAY_SIZE(SPLIT(REPEAT('a,', 8000000), ',')), REPEAT('x', 16000000) FROM TABLE(GENERATOR(ROWCOUNT => 16));"
                        + " SELECT 'goes ' || 'on'");
        try {
            assertThat(shell.inputReader(UTF_8).lines()).anyMatch(line -> line.contains("goes on"));
            assertThat(folder.resolve("err")).content().contains("heap").doesNotContain("Firn stops");
        } finally {
            shell.destroyForcibly();
        }
    }
}

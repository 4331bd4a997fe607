package dev.firn.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles and runs the Java blocks of each page of the manual, in order, as the body of one method. A line that ends
 * in {@code // prints TEXT} must do so.
 */
class JavaExamplesTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\\n(.*?)^```$");
    private static final Pattern PRINTS = Pattern.compile("// prints (.*)");
    private static final String PROGRAM = """
            import akka.actor.typed.*;
            import akka.actor.typed.javadsl.*;
            import akka.pattern.StatusReply;
            import akka.stream.javadsl.*;
            import dev.firn.actors.api.*;
            import dev.firn.runtime.*;
            import dev.firn.runtime.testkit.*;
            import java.math.*;
            import java.nio.file.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;
            import org.apache.arrow.memory.*;
            import org.apache.arrow.vector.*;
            import org.apache.arrow.vector.ipc.*;

            public class Page {
                public static void run(Path folder, java.io.PrintStream out) throws Exception {
            %s
                }
            }
            """;

    static Stream<Path> pages() throws IOException {
        try (Stream<Path> pages = Files.list(Path.of("../docs"))) {
            List<Path> found = new ArrayList<>();
            for (Path page : pages.filter(path -> path.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                if (BLOCK.matcher(Files.readString(page)).find()) {
                    found.add(page);
                }
            }
            return found.stream();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void run(Path page, @TempDir Path folder) throws Exception {
        String code = BLOCK.matcher(Files.readString(page))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        Path source = Files.writeString(
                folder.resolve("Page.java"),
                PROGRAM.formatted(code.replace("Path.of(", "folder.resolve(").replace("System.out", "out")));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        output,
                        output,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());
        assertThat(status).as(output.toString(UTF_8)).isZero();

        output.reset();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            loader.loadClass("Page")
                    .getMethod("run", Path.class, PrintStream.class)
                    .invoke(null, folder, new PrintStream(output, true, UTF_8));
        }

        assertThat(output.toString(UTF_8).lines())
                .containsSubsequence(PRINTS.matcher(code)
                        .results()
                        .map(line -> line.group(1))
                        .toList());
    }
}

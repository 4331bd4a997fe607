package dev.firn.runtime;

import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs each {@link ScriptFile} of {@code src/test/resources/scripts} in a database of its own. */
@ExtendWith(SharedFirn.class)
class ScriptTest {
    @TestFactory
    Stream<DynamicTest> scripts(Firn firn) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/scripts"))) {
            return files.sorted().toList().stream()
                    .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> run(firn, file)));
        }
    }

    private static void run(Firn firn, Path file) throws IOException {
        try (Connection connection = SharedFirn.isolated(firn)) {
            String schema = connection.currentSchema().orElseThrow();
            ScriptFile.run(file, connection, time -> fail("These scripts run on the real clock."));
            connection.execute("DROP DATABASE IF EXISTS " + schema.substring(0, schema.indexOf('.')));
        }
    }
}

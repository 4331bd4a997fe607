package dev.firn.runtime;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;

/** Runs each {@link ScriptFile} in a database of its own. */
@ExtendWith(SharedFirn.class)
class ScriptTest {
    @TestFactory
    Stream<DynamicTest> scripts(Firn firn) throws IOException {
        return ScriptFile.in(ScriptFile.FOLDER).stream()
                .map(file -> test(file, () -> {
                    try (Connection connection = SharedFirn.isolated(firn)) {
                        String schema = connection.currentSchema().orElseThrow();
                        ScriptFile.run(file, connection);
                        connection.execute("DROP DATABASE IF EXISTS " + schema.substring(0, schema.indexOf('.')));
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> language(Firn firn) throws IOException {
        return ScriptFile.in(ScriptFile.FOLDER.resolve("language")).stream()
                .map(file -> test(file, () -> {
                    try (Connection connection = firn.connect()) {
                        ScriptFile.run(ScriptFile.FOLDER.resolve("language/setup/shop.sql"), connection);
                        ScriptFile.run(file, connection);
                        connection.execute("DROP DATABASE shop");
                    }
                }));
    }

    private static DynamicTest test(Path file, Executable body) {
        return DynamicTest.dynamicTest(file.getFileName().toString(), body);
    }
}

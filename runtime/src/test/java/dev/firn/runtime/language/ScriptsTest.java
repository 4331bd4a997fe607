package dev.firn.runtime.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScriptsTest {
    private static final Pattern ORDERED = Pattern.compile("ORDER BY (?:[^()\\n]|\\((?:[^()]|\\([^()]*\\))*\\))*$");
    private static Firn firn;

    @BeforeAll
    static void open(@TempDir Path folder) {
        firn = Firn.open(folder);
    }

    @AfterAll
    static void close() {
        firn.close();
    }

    static List<String> scripts() {
        return Script.NAMES;
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void givesTheRowsAndErrorsOfItsScript(String name) throws IOException {
        try (Connection connection = Script.connect(firn)) {
            Assertions.assertAll(Script.read(name).steps().stream().<Executable>map(step -> () -> {
                try {
                    check(connection, step);
                } catch (RuntimeException | AssertionError e) {
                    throw new AssertionError(name + ".sql:" + step.line() + ": " + e, e);
                }
            }));
        }
    }

    private static void check(Connection connection, Script.Step step) {
        if (!step.marked("--!").isEmpty()) {
            assertThatThrownBy(() -> connection.execute(step.sql()))
                    .isInstanceOf(FirnException.class)
                    .hasMessageContaining(step.marked("--!").get(0));
            return;
        }
        Result result = connection.execute(step.sql());
        for (String names : step.marked("--=")) {
            assertThat(String.join("|", Lists.map(result.columns(), column -> column.name())))
                    .isEqualTo(names);
        }
        List<String> rows = Lists.map(
                result.text(),
                row -> String.join("|", Lists.map(row, cell -> Objects.requireNonNullElse(cell, "NULL"))));
        if (step.sql().matches("(?s)(SELECT|WITH|\\().*")) {
            if (ORDERED.matcher(step.sql()).find()) {
                assertThat(rows).containsExactlyElementsOf(step.marked("-->"));
            } else {
                assertThat(rows).containsExactlyInAnyOrderElementsOf(step.marked("-->"));
            }
        }
    }
}

package dev.firn.planner.function.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds {@code docs/functions.md} to the function table. */
class FunctionReferenceTest {
    private static final Path PAGE = Path.of("..", "docs", "functions.md");
    private static final String INTRODUCTION = """
            # Functions

            Firn has %d built-in function names. Brackets mark an argument that may be left out, with its default. A scalar function
            is NULL when an argument is, unless its line says otherwise or it chooses between values or builds an array or object.
            Every aggregate also takes `OVER (...)`. [Values](values.md) has the types, casts, format models and date parts.

            Small refreshes and statements run [inline](architecture.md#two-executors), without DuckDB. A function marked "Needs DuckDB" gives the
            same results, but adds some milliseconds to each of them. `EXPLAIN` names what else in a query needs DuckDB.

            This page is generated from the function table:
            `mvn test -pl planner -Dtest=FunctionReferenceTest -Dfirn.docs.write=true`.
            """;
    private static final String HEADER = "\n| Function | Also named | Gives |\n|---|---|---|\n";

    @Test
    void referenceIsCurrent() throws IOException {
        if (Boolean.getBoolean("firn.docs.write")) {
            Files.writeString(PAGE, page());
        }
        assertThat(Files.readString(PAGE).equals(page()))
                .as(
                        "docs/functions.md is stale. Run: mvn test -pl planner -Dtest=FunctionReferenceTest -Dfirn.docs.write=true")
                .isTrue();
    }

    private static String page() {
        StringBuilder page = new StringBuilder(INTRODUCTION.formatted(
                Functions.names().size() + TableFunctions.names().size()));
        for (FunctionFamily family : Functions.FAMILIES) {
            page.append("\n## ").append(family.title()).append('\n').append(HEADER);
            family.entries()
                    .forEach(entry -> page.append(row(
                            entry.names(), entry.signature(), entry.description() + notes(entry) + executor(entry))));
        }
        page.append("\n## Table functions\n").append(HEADER);
        TableFunctions.DEFINITIONS.forEach(
                function -> page.append(row(List.of(function.name()), function.signature(), function.description())));
        return page.toString();
    }

    private static String row(List<String> names, Signature signature, String description) {
        return "| `" + names.get(0) + signature + "` | " + String.join(", ", names.subList(1, names.size())) + " | "
                + description + " |\n";
    }

    private static String executor(FunctionEntry entry) {
        List<Boolean> needs = SampleCalls.needDuckDb(entry);
        return needs.isEmpty() || needs.contains(false) ? "" : " Needs DuckDB.";
    }

    private static String notes(FunctionEntry entry) {
        return entry.traits().stream()
                .sorted()
                .map(trait -> switch (trait) {
                    case VOLATILE -> " Volatile.";
                    case CLOCK -> " Reads the clock.";
                    case DISTINCT, WITHIN_GROUP, IGNORE_NULLS ->
                        " Takes " + trait.name().replace('_', ' ') + ".";
                    case STAR -> " Takes `*`.";
                    case NAMED_STAR, ROW_STAR -> "";
                })
                .collect(Collectors.joining());
    }
}

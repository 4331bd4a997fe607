package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to the product: its SQL runs, and its links lead somewhere. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern SQL = Pattern.compile("(?ms)^ *```sql\n(.*?)^ *```");
    private static final Pattern JAVA = Pattern.compile("(?ms)^```java\n(.*?)^```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

    static List<String> pages() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CONTRIBUTING.md"), files.map(file -> "docs/" + file.getFileName()))
                    .filter(name -> name.endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    static List<String> pagesWithSql() throws IOException {
        return Lists.filter(
                pages(), page -> SQL.matcher(read(ROOT.resolve(page))).find());
    }

    @ParameterizedTest
    @MethodSource("pagesWithSql")
    void theSqlOfAPageRunsInOrderOnANewFolder(String page, @TempDir Path data) {
        try (Firn firn = Firn.open(data);
                Connection connection = firn.connect()) {
            SQL.matcher(read(ROOT.resolve(page)))
                    .results()
                    .forEach(block -> assertThatCode(() -> connection.executeScript(block.group(1)))
                            .as("%s: %s", page, block.group(1))
                            .doesNotThrowAnyException());
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadToFilesAndHeadings(String page) {
        Path file = ROOT.resolve(page);
        LINK.matcher(read(file).replaceAll("(?s)```.*?```|`[^`]*`", ""))
                .results()
                .forEach(link -> {
                    Path target = link.group(1).isEmpty() ? file : file.resolveSibling(link.group(1));
                    assertThat(target).as(page).exists();
                    if (!link.group(2).isEmpty()) {
                        assertThat(anchors(target))
                                .as("%s links to %s", page, target)
                                .contains(link.group(2));
                    }
                });
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(read(ROOT.resolve("README.md")))
                .contains(Lists.map(Lists.minus(pages(), List.of("README.md")), page -> "(" + page + ")"));
    }

    @Test
    void theGuideForContributorsQuotesThePlannerAsItIs() throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve("planner/src/main/java"))) {
            List<String> sources = files.filter(Files::isRegularFile)
                    .map(file -> withoutBlanks(read(file)))
                    .toList();
            assertThat(JAVA.matcher(read(ROOT.resolve("CONTRIBUTING.md")))
                            .results()
                            .map(block -> withoutBlanks(block.group(1))))
                    .isNotEmpty()
                    .allMatch(quote -> sources.stream().anyMatch(source -> source.contains(quote)));
        }
    }

    private static String withoutBlanks(String code) {
        return code.replaceAll("\\s+", "");
    }

    private static List<String> anchors(Path page) {
        return read(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static String read(Path page) {
        try {
            return Files.readString(page);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

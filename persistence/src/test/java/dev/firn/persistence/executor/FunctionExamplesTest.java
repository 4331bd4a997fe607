package dev.firn.persistence.executor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.firn.persistence.version.ExecutorUse;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the examples under {@code functions/} inline, and on DuckDB in every width, and checks values and physical types.
 *
 * <p>A line is the text after SELECT, an arrow, and the rows: cells parted by {@code " | "}, rows by {@code " ; "}, or
 * {@code !CODE words} for an error. An argument in backticks is tried as a constant and as a column, and also as NULL,
 * which must give NULL unless the arrow is {@code ~>}. A line {@code SET zone weekStart weekPolicy} changes the settings.
 */
class FunctionExamplesTest {
    private static final List<String> FILES =
            List.of("numbers", "conversions", "strings", "times", "nanoseconds", "json", "aggregates");
    private static final Pattern LINE = Pattern.compile("(.*) ([=~])> (.*)");
    private static final Pattern ARGUMENT = Pattern.compile("`([^`]*)`");
    private static final Instant NOW = Instant.parse("2031-07-01T03:04:05.678Z");

    private static Executor executor;

    private record Example(String select, boolean strict, String expected, Settings settings) {
        List<String> arguments() {
            return ARGUMENT.matcher(select)
                    .results()
                    .map(found -> found.group(1))
                    .toList();
        }

        String with(IntFunction<String> argument) {
            AtomicInteger place = new AtomicInteger();
            return ARGUMENT.matcher(select)
                    .replaceAll(found -> Matcher.quoteReplacement(argument.apply(place.getAndIncrement())));
        }

        /** With the argument at that place NULL; -1 leaves them all. */
        String constants(int nullAt) {
            return "SELECT "
                    + with(i -> i == nullAt ? "NULL" : "(" + arguments().get(i) + ")");
        }

        /** A row with the arguments, and then a row with each of them NULL. */
        String columns(boolean nulls) {
            List<String> rows = IntStream.range(-1, nulls ? arguments().size() : 0)
                    .mapToObj(row -> IntStream.range(0, arguments().size())
                            .mapToObj(i -> i == row ? "NULL" : arguments().get(i))
                            .collect(Collectors.joining(", ", "(" + row + ", ", ")")))
                    .toList();
            return "SELECT " + with(i -> "column" + (i + 2)) + " FROM VALUES " + String.join(", ", rows)
                    + " ORDER BY column1";
        }
    }

    @BeforeAll
    static void open(@TempDir Path folder) {
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 1L << 30, 1));
    }

    @AfterAll
    static void close() {
        executor.close();
    }

    @TestFactory
    Stream<DynamicTest> examplesHold() throws IOException {
        return examples().stream().map(example -> DynamicTest.dynamicTest(example.select, () -> check(example)));
    }

    @Test
    void everyFunctionHasAnExample() throws IOException {
        Set<Builtin> called = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Example example : examples()) {
            if (!example.expected.startsWith("!")) {
                bind(example.constants(-1), example.settings)
                        .calls()
                        .keySet()
                        .forEach(name -> Functions.find(name).ifPresent(called::add));
            }
        }
        assertThat(Functions.names())
                .hasSizeGreaterThan(300)
                .filteredOn(name -> !called.contains(Functions.find(name).orElseThrow()))
                .isEmpty();
    }

    private static List<Example> examples() throws IOException {
        List<Example> examples = new ArrayList<>();
        for (String file : FILES) {
            Settings settings = Settings.DEFAULT;
            for (String line :
                    Resources.readLines(Resources.getResource("functions/" + file + ".txt"), StandardCharsets.UTF_8)) {
                Matcher parts = LINE.matcher(line);
                if (line.startsWith("SET ")) {
                    List<String> words = Splitter.on(' ').splitToList(line);
                    settings =
                            new Settings(words.get(1), Integer.parseInt(words.get(2)), Integer.parseInt(words.get(3)));
                } else if (!line.isBlank() && !line.startsWith("#")) {
                    assertThat(parts.matches()).as(line).isTrue();
                    examples.add(new Example(parts.group(1), parts.group(2).equals("="), parts.group(3), settings));
                }
            }
        }
        return examples;
    }

    private static void check(Example example) {
        verify(example, example.constants(-1), () -> inline(example.constants(-1), example.settings));
        if (!example.arguments().isEmpty()) {
            verify(example, example.columns(false), () -> inline(example.columns(false), example.settings));
        }
        for (Width width : Width.values()) {
            verify(example, example.constants(-1), width);
            if (example.arguments().isEmpty()) {
                continue;
            }
            verify(example, example.columns(false), width);
            if (!example.expected.startsWith("!")) {
                List<String> withNulls = rows(example.columns(true), example.settings, width).stream()
                        .skip(1)
                        .toList();
                for (int i = 0; i < withNulls.size() && example.strict; i++) {
                    assertThat(withNulls.get(i))
                            .as("%s with NULL for argument %d", example.select, i + 1)
                            .matches("NULL( \\| NULL)*");
                }
            }
        }
        for (int i = 0; i < example.arguments().size() && example.strict && !example.expected.startsWith("!"); i++) {
            assertThat(rows(example.constants(i), example.settings, Width.NARROW)
                            .get(0))
                    .as(example.constants(i))
                    .matches("NULL( \\| NULL)*");
        }
    }

    private static void verify(Example example, String sql, Width width) {
        verify(example, sql + ", " + width, () -> rows(sql, example.settings, width));
    }

    private static void verify(Example example, String what, Supplier<List<String>> rows) {
        String actual;
        try {
            actual = String.join(" ; ", rows.get());
        } catch (SqlException e) {
            actual = "!" + e.code() + " " + e.getMessage();
            assertThat(actual).doesNotContain("FIRN|", "\n");
            List<String> expected = Splitter.on(' ').limit(2).splitToList(example.expected);
            if (actual.startsWith(expected.get(0)) && actual.contains(expected.get(expected.size() - 1))) {
                return;
            }
        }
        assertThat(actual).as(what).isEqualTo(example.expected);
    }

    private static BoundQuery bind(String sql, Settings settings) {
        return new Binder(BindingContext.of(Catalog.EMPTY, "SHOP", "SALES", settings)).query(SqlParser.query(sql));
    }

    /** One width also takes the careful way, whose SQL differs. */
    private static List<String> rows(String sql, Settings settings, Width width) {
        Plan plan = Plans.at(bind(sql, settings).plan(), NOW);
        List<SqlType> types = Lists.map(plan.columns(), Column::type);
        return executor.withInlineRows(0)
                .run(Executor.Size.SMALL, new Cancellation(), width, width == Width.WIDE_WITH_NANOS, workspace -> {
                    List<List<Object>> rows = workspace.rows(plan);
                    assertThat(physicalTypes(workspace, plan))
                            .as("types of %s", sql)
                            .isEqualTo(Lists.map(types, workspace.width()::physical));
                    return texts(rows, types, settings);
                });
    }

    /** DuckDB takes over where a function has no Java form, and words the errors. */
    private static List<String> inline(String sql, Settings settings) {
        Plan plan = Plans.at(bind(sql, settings).plan(), NOW);
        return executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
            List<List<Object>> rows = workspace.rows(plan);
            assertThat(workspace.executorUse().reasons()).doesNotContain(ExecutorUse.FAULT);
            return texts(rows, Lists.map(plan.columns(), Column::type), settings);
        });
    }

    private static List<String> texts(List<List<Object>> rows, List<SqlType> types, Settings settings) {
        return Lists.map(
                rows, row -> String.join(" | ", Lists.zip(row, types, (value, type) -> cell(value, type, settings))));
    }

    static List<String> physicalTypes(Workspace workspace, Plan plan) {
        return workspace.duckDb().query("DESCRIBE " + workspace.prepare(plan), result -> {
            List<String> types = new ArrayList<>();
            while (result.next()) {
                types.add(result.getString(2).replace("\"", ""));
            }
            return types;
        });
    }

    private static String cell(Object value, SqlType type, Settings settings) {
        if (value instanceof BigDecimal number) {
            assertThat(number.precision())
                    .as("digits of %s in %s", number, type)
                    .isLessThanOrEqualTo(type.precision());
        }
        if (value instanceof Double real) {
            return Numbers.roundedText(real);
        }
        String text = value == null ? "NULL" : Values.render(value, type, settings);
        return text.isEmpty() || !text.equals(text.strip()) ? "'" + text + "'" : text;
    }
}

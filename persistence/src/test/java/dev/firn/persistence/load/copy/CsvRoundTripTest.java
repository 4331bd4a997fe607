package dev.firn.persistence.load.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.read.FieldSelection;
import dev.firn.persistence.load.read.ReadPass;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an unload writes, a load with the same file format reads back equal, unless the unload refuses. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CsvRoundTripTest {
    private static final String QUOTED = "FIELD_OPTIONALLY_ENCLOSED_BY";
    private static final List<String> PIECES = List.of(
            "a", "N", "1", " ", "\t", "é", "😀", ",", "|", "~", "^", "\\", "\\N", "nil", "\"", "'", "\n", "\r", "\r\n",
            "\0", "\uFEFF");
    private static final Map<String, List<String>> CHOICES = new TreeMap<>(Map.ofEntries(
            Map.entry("FIELD_DELIMITER", List.of("|", "\t", " ", "||", "|~|", "a|", "é", "\r", "\\", "^,", "NONE")),
            Map.entry("RECORD_DELIMITER", List.of("\r\n", "\r", "~", "~~", "|\n", "1~", "NONE")),
            Map.entry(QUOTED, List.of("\"", "\"", "'")),
            Map.entry("ESCAPE", List.of("\\", "^", "\"", ",")),
            Map.entry("ESCAPE_UNENCLOSED_FIELD", List.of("NONE", "NONE", "^", "\"", "|")),
            Map.entry("NULL_IF", List.of("()", "", "nil", "1", "a,", " ", "\\", "\"", "\\\\", "\r", "\uFEFF")),
            Map.entry("TRIM_SPACE", List.of("TRUE")),
            Map.entry("EMPTY_FIELD_AS_NULL", List.of("FALSE")),
            Map.entry("SKIP_BLANK_LINES", List.of("TRUE")),
            Map.entry("SKIP_BYTE_ORDER_MARK", List.of("FALSE")),
            Map.entry("MULTI_LINE", List.of("FALSE", "TRUE")),
            Map.entry("SKIP_HEADER", List.of("1")),
            Map.entry("ENCODING", List.of("WINDOWS1252", "UTF16", "UTF8", "UTF8"))));

    private Path folder;
    private Executor executor;

    @BeforeAll
    void start(@TempDir Path temporary) {
        folder = temporary;
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 1 << 30, 2));
    }

    @AfterAll
    void stop() {
        executor.close();
    }

    private static FileFormat format(Map<String, String> options) {
        Map<String, List<String>> given = new TreeMap<>();
        options.forEach((name, value) -> given.put(name, value.equals("()") ? List.of() : List.of(value)));
        return FileFormat.of(given);
    }

    private static List<Column> columns(int width) {
        return IntStream.range(0, width)
                .mapToObj(i -> Column.fresh("C" + i, SqlType.TEXT))
                .toList();
    }

    private List<List<Object>> load(String text, FileFormat format, int width, boolean numbered) throws IOException {
        StagedFile file = StagedFile.local(Files.write(folder.resolve("unloaded"), text.getBytes(UTF_8)));
        return executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
            List<List<Object>> rows = new ArrayList<>();
            FieldSelection selection = new FieldSelection.ByPlace(width, true);
            new ReadPass(
                            workspace,
                            format,
                            Settings.DEFAULT,
                            selection,
                            List.of(file),
                            numbered,
                            fault -> rows.add(List.of(fault)))
                    .records()
                    .forEach(records -> rows.addAll(workspace.rows(Plans.select(records.plan(), records.fields()))));
            return rows;
        });
    }

    @Test
    void randomRowsInRandomFormatsComeBackOrAreRefused() throws IOException {
        long seed = Long.getLong("firn.seed", 20261231);
        System.out.println("CsvRoundTripTest seed " + seed);
        Random random = new Random(seed);
        int rounds = Integer.getInteger("firn.rounds", 300);
        int written = 0;
        for (int round = 0; round < rounds; round++) {
            Map<String, String> options = new TreeMap<>();
            CHOICES.forEach((name, values) -> {
                if (random.nextInt(name.equals(QUOTED) ? 2 : 4) == 0) {
                    options.put(name, values.get(random.nextInt(values.size())));
                }
            });
            written += roundTrip(options, random);
        }
        assertThat(written).isGreaterThan(4 * rounds);
    }

    /** Gives how many rows the format could spell. */
    private int roundTrip(Map<String, String> options, Random random) throws IOException {
        List<Column> columns = IntStream.range(0, 1 + random.nextInt(3))
                .mapToObj(i -> Column.fresh(text(random), random.nextInt(4) == 0 ? SqlType.FLOAT : SqlType.TEXT))
                .toList();
        FileFormat format;
        CsvSpelling spelling;
        StringBuilder file = new StringBuilder();
        try {
            format = format(options);
            spelling = new CsvSpelling(format, columns);
            file.append(options.containsKey("SKIP_HEADER") ? spelling.header() : "");
        } catch (SqlException refused) {
            return 0;
        }
        List<List<String>> rows = new ArrayList<>();
        for (int tries = random.nextBoolean() ? 3 : 20; tries > 0; tries--) {
            List<String> row = Stream.generate(() -> random.nextInt(8) == 0 ? null : text(random))
                    .limit(columns.size())
                    .toList();
            try {
                file.append(spelling.row(row));
                rows.add(row);
            } catch (SqlException refused) {
                assertThat(refused).hasMessageFindingMatch("[A-Z_]{7,}");
            }
        }
        assertThat(load(file.toString(), format, columns.size(), random.nextInt(4) == 0))
                .as(new ObjectMapper()
                        .writeValueAsString(List.of(options, file.toString()))
                        .replace("%", "%%"))
                .isEqualTo(rows);
        return rows.size();
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    @Test
    void theUsualFormatsSpellEveryPairOfPieces() throws IOException {
        for (Map<String, String> options : List.of(Map.<String, String>of(), Map.of(QUOTED, "\""))) {
            List<List<String>> rows = new ArrayList<>();
            PIECES.forEach(one -> PIECES.forEach(other -> rows.add(List.of("a" + one + other, one + other))));
            PIECES.forEach(piece -> rows.add(Arrays.asList(null, piece)));
            CsvSpelling spelling = new CsvSpelling(format(options), columns(2));
            String file = rows.stream().map(spelling::row).collect(Collectors.joining());
            assertThat(load(file, format(options), 2, false)).isEqualTo(rows);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            COMPRESSION             ; NONE        ; ''        ; EMPTY_FIELD_AS_NULL = FALSE
            NULL_IF                 ; nil         ; nil       ; out of NULL_IF
            TRIM_SPACE              ; TRUE        ; 'a '      ; TRIM_SPACE
            COMPRESSION             ; NONE        ; '\uFEFFa' ; byte order mark
            RECORD_DELIMITER        ; ~~          ; a~        ; a part of one
            ESCAPE_UNENCLOSED_FIELD ; NONE        ; a,b       ; FIELD_OPTIONALLY_ENCLOSED_BY
            SKIP_BLANK_LINES        ; TRUE        ; ''        ; blank line
            ENCODING                ; WINDOWS1252 ; é         ; ENCODING = 'UTF8'
            """)
    void aRefusalNamesItsCause(String option, String setting, String value, String cause) {
        CsvSpelling spelling = new CsvSpelling(format(Map.of(option, setting)), columns(1));
        assertThatThrownBy(() -> spelling.row(List.of(value))).hasMessageContaining(cause);
    }
}

package dev.firn.persistence.load.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.function.Casts;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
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
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of CSV and JSON, without a table: every CSV case is read both ways, which must agree. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReadersTest {
    private static final String QUOTED = "FIELD_OPTIONALLY_ENCLOSED_BY";

    private Path folder;
    private Executor executor;
    private int directReads;

    @BeforeAll
    void start(@TempDir Path temporary) {
        folder = temporary;
        executor =
                new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch [1]"), 1 << 30, 2));
    }

    @AfterAll
    void stop() {
        executor.close();
    }

    /** The rows, then a line for each fault. */
    private List<String> read(byte[] content, FieldSelection selection, boolean numbered, String... options) {
        Map<String, List<String>> given = new HashMap<>();
        for (int i = 0; i < options.length; i += 2) {
            given.put(options[i], List.of(options[i + 1]));
        }
        StagedFile file = StageLocation.internal(new FolderStore(), folder.resolve("stage"), "")
                .under("f")
                .write(out -> out.write(content));
        return executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
            List<String> faults = new ArrayList<>();
            ReadPass pass = new ReadPass(
                    workspace,
                    FileFormat.of(given),
                    Settings.DEFAULT,
                    selection,
                    List.of(file),
                    numbered,
                    fault -> faults.add(fault.line() + ": " + fault.problem().message()));
            List<String> rows = new ArrayList<>();
            for (Records records : pass.records()) {
                directReads += workspace.prepare(records.plan()).contains("file_index") ? 1 : 0;
                Records typed = selection instanceof FieldSelection.ByName named
                        ? records.with(Lists.zip(
                                records.fields(),
                                named.columns(),
                                (field, column) -> Casts.attempt(Settings.DEFAULT, field, column.type())))
                        : records;
                workspace.rows(Plans.select(typed.plan(), typed.fields())).forEach(row -> rows.add(row.toString()));
            }
            return Lists.concat(rows, faults);
        });
    }

    private List<String> csv(byte[] content, String... options) {
        FieldSelection two = new FieldSelection.ByPlace(2, true);
        List<String> exact = read(content, two, true, options);
        assertThat(read(content, two, false, options))
                .as("%s with %s", HexFormat.of().formatHex(content, 0, Math.min(200, content.length)), List.of(options))
                .isEqualTo(exact);
        return exact;
    }

    private List<String> csv(String content, String... options) {
        return csv(content.getBytes(StandardCharsets.UTF_8), options);
    }

    private List<String> json(String content, String... options) {
        FieldSelection selection = new FieldSelection.ByName(List.of(Field.of(1, "A", SqlType.TEXT)), false);
        String[] all =
                Stream.concat(Stream.of("TYPE", "JSON"), Stream.of(options)).toArray(String[]::new);
        return read(content.getBytes(StandardCharsets.UTF_8), selection, true, all);
    }

    @Test
    void quotesAreDataUnlessTheyEnclose() {
        assertThat(csv("\"a\",b\"c\n")).containsExactly("[\"a\", b\"c]");
        assertThat(csv("\"a,\"\"\n\",b\"c\n", QUOTED, "\"")).containsExactly("[a,\"\n, b\"c]");
        assertThat(csv("'it\\'s','\\\\ \\x'", QUOTED, "'", "ESCAPE", "\\")).containsExactly("[it's, \\ \\x]");
    }

    @Test
    void aBackslashEscapesOnlyDelimitersAndItself() {
        assertThat(csv("a\\,b,C:\\temp\\\\\nline\\\nbreak,x")).containsExactly("[a,b, C:\\temp\\]", "[line\nbreak, x]");
        assertThat(csv("a\\,b\\\n", "ESCAPE_UNENCLOSED_FIELD", "NONE")).containsExactly("[a\\, b\\]");
    }

    @Test
    void tellsNullFromEmpty() {
        assertThat(csv(",\"\"\n\\N,\\\\N", QUOTED, "\"")).containsExactly("[null, ]", "[null, \\N]");
        assertThat(csv(",x", "EMPTY_FIELD_AS_NULL", "FALSE")).containsExactly("[, x]");
        assertThat(csv("nil,\"nil\"", "NULL_IF", "nil", QUOTED, "\"")).containsExactly("[null, null]");
    }

    @Test
    void trimsOutsideQuotes() {
        assertThat(csv(" a , \" b \" ", QUOTED, "\"", "TRIM_SPACE", "TRUE")).containsExactly("[a,  b ]");
        assertThat(csv("a, \"b\"", QUOTED, "\"")).containsExactly("[a,  \"b\"]");
    }

    @Test
    void takesDelimitersOfSeveralCharacters() {
        assertThat(csv("a||b|c~~d¦||e~~", "FIELD_DELIMITER", "||", "RECORD_DELIMITER", "~~"))
                .containsExactly("[a, b|c]", "[d¦, e]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a,b~~c,d~       | 2: | SKIP_BLANK_LINES
            a;b~            | 1: | FIELD_DELIMITER = ';'
            x,y~"a,b",c~    | 2: | FIELD_OPTIONALLY_ENCLOSED_BY
            a\\,b~          | 1: | ESCAPE_UNENCLOSED_FIELD = NONE
            Report~a,b~     | 1: | SKIP_HEADER
            a\\~b,c~d,e,f~  | 3: | ERROR_ON_COLUMN_COUNT_MISMATCH
            """)
    void namesTheLineAndTheOption(String content, String line, String option) {
        assertThat(csv(content.replace('~', '\n')))
                .last()
                .asString()
                .startsWith(line)
                .contains(option);
    }

    @Test
    void decodesOrNamesTheLine() {
        byte[] western = "a,b\né,€\n".getBytes(Charset.forName("windows-1252"));
        assertThat(csv(western)).last().asString().startsWith("2: ").contains("ENCODING");
        assertThat(csv(western, "ENCODING", "WINDOWS1252")).containsExactly("[a, b]", "[é, €]");
        assertThat(csv(western, "REPLACE_INVALID_CHARACTERS", "TRUE")).containsExactly("[a, b]", "[\uFFFD, \uFFFD]");
        byte[] wide = "\uFEFFé,😀\r\n".getBytes(StandardCharsets.UTF_16LE);
        assertThat(csv(wide, "ENCODING", "UTF16")).containsExactly("[é, 😀]");
        assertThat(csv(wide)).first().asString().contains("UTF16");
        assertThat(csv("\uFEFFa,b")).containsExactly("[a, b]");
    }

    @Test
    void bytesThatAnEncodingLacksSpoilOnlyTheirRecord() {
        byte[] content = "a,b\nc,\u0081\né,d\n".getBytes(StandardCharsets.ISO_8859_1);
        assertThat(csv(content, "ENCODING", "WINDOWS1252"))
                .startsWith("[a, b]", "[é, d]")
                .last()
                .asString()
                .startsWith("2: The text is not valid windows-1252");
        assertThat(csv(content, "ENCODING", "WINDOWS1252", "REPLACE_INVALID_CHARACTERS", "TRUE"))
                .containsExactly("[a, b]", "[c, \uFFFD]", "[é, d]");
    }

    @Test
    void decodesCharactersThatCrossBuffers() {
        byte[] content =
                "😀,\uFFFDé\n".repeat(30_000).concat("😀,😀é\n".repeat(30_000)).getBytes(StandardCharsets.UTF_16);
        List<String> rows = csv(content, "ENCODING", "UTF16");
        assertThat(rows).hasSize(60_000);
        assertThat(Set.copyOf(rows)).containsOnly("[😀, \uFFFDé]", "[😀, 😀é]");
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "ZSTD", "BZ2"})
    void unpacksJoinedStreamsAndNoticesACut(Compression compression) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (String part : List.of("a,b\n", "c,d\n")) {
            try (OutputStream out = compression.pack(packed)) {
                out.write(part.getBytes(StandardCharsets.UTF_8));
            }
        }
        assertThat(csv(packed.toByteArray())).containsExactly("[a, b]", "[c, d]");
        assertThat(csv(Arrays.copyOf(packed.toByteArray(), packed.size() - 3)))
                .last()
                .asString()
                .contains("cut short");
    }

    @Test
    void noticesACutInAFileThatAnotherThreadUnpacks() throws IOException {
        int rows = 60_000;
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = Compression.GZIP.pack(packed)) {
            for (int row = 0; row < rows; row++) {
                UUID noise = UUID.nameUUIDFromBytes(String.valueOf(row).getBytes(StandardCharsets.UTF_8));
                out.write((row + "," + noise + "\n").getBytes(StandardCharsets.UTF_8));
            }
        }
        assertThat(packed.size()).isGreaterThan(TextFile.READ_AHEAD_BYTES);
        assertThat(csv(packed.toByteArray())).hasSize(rows);
        assertThat(read(
                        Arrays.copyOf(packed.toByteArray(), packed.size() - 3),
                        new FieldSelection.ByPlace(2, true),
                        false))
                .last()
                .asString()
                .contains("cut short");
    }

    @Test
    void readsRecordsThatCrossAndOutgrowTheBuffer() {
        String large = "é\n".repeat(400_000);
        List<String> rows = csv("1,\"x\"\"\"\r\n".repeat(40_000) + "2,\"" + large + "\"\r\n", QUOTED, "\"");
        assertThat(rows).hasSize(40_001).startsWith("[1, x\"]").endsWith("[2, " + large + "]");
        assertThat(Set.copyOf(rows)).hasSize(2);
    }

    @Test
    void refusesARecordPastTheLimit() {
        byte[] endless = ("\"" + "x".repeat(33 << 20)).getBytes(StandardCharsets.UTF_8);
        assertThat(read(endless, new FieldSelection.ByPlace(1, true), true, QUOTED, "\""))
                .singleElement()
                .asString()
                .contains("32 MiB");
    }

    @Test
    void duckDbAgreesWhereverItIsTrusted() {
        long seed = Long.getLong("firn.seed", 20261225);
        System.out.println("ReadersTest seed " + seed);
        Random random = new Random(seed);
        List<String> pieces = List.of(
                "a", "a", "1", " ", "é", "#", "\\", "\\N", "\"", "'", ",", "\n", "\r", "\r\n", "\t", "\0", "\uFEFF");
        directReads = 0;
        for (int round = 0; round < Integer.getInteger("firn.rounds", 250); round++) {
            String ending = random.nextBoolean() ? "\n" : "\r\n";
            boolean escaping = random.nextInt(3) == 0;
            StringBuilder content = new StringBuilder();
            for (int field = 0; field < 6; field++) {
                String text = random.ints(random.nextInt(3), 0, random.nextInt(4) == 0 ? pieces.size() : 6)
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining());
                String inside = escaping && random.nextInt(8) > 0
                        ? text.replace("\\", "\\\\").replace("\"", "\\\"")
                        : text.replace("\"", "\"\"");
                content.append(random.nextInt(escaping ? 2 : 3) == 0 ? '"' + inside + '"' : text)
                        .append(field % 2 == 0 ? "," : field < 5 || random.nextBoolean() ? ending : "");
            }
            csv(
                    content.toString(),
                    QUOTED,
                    random.nextBoolean() ? "\"" : "NONE",
                    "ESCAPE",
                    escaping ? "\\" : "NONE",
                    "SKIP_HEADER",
                    "" + random.nextInt(3),
                    "EMPTY_FIELD_AS_NULL",
                    "" + random.nextBoolean(),
                    "TRIM_SPACE",
                    "" + (random.nextInt(6) == 0));
        }
        assertThat(directReads).isGreaterThan(80);
    }

    @Test
    void escapedQuotesAloneAreLeftToDuckDb() {
        directReads = 0;
        assertThat(csv("\"a\\\"b\",\"c\\\\\"\n", QUOTED, "\"", "ESCAPE", "\\")).containsExactly("[a\"b, c\\]");
        assertThat(directReads).isOne();
        assertThat(csv("\"a\\\"b\",\"c\"\"\"\n", QUOTED, "\"", "ESCAPE", "\\")).containsExactly("[a\"b, c\"]");
        assertThat(directReads).isOne();
    }

    @Test
    void membersMatchTheSameWhicheverWayTheyAreRead() {
        long seed = Long.getLong("firn.seed", 20261225);
        System.out.println("ReadersTest seed " + seed);
        Random random = new Random(seed);
        List<SqlType> types = List.of(SqlType.TEXT, SqlType.number(38, 4), SqlType.FLOAT, SqlType.BOOLEAN);
        List<String> names = List.of("it's", "N", "é f", "b");
        FieldSelection selection = new FieldSelection.ByName(
                IntStream.range(0, 4)
                        .mapToObj(i -> Field.of(i + 1, names.get(i).toUpperCase(Locale.ROOT), types.get(i)))
                        .toList(),
                false);
        List<List<String>> usual = List.of(
                List.of("\"\"", "\"é 1\"", "\"\\n\\\"\\/\\u00e9\"", "\"\\ud83d\\ude00\"", "\"\\\\N\"", "null"),
                List.of("0", "-7", "12.50", "0.00005", "-0.0", "9999999999.99995", "1.00005", "null"),
                List.of("1", "0.1", "1e-7", "0.30000000000000004", "18446744073709551617", "9007199254740993", "-0.0"),
                List.of("true", "false", "null"));
        List<String> odd = List.of(
                "\"\\u0000\"",
                "\"\\ud83d\"",
                "\"\t\"",
                "\"1\"",
                "01",
                "1.",
                "-0",
                "1e400",
                "1E2",
                "NaN",
                "tru",
                "[1]",
                "{}",
                "1234567890.1234567",
                "999999999999999999",
                "12345678901234567890",
                "true",
                "1.50");
        directReads = 0;
        for (int round = 0; round < Integer.getInteger("firn.rounds", 150); round++) {
            StringBuilder content = new StringBuilder();
            for (int line = 0; line < 3; line++) {
                List<String> members = new ArrayList<>();
                for (int i = 0; i < 4; i++) {
                    List<String> values = random.nextInt(25) == 0 ? odd : usual.get(i);
                    String name = random.nextInt(60) == 0
                            ? List.of("n", "N", "other", "filename").get(i)
                            : names.get(i);
                    members.add('"'
                            + name
                            + (random.nextBoolean() ? "\":" : "\" : ")
                            + values.get(random.nextInt(values.size())));
                }
                Collections.shuffle(members, random);
                content.append('{')
                        .append(String.join(", ", members.subList(random.nextInt(2), 4)))
                        .append('}')
                        .append(line == 2 && random.nextBoolean() ? "" : random.nextBoolean() ? "\n" : "\r\n");
            }
            byte[] bytes = content.toString().getBytes(StandardCharsets.UTF_8);
            assertThat(read(bytes, selection, false, "TYPE", "JSON"))
                    .as("%s", content)
                    .isEqualTo(read(bytes, selection, true, "TYPE", "JSON"));
        }
        assertThat(directReads).isGreaterThan(60);
    }

    @Test
    void documentsAreCanonicalWhicheverWayTheyAreRead() {
        long seed = Long.getLong("firn.seed", 20261225);
        System.out.println("ReadersTest seed " + seed);
        Random random = new Random(seed);
        FieldSelection selection = new FieldSelection.ByPlace(1, true);
        directReads = 0;
        for (int round = 0; round < Integer.getInteger("firn.rounds", 100); round++) {
            String content = Stream.generate(() -> object(random, 3))
                    .limit(2)
                    .collect(Collectors.joining(random.nextBoolean() ? "\n" : ", "));
            boolean array = random.nextBoolean();
            byte[] bytes = (array ? "[" + content + "]" : content).getBytes(StandardCharsets.UTF_8);
            String[] options = {"TYPE", "JSON", "STRIP_OUTER_ARRAY", "" + array};
            assertThat(read(bytes, selection, false, options))
                    .as("%s", content)
                    .isEqualTo(read(bytes, selection, true, options));
        }
        assertThat(directReads).isGreaterThan(50);
    }

    /** In the second layout, most lines that start with a brace are inside a document. */
    @ParameterizedTest
    @ValueSource(strings = {"", "\n"})
    void aLargeFileThatIsReadInPartsKeepsEveryDocumentInOrder(String gap) {
        String padding = "x".repeat(1000);
        String nested = String.join(",", Collections.nCopies(9, gap + "{\"p\":\"" + padding + "\"}"));
        int documents = 2 * TextPart.LEAST_BYTES / nested.length() + 1;
        String content = IntStream.range(0, documents)
                .mapToObj(n -> "{\"z\":[" + nested + "],\"n\":" + n + "}\n")
                .collect(Collectors.joining());
        directReads = 0;
        List<String> rows = read(
                content.getBytes(StandardCharsets.UTF_8), new FieldSelection.ByPlace(1, true), false, "TYPE", "JSON");
        assertThat(directReads).isOne();
        assertThat(rows)
                .containsExactlyElementsOf(IntStream.range(0, documents)
                        .mapToObj(n -> "[{\"n\":" + n + ",\"z\":[" + nested.replace("\n", "") + "]}]")
                        .toList());
    }

    private static String object(Random random, int depth) {
        List<String> keys = new ArrayList<>(List.of("", " ", "a", "a b", "ab", "B", "é", "\uFFEE", "😀", "!", "#"));
        Collections.shuffle(keys, random);
        if (random.nextInt(30) == 0) {
            keys.set(0, random.nextBoolean() ? keys.get(1) : "\\u007a");
        }
        return keys.stream()
                .limit(random.nextInt(5))
                .map(key -> '"' + key + "\" :" + value(random, depth - 1))
                .collect(Collectors.joining(",\n ", "{ ", "}"));
    }

    private static String value(Random random, int depth) {
        List<String> scalars = random.nextInt(50) == 0
                ? List.of("01", "1.", "-0", "NaN", "nul", "\"\\u0000\"", "1,", "")
                : List.of(
                        "\"\"",
                        "\"é,\\n\\\"\\\\u\"",
                        "\"\\/\\u00e9\\u001f\\u000a\"",
                        "true",
                        "null",
                        "0",
                        "100",
                        "-12.50",
                        "100.00",
                        "-0.0",
                        "0.000",
                        "-3.0",
                        "1e2",
                        "1.50E-10",
                        "0.30000000000000004",
                        "0.000000000000001",
                        "123456789012345678901234567890");
        int kind = depth == 0 ? 2 : random.nextInt(6);
        return kind == 0
                ? object(random, depth)
                : kind == 1
                        ? Stream.generate(() -> value(random, depth - 1))
                                .limit(random.nextInt(3))
                                .collect(Collectors.joining(" , ", "[", " ]"))
                        : scalars.get(random.nextInt(scalars.size()));
    }

    @Test
    void documentsAreCopiedAcrossBuffers() {
        directReads = 0;
        String large = "x".repeat(300_000);
        String lines = "{\"b\":\"é\", \"a\":1.50}\n".repeat(40_000) + "{\"b\":\"" + large + "\",\"a\":0}";
        List<String> rows = read(
                lines.getBytes(StandardCharsets.UTF_8), new FieldSelection.ByPlace(1, true), false, "TYPE", "JSON");
        assertThat(Set.copyOf(rows)).containsOnly("[{\"a\":1.5,\"b\":\"é\"}]", "[{\"a\":0,\"b\":\"" + large + "\"}]");
        assertThat(rows).hasSize(40_001);
        assertThat(directReads).isOne();
    }

    @Test
    void membersAreMatchedAcrossBuffers() {
        directReads = 0;
        FieldSelection selection = new FieldSelection.ByName(List.of(Field.of(1, "A", SqlType.INTEGER)), false);
        String lines = "{\"a\":1,\"padding\":\"é\"}\n".repeat(40_000);
        assertThat(read(lines.getBytes(StandardCharsets.UTF_8), selection, false, "TYPE", "JSON"))
                .hasSize(40_000)
                .containsOnly("[1]");
        assertThat(directReads).isOne();
        assertThat(read(
                        (lines + "{\"a\":1,\"a\":2}").getBytes(StandardCharsets.UTF_8),
                        selection,
                        false,
                        "TYPE",
                        "JSON"))
                .last()
                .asString()
                .startsWith("40001: ");
    }

    @ParameterizedTest
    @CsvSource({"TRIM_SPACE, FALSE", "TRIM_SPACE, TRUE", "NULL_IF, nil", "MULTI_LINE, FALSE", "STRIP_NULL_VALUES, TRUE"
    })
    void theFastPathKeepsEveryStringAndEveryNull(String option, String value) {
        FieldSelection selection = new FieldSelection.ByName(List.of(Field.of(1, "A", SqlType.TEXT)), false);
        String lines = """
        {"a":"\uFEFFmark"}
        {"a":null}
        {"a":""}
        {"a":" nil "}
        {"a":"nil", "other":{"b":[1, {"a":2}]}}
        {"other":1}
        {"a":"first", "A":"last"}
        {"a":"\\r\\n\\u0001\\b\\f\\t\\/\\\\n\\"\\ud83d\\ude00\\n"}
        {"a":1.50}
        """;
        Map<String, Integer> fastReads =
                Map.of("", 1, "{\"a\":\"\\u0002\"}", 0, "{\"a\":\n1}", option.equals("MULTI_LINE") ? 0 : 1);
        fastReads.forEach((last, expected) -> {
            byte[] bytes = (lines + last).getBytes(StandardCharsets.UTF_8);
            directReads = 0;
            assertThat(read(bytes, selection, false, "TYPE", "JSON", option, value))
                    .as(last)
                    .isEqualTo(read(bytes, selection, true, "TYPE", "JSON", option, value));
            assertThat(directReads).as(last).isEqualTo(expected);
        });
    }

    @Test
    void jsonGoesOnAfterABadDocument() {
        assertThat(json("{\"a\":1}\n{\"a\":2,\n{\"a\":\"x\",\"a\":3}\n{\"a\":{\"b\":1.50}} {\"A\":null}"))
                .hasSize(5)
                .startsWith("[1]", "[{\"b\":1.50}]", "[null]")
                .last()
                .asString()
                .startsWith("3: ")
                .contains("ALLOW_DUPLICATE");
    }

    @Test
    void jsonStreamsAnOuterArray() {
        String array = "[\n" + "  {\"a\": \"é\"},\n".repeat(30_000) + "  {\"a\": oops},\n  {\"a\": 7}\n]";
        assertThat(json(array, "STRIP_OUTER_ARRAY", "TRUE"))
                .hasSize(30_002)
                .contains("[7]")
                .last()
                .asString()
                .startsWith("30002: ");
        assertThat(json("[{\"a\":1}]")).singleElement().asString().contains("STRIP_OUTER_ARRAY");
        assertThat(json("[{\"a\":1}", "STRIP_OUTER_ARRAY", "TRUE"))
                .last()
                .asString()
                .contains("never closed");
    }

    @Test
    void jsonStripsAndReplaces() {
        assertThat(json(
                        "{\"a\":{\"b\":null,\"c\":[null,\" x \",\"-\"]}}",
                        "STRIP_NULL_VALUES",
                        "TRUE",
                        "TRIM_SPACE",
                        "TRUE",
                        "NULL_IF",
                        "-"))
                .containsExactly("[{\"c\":[undefined,\"x\",undefined]}]");
    }
}

package dev.firn.runtime.frontend.cli.load.sniff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavedFileTest {
    private static final String CLEAN = """
            id,buyer name,total,day
            1,Renée Maaß,1234.50,2025-03-14
            2,"Lee, Jo",-8.25,2025-11-02
            3,Tom,,2024-01-05
            """;
    private static final String TABLE = """
            ID NUMBER, BUYER_NAME TEXT, TOTAL NUMBER, DAY DATE
            1,Renée Maaß,1234.50,2025-03-14
            2,Lee, Jo,-8.25,2025-11-02
            3,Tom,,2024-01-05
            """;

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    private static Hints hints(Hints.@Nullable Decimal decimal, Hints.@Nullable Dates dates) {
        return new Hints(
                null, null, null, Set.of(), false, decimal, dates, Set.of(), List.of(), Map.of(), null, false, false);
    }

    private String tidy(byte[] content, Hints hints, Field... table) throws IOException {
        Path output = folder.resolve("tidy");
        List<Field> columns = SavedFile.tidy(
                Files.write(folder.resolve("saved"), content), hints, List.of(table), output, new SniffProgress() {
                    @Override
                    public void progress(String step, long bytesDone, long bytesInAll) {
                        assertThat(bytesDone).isBetween(0L, bytesInAll);
                    }

                    @Override
                    public void note(String decision) {
                        notes.add(decision);
                    }
                });
        return String.join(
                        ", ",
                        Lists.map(
                                columns,
                                column -> column.name() + " " + column.type().kind())) + "\n"
                + Files.readString(output).replace("\"", "");
    }

    private String tidy(String content, Field... table) throws IOException {
        return tidy(content.getBytes(StandardCharsets.UTF_8), hints(null, null), table);
    }

    static Stream<String> spellings() {
        String german =
                "ID;Buyer Name;Total;Day\n1;Renée Maaß;1.234,50;14.03.2025\n2;Lee, Jo;-8,25;02.11.2025\n3;Tom;;05.01.2024\n";
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r").strip(),
                "Sales by buyer\nExported,2025-12-01\n\n" + CLEAN.replace("\n3", "\n\n  \n,,,\n3"),
                "Sales,,,\n,,,\n" + CLEAN,
                CLEAN.replace("\n", ",\n"),
                CLEAN + CLEAN.substring(0, CLEAN.indexOf('\n')),
                CLEAN.replace("1234.50", "\"1,234.50\"")
                        .replace("-8.25", "(8.25)")
                        .replace(",,", ",N/A,"),
                CLEAN.replace("é", "e\u0301").replace(",Tom", ", Tom "),
                german,
                "sep=;\n" + german.replace("1.234", "1\u00a0234"),
                german.replace(';', '\t').replaceAll("(\\d\\d)\\.(\\d\\d)\\.", "$1/$2/"),
                german.replace(';', '|').replaceAll("(\\d\\d)\\.(\\d\\d)\\.", "$2/$1/"),
                CLEAN.replace("2025-03-14", "14 Mar 2025").replace("2025-11-02", "\"November 2, 2025\""),
                """
                [{"id": 1, "buyer name": "Renée Maaß", "total": 1234.50, "day": "2025-03-14"},
                 {"day": "2025-11-02", "id": 2, "buyer name": "Lee, Jo", "total": -8.25},
                 {"id": 3, "buyer name": "Tom", "total": null, "day": "2024-01-05"},]""");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingGivesTheSameTable(String content) throws IOException {
        assertThat(tidy(content)).isEqualTo(TABLE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UTF-16",
                "x-UTF-16LE-BOM",
                "UTF-16LE",
                "UTF-16BE",
                "X-UTF-32LE-BOM",
                "X-UTF-32BE-BOM",
                "UTF-32LE",
                "windows-1252"
            })
    void everyEncodingGivesTheSameTable(String charset) throws IOException {
        assertThat(tidy(CLEAN.getBytes(Charset.forName(charset)), hints(null, null)))
                .isEqualTo(TABLE);
        assertThat(notes).singleElement().asString().contains("--encoding");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "à",
                "José",
                "Åre",
                "Ærø",
                "ÉCOLE",
                "SÃO",
                "Größe",
                "Conceição",
                "Þórður",
                "Jyväskylä",
                "crème brûlée",
                "Œuvre",
                "l’été",
                "„Spaß“",
                "¿Qué?",
                "a – b",
                "5 €",
                "£12",
                "20 °C",
                "m²",
                "µg",
                "½",
                "§ 5",
                "®",
                "Nº 4"
            })
    void aFileWithOneWesternWordIsReadRight(String word) throws IOException {
        for (String charset : List.of("windows-1252", "UTF-8", "UTF-16LE", "UTF-16BE")) {
            for (String above : List.of("", "plain\n".repeat(4000))) {
                assertThat(tidy(("n\n" + above + word).getBytes(Charset.forName(charset)), hints(null, null)))
                        .isEqualTo("N TEXT\n" + above + word + "\n");
            }
        }
        assertThat(notes).anyMatch(note -> note.contains("windows-1252, which gives '" + word + "' on line 2"));
    }

    @Test
    void textThatNoOneEncodingReadsIsRefused() {
        byte[] utf8 = "id,name\n1,Zoë\n".getBytes(StandardCharsets.UTF_8);
        byte[] western = "2,Zoë\n".getBytes(StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> tidy(Bytes.concat(utf8, western), hints(null, null)))
                .hasMessageContaining("mixes encodings: line 2");
        byte[] cut = Bytes.concat("id,name\n1,a\n2,b".getBytes(StandardCharsets.UTF_16), new byte[] {0});
        assertThatThrownBy(() -> tidy(cut, hints(null, null))).hasMessageContaining("Line 3 is not valid UTF-16BE");
        assertThatThrownBy(() -> tidy("имя,n\nа,1\n".getBytes(StandardCharsets.UTF_16LE), hints(null, null)))
                .hasMessageContaining("--encoding, such as utf-16le");
    }

    @ParameterizedTest
    @CsvSource({"windows-1251, Москва", "Shift_JIS, 東京", "x-MacRoman, Müller", "IBM850, Müller", "windows-1250, Wałęsa"
    })
    void otherCodePagesMustBeNamed(String charset, String word) {
        assertThatThrownBy(() -> tidy(("id,name\n1," + word).getBytes(Charset.forName(charset)), hints(null, null)))
                .hasMessageContaining("Line 2")
                .hasMessageContaining("--encoding");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id,day~1,01/02/2025~2,03/04/2025    | '01/02/2025' on line 2 | --dates dmy
            id,day~1,13/02/2025~2,03/24/2025    | disagree               | --dates
            id,day~1,13/02/25                   | two-digit year         | --dates
            id,day~1,45365                      | serial                 | --dates serial
            id;n~1;1.234~2;7                    | '1.234' on line 2      | --decimal
            id,n~1,"1,234"                      | '1,234' on line 2      | --decimal
            a,1990,1995,2001~b,1993,1992,2004   | Line 1                 | --no-header
            who,n~a,5~b,6~Total,11              | totals                 | --skip-line 4
            1,5~2,6                             | Line 1                 | --no-header
            a;b,c~d;e,f                         | Both                   | --separator
            id,who~1,a~2,b,c~3,d                | Line 3 has 3 fields    | quotes
            id,who~1,"a~2,b                     | Line 2, column 2       | never closed
            {"data": [{"a": 1}], "more": false} | one object             | --rows 'data'
            {"a": 1}~{"a": }                    | Line 2                 | not valid JSON
            """)
    void stopsWhereItWouldHaveToGuess(String content, String cause, String flag) {
        assertThatThrownBy(() -> tidy(content.replace('~', '\n')))
                .hasMessageContaining(cause)
                .hasMessageContaining(flag);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            5~6~#REF!                            | '#REF!' on line 4        | --null '#REF!'
            1.50~NA~<0.1~it's                    | '<0.1' on line 4         | --null '<0.1' --null 'it'\\''s'
            1~a~b~c~d                            | 'a' on line 3            | --type V=number
            kg~5~6                               | 'kg' on line 2           | --skip-line 2
            01/02/2031~soon                      | 'soon' on line 3         | --null 'soon'
            2031-02-28~2031-02-30                | '2031-02-30' on line 3   | --null
            2031-02-28~2031                      | '2031' on line 3         | --null
            5 kg~6~7.0 kg                        | '5 kg' on line 2         | --unit 'kg'
            $5~€6                                | '$5' on line 2           | --unit '$' --unit '€'
            4501~12E3                            | '12E3' on line 3         | --type V=number
            7~007                                | '007' on line 3          | --type V=number
            01.10~12.5                           | '01.10' on line 2        | --type V=number
            5~-007                               | '-007' on line 3         | --type V=number
            +4790000000                          | on line 2                | --type V=number
            192.168.100.200~10.100.100.101       | on line 2                | --type V=number
            1.5~NaN~9007199254740993             | 993' on line 4           | --round
            1e+40~0.12345678901234567891         | 891' on line 3           | --round
            1.5~1e+999                           | '1e+999' on line 3       | --round
            1.5~1e-999                           | '1e-999' on line 3       | --round
            01:02:03.1234567891                  | 891' on line 2           | --round
            2031-02-03 01:02:03.1234567891       | 891' on line 2           | --round
            """)
    void whatNoOtherTypeHoldsLoadsAsTypedWithANote(String values, String example, String flag) throws IOException {
        String rows = ("1," + values.replace("~", "\n1,")) + "\n";
        assertThat(tidy("id,v\n" + rows)).isEqualTo("ID NUMBER, V TEXT\n" + rows);
        assertThat(notes).singleElement().asString().contains("Column V is text", example, flag);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1e+05~2                                    | NUMBER        | 100000~2
            1.5~2e3                                    | NUMBER        | 1.5~2000
            12345678901234567890123456789012345678     | NUMBER        | 12345678901234567890123456789012345678
            0.1~NaN~0.10000000000000001                | FLOAT         | 0.1~NaN~0.10000000000000001
            1.5e-37                                    | FLOAT         | 0.00000000000000000000000000000000000015
            01:02:03.1234567~01:02:03.123456789000     | TIME          | 01:02:03.1234567~01:02:03.123456789
            2031-02-03T01:02:03.123456789              | TIMESTAMP_NTZ | 2031-02-03 01:02:03.123456789
            2031-02-03 01:02:03.00000001Z              | TIMESTAMP_TZ  | 2031-02-03 01:02:03.000000010 +00:00
            """)
    void aTypeThatHoldsEveryDigitIsChosen(String values, String type, String read) throws IOException {
        assertThat(tidy("v\n" + values.replace('~', '\n')))
                .isEqualTo("V " + type + "\n" + read.replace('~', '\n') + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FLOAT          | 9007199254740993               | --round
            FLOAT          | 1e+999                         | range of FLOAT
            TIME(3)        | 01:02:03.1234                  | --round
            TIME           | 01:02:03.1234567891            | --round
            TIMESTAMP(0)   | 2031-02-03 01:02:03.5          | --round
            TIMESTAMP      | 2031-02-03 01:02:03.1234567891 | --round
            NUMBER         | 5 kg                           | --unit 'kg'
            NUMBER         | soon                           | --null
            DATE           | soon                           | --null
            """)
    void anExistingColumnRefusesWhatItWouldChange(String type, String value, String advice) {
        assertThatThrownBy(() -> tidy("v\n" + value, Field.of(1, "V", SqlParser.type(type))))
                .hasMessageContainingAll("Column V", "'" + value + "' on line 2", advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,v~1,(8)                   | '(8)' on line 2 and its like load as negative
            id,v~1,0.5~2,2e3             | '2e3' on line 3 and its like load as numbers
            id,v~1,e\u0301              | composed form
            id,v~1,a~2, b~3, c           | Line 3 has spaces
            id,v~1,a~id,v                | Line 3 repeats the header
            a,b~01/02/2031,13/02/2031    | '01/02/2031' on line 2 is read with the day first
            who,2029,2030,2031~a,1,2,3   | on line 1 are taken for headings
            """)
    void aReadingThatCouldSurpriseIsNotedOnce(String content, String note) throws IOException {
        tidy(content.replace('~', '\n'));
        assertThat(notes).singleElement().asString().contains(note);
    }

    @Test
    void aZoneThatTheColumnDropsIsNoted() throws IOException {
        tidy("v\n2031-02-03 01:02+05:00", Field.of(1, "V", SqlType.TIMESTAMP_NTZ));
        assertThat(notes).singleElement().asString().contains("lose their time zone");
    }

    @Test
    void aUnitIsDroppedOnlyFromBesideANumber() throws IOException {
        Hints metres = new Hints(
                null, null, null, Set.of(), false, null, null, Set.of(), List.of("m"), Map.of(), null, false, false);
        assertThat(tidy("a,b\n5m,5m30\n6 m,7m".getBytes(StandardCharsets.UTF_8), metres))
                .isEqualTo("A NUMBER, B TEXT\n5,5m30\n6,7m\n");
    }

    @Test
    void flagsSettleIt() throws IOException {
        byte[] content = "n;day\n1.234;01/02/2025".getBytes(StandardCharsets.UTF_8);
        assertThat(tidy(content, hints(Hints.Decimal.COMMA, Hints.Dates.DMY))).endsWith("1234,2025-02-01\n");
        assertThat(tidy(content, hints(Hints.Decimal.POINT, Hints.Dates.MDY))).endsWith("1.234,2025-01-02\n");
        assertThat(tidy("day\n45365.5".getBytes(StandardCharsets.UTF_8), hints(null, Hints.Dates.SERIAL)))
                .endsWith("2024-03-14 12:00:00\n");
    }

    @Test
    void oneColumnSettlesAnother() throws IOException {
        assertThat(tidy("a;b;c;d\n1.234;0,5;01/02/2025;13/02/2025")).endsWith("1234,0.5,2025-02-01,2025-02-13\n");
    }

    @Test
    void aLateValueDecidesTheType() throws IOException {
        assertThat(tidy("zip,n\n" + "12345,1\n".repeat(50_000) + "01234,1e+300"))
                .startsWith("ZIP TEXT, N FLOAT\n");
    }

    @Test
    void anExistingTableIsFilledByNameAndLosesNothing() throws IOException {
        Field price = Field.of(1, "UNIT_PRICE", SqlType.number(4, 2));
        Field code = Field.of(2, "CODE", SqlType.text(3));
        assertThat(tidy("Code,Remark,unitPrice\n1.0,x,2.500", price, code))
                .isEqualTo("CODE TEXT, UNIT_PRICE NUMBER\n1.0,2.50\n");
        assertThat(notes).singleElement().asString().contains("'Remark'");
        assertThatThrownBy(() -> tidy("code,unit price\na,2.555", price, code)).hasMessageContaining("--round");
        assertThatThrownBy(() -> tidy("code,unit price\na,100", price, code))
                .hasMessageContaining("range of NUMBER(4,2)");
        assertThatThrownBy(() -> tidy("code,unit price\nabcd,1", price, code)).hasMessageContaining("'abcd' on line 2");
        assertThatThrownBy(() -> tidy("code,cost\na,1", price, code))
                .hasMessageContaining("'cost' where the table has UNIT_PRICE");
    }
}

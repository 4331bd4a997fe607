package dev.firn.runtime.statement.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.statement.ddl.DdlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CopyTest {
    private Firn firn;
    private Connection connection;
    private Path files;
    private int schemas;

    @BeforeAll
    void open(@TempDir Path data) {
        firn = Firn.open(data);
        connection = firn.connect();
    }

    @AfterAll
    void close() {
        firn.close();
    }

    @BeforeEach
    void prepare(@TempDir Path folder) throws IOException {
        files = Files.createDirectory(folder.resolve("it's [a] stage*"));
        sql("CREATE SCHEMA s" + ++schemas);
        sql("CREATE STAGE inbox URL = " + DdlText.quote("file://" + files));
        sql("CREATE TABLE t (id INT NOT NULL, name VARCHAR(5), day DATE)");
    }

    private void write(String name, String content) throws IOException {
        Files.writeString(files.resolve(name), content);
    }

    private List<String> sql(String statement) {
        return Lists.map(
                connection.execute(statement).text(), row -> String.join("|", Lists.map(row, String::valueOf)));
    }

    private List<String> table() {
        return sql("SELECT * FROM t ORDER BY 1");
    }

    /** The given columns of a statement's answer. */
    private List<String> answer(String statement, String... columns) {
        return Lists.map(
                connection.execute(statement).rows(),
                row -> Stream.of(columns).map(row::text).map(String::valueOf).collect(Collectors.joining("|")));
    }

    private AbstractThrowableAssert<?, ?> failure(String statement) {
        return assertThatThrownBy(() -> sql(statement)).isInstanceOf(FirnException.class);
    }

    @Test
    void loadsEachFileOnce() throws IOException {
        write("a.csv", "1,Ann,2025-01-02\n");
        write("b.csv", "2,B\\,b,\r\n");
        assertThat(answer("COPY INTO t FROM @inbox", "status", "rows_loaded")).containsExactly("LOADED|1", "LOADED|1");
        assertThat(sql("COPY INTO t FROM @inbox")).containsExactly("Copy executed with 0 files processed.");
        assertThat(table()).containsExactly("1|Ann|2025-01-02", "2|B,b|null");

        write("a.csv", "3,Ann,2025-01-02\n");
        sql("DELETE FROM t");
        sql("COPY INTO t FROM @inbox");
        assertThat(table()).containsExactly("3|Ann|2025-01-02");
        sql("COPY INTO t FROM @inbox FILES = ('a.csv') FORCE = TRUE");
        assertThat(table()).hasSize(2);
        sql("TRUNCATE t");
        assertThat(sql("COPY INTO t FROM @inbox SIZE_LIMIT = 1")).hasSize(1);
        assertThat(sql("COPY INTO t FROM @inbox PATTERN = '.*[.]csv' PURGE = TRUE"))
                .hasSize(1);
        assertThat(answer("LIST @inbox", "name")).singleElement().asString().endsWith("/a.csv");
    }

    @Test
    void forgetsALoadThatIsRolledBack() throws IOException {
        write("a.csv", "1,,");
        connection.executeScript("BEGIN; COPY INTO t FROM @inbox PURGE = TRUE; COPY INTO t FROM @inbox;");
        assertThat(table()).hasSize(1);
        connection.executeScript("ROLLBACK; COPY INTO t FROM @inbox;");
        assertThat(table()).hasSize(1);
    }

    @Test
    void racingLoadsTakeAFileOnce() throws IOException {
        write("a.csv", "1,,");
        String schema = "s" + schemas;
        Stream.generate(() -> CompletableFuture.runAsync(() -> {
                    try (Connection other = firn.connect()) {
                        other.execute("COPY INTO " + schema + ".t FROM @" + schema + ".inbox");
                    }
                }))
                .limit(4)
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(table()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id,name,day              | line 1, column 1 (ID)   | SKIP_HEADER = 1
            1,a,~2,b,31.01.2025      | line 2, column 3 (DAY)  | DATE_FORMAT
            1,a\\~b,~2,toolong,      | line 3, column 2 (NAME) | TRUNCATECOLUMNS
            1,a,~,b,                 | line 2, column 1 (ID)   | non-nullable
            1,a,NULL                 | line 1, column 3 (DAY)  | NULL_IF = ('NULL')
            "1",a,                   | line 1, column 1 (ID)   | FIELD_OPTIONALLY_ENCLOSED_BY
            1,a,~2,b                 | line 2, column 3 (DAY)  | ERROR_ON_COLUMN_COUNT_MISMATCH
            """)
    void aBadRowIsNamedAndLoadsNothing(String content, String place, String mend) throws IOException {
        write("a.csv", "9,fine,\n");
        write("b.csv", content.replace('~', '\n'));
        failure("COPY INTO t FROM @inbox")
                .hasMessageContaining("b.csv', " + place)
                .hasMessageContaining(mend);
        assertThat(table()).isEmpty();
    }

    @Test
    void optionsMendRows() throws IOException {
        write("a.csv", "id;name;day\n1; \"too long\" ;31.01.2025\n\n99999999999999999999999;-\n");
        sql("""
                CREATE FILE FORMAT f FIELD_DELIMITER = ';' SKIP_HEADER = 1 TRIM_SPACE = TRUE NULL_IF = ('-')
                FIELD_OPTIONALLY_ENCLOSED_BY = '"' DATE_FORMAT = 'DD.MM.YYYY' ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE""");
        sql("COPY INTO t FROM @inbox FILE_FORMAT = (FORMAT_NAME = 'f' SKIP_BLANK_LINES = TRUE) TRUNCATECOLUMNS = TRUE");
        assertThat(table()).containsExactly("1|too l|2025-01-31", "99999999999999999999999|null|null");
    }

    @Test
    void onErrorSkipsRowsOrFiles() throws IOException {
        write("a.csv", "1,a,\n2,b,soon\n3,c\n4,d,\n");
        write("b.csv", "5,e,\nsix,f,\n");
        write("c.csv", "7,g,\n");
        assertThat(answer(
                        "COPY INTO t FROM @inbox VALIDATION_MODE = RETURN_ERRORS",
                        "LINE",
                        "CHARACTER",
                        "CATEGORY",
                        "REJECTED_RECORD"))
                .containsExactly("2|5|conversion|2,b,soon", "3|4|parsing|3,c", "2|1|conversion|six,f,");
        assertThat(sql("COPY INTO t FROM @inbox VALIDATION_MODE = 'RETURN_1_ROWS'"))
                .containsExactly("1|a|null");
        failure("COPY INTO t FROM @inbox VALIDATION_MODE = RETURN_2_ROWS").hasMessageContaining("line 2");
        assertThat(table()).isEmpty();

        String[] shown = {
            "status", "rows_parsed", "rows_loaded", "errors_seen", "first_error_line", "first_error_column_name"
        };
        assertThat(answer("COPY INTO t FROM @inbox ON_ERROR = SKIP_FILE_2 RETURN_FAILED_ONLY = TRUE", shown))
                .containsExactly("LOAD_FAILED|4|0|2|2|\"T\"[\"DAY\":3]", "PARTIALLY_LOADED|2|1|1|2|\"T\"[\"ID\":1]");
        assertThat(answer("COPY INTO t FROM @inbox ON_ERROR = CONTINUE", "status", "rows_loaded"))
                .containsExactly("PARTIALLY_LOADED|2");
        assertThat(sql("SELECT id FROM t ORDER BY 1")).containsExactly("1", "4", "5", "7");
    }

    @Test
    void aSelectTransformsRows() throws IOException {
        write("a.csv", "x,10\ny,0\nz,five\nw,5,extra\n");
        String copy =
                "COPY INTO t (name, id) FROM (SELECT f.$1 || METADATA$FILE_ROW_NUMBER, 100 / $2::INT FROM @inbox f)";
        failure(copy).hasMessageContaining("a.csv', line 2, column ID").hasMessageContaining("ivision by zero");
        assertThat(answer(copy + " ON_ERROR = CONTINUE", "rows_loaded", "errors_seen"))
                .containsExactly("2|2");
        sql("COPY INTO t FROM (SELECT 30, METADATA$FILENAME, $9 FROM @inbox) FORCE = TRUE");
        assertThat(table()).hasSize(6).startsWith("10|x1|null", "20|w4|null", "30|a.csv|null");
        failure("COPY INTO t FROM (SELECT $1, $2, $3 FROM @inbox WHERE $1 = 'x')")
                .hasMessageContaining("INSERT INTO");
        failure("COPY INTO t FROM (SELECT $1 FROM @inbox)").hasMessageContaining("gives 1 columns");
        assertThat(sql("SELECT $1, METADATA$FILE_ROW_NUMBER FROM @inbox (PATTERN => 'a.*') WHERE $3 IS NOT NULL"))
                .containsExactly("w|4");
    }

    @Test
    void matchesColumnsByNameAndFillsDefaults() throws IOException {
        write("a.csv", "Name,other,Id\nAnn,x,1\n");
        write("b.csv", "id,day\n2,2025-02-03\n");
        String copy = "COPY INTO t FROM @inbox FILE_FORMAT = (PARSE_HEADER = TRUE) MATCH_BY_COLUMN_NAME = ";
        failure(copy + "CASE_SENSITIVE").hasMessageContaining("CASE_INSENSITIVE");
        sql(copy + "CASE_INSENSITIVE");
        assertThat(table()).containsExactly("1|Ann|null", "2|null|2025-02-03");

        sql("CREATE TABLE u (n INT AUTOINCREMENT, id INT, day DATE, source TEXT DEFAULT 'file')");
        sql("COPY INTO u (id, day) FROM @inbox/b FILE_FORMAT = (SKIP_HEADER = 1)");
        assertThat(sql("SELECT * FROM u")).containsExactly("1|2|2025-02-03|file");
    }

    @Test
    void loadsJson() throws IOException {
        write("a.json", "[{\"name\": \"Ann\", \"id\": 1.0, \"day\": \"2025-01-02\"},\n {\"id\": 2, \"name\": null}]");
        sql("CREATE FILE FORMAT j TYPE = JSON STRIP_OUTER_ARRAY = TRUE");
        sql("ALTER STAGE inbox SET FILE_FORMAT = j");
        failure("COPY INTO t FROM @inbox").hasMessageContaining("MATCH_BY_COLUMN_NAME");
        sql("COPY INTO t FROM @inbox MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
        sql("COPY INTO t FROM (SELECT $1:id + 2, $1:name, $1:day FROM @inbox) FORCE = TRUE");
        assertThat(table()).containsExactly("1|Ann|2025-01-02", "2|null|null", "3|Ann|2025-01-02", "4|null|null");

        write("b.json", "[7,\"x\",null]");
        sql("CREATE TABLE raw (v VARIANT)");
        sql("COPY INTO raw FROM @inbox");
        assertThat(sql("SELECT v FROM raw"))
                .containsExactlyInAnyOrder(
                        "{\"day\":\"2025-01-02\",\"id\":1,\"name\":\"Ann\"}",
                        "{\"id\":2,\"name\":null}",
                        "7",
                        "\"x\"",
                        "null");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TYPE = CSV",
                "TYPE = CSV COMPRESSION = ZSTD FIELD_OPTIONALLY_ENCLOSED_BY = '\"' FIELD_DELIMITER = '|'",
                "TYPE = PARQUET"
            })
    void whatIsUnloadedLoadsAgain(String format) {
        sql("""
                CREATE TABLE kinds AS SELECT 12345678901234567890.25::NUMBER(30, 2) n, 0.1::FLOAT + 0.2 f, TRUE b,
                'a,"b"|\\\\\\nc' s, '\\\\N' marker, '2025-01-02'::DATE d, '03:04:05.000006'::TIME t,
                '2025-01-02 03:04:05.678901'::TIMESTAMP ts, '2025-06-01 12:00 +02:00'::TIMESTAMP_LTZ ltz,
                TO_BINARY('ff00') bytes, PARSE_JSON('{"k": [1, null]}') v, NULL::INT nothing, 'ends\\r' cr""");
        boolean parquet = format.contains("PARQUET");
        sql("CREATE STAGE own FILE_FORMAT = (" + format + ")");
        assertThat(answer("COPY INTO @own/out/ FROM kinds HEADER = " + parquet, "rows_unloaded"))
                .containsExactly("1");
        failure("COPY INTO @own/out/ FROM kinds").hasMessageContaining("OVERWRITE = TRUE");
        sql("CREATE TABLE again LIKE kinds");
        sql("COPY INTO again FROM @own/out" + (parquet ? " MATCH_BY_COLUMN_NAME = CASE_SENSITIVE" : ""));
        assertThat(sql("SELECT * FROM again")).isEqualTo(sql("SELECT * FROM kinds"));
        assertThat(sql("SELECT * FROM kinds EXCEPT SELECT * FROM again")).isEmpty();
    }

    @Test
    void loadsParquetFilesOfUnlikeSchemas() throws IOException {
        String parquet = " FILE_FORMAT = (TYPE = PARQUET)";
        sql("COPY INTO @inbox/a FROM (SELECT 1.4 \"id\", 'Ann' \"name\")" + parquet + " HEADER = TRUE");
        sql(
                "COPY INTO @inbox/b FROM (SELECT column1 \"day\", column2 \"id\" FROM VALUES ('2025-01-02', '2'), ('no', '3'))"
                        + parquet + " HEADER");
        write("c.parquet", "PAR1 but damaged\0\0PAR1");
        String copy = "COPY INTO t FROM @inbox" + parquet + " MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE";
        failure(copy).hasMessageContaining("c.parquet").hasMessageContaining("damaged");
        failure(copy + " PATTERN = '[ab].*'").hasMessageContaining("row 2, column DAY");
        assertThat(answer(copy + " ON_ERROR = CONTINUE", "status"))
                .containsExactly("LOADED", "PARTIALLY_LOADED", "LOAD_FAILED");
        sql("COPY INTO t (id, name) FROM (SELECT $1:id::FLOAT * 10, $1:name::TEXT FROM @inbox/a)" + parquet
                + " FORCE = TRUE");
        assertThat(table()).containsExactly("1|Ann|null", "2|null|2025-01-02", "14|Ann|null");
    }

    @Test
    void unloadsIntoSeveralFiles() {
        String rows = "(SELECT SEQ4(), 'x', NULL FROM TABLE(GENERATOR(ROWCOUNT => 1000)))";
        assertThat(sql("COPY INTO @%t/p FROM " + rows
                        + " FILE_FORMAT = (COMPRESSION = NONE) MAX_FILE_SIZE = 4000 DETAILED_OUTPUT = TRUE"))
                .hasSize(3)
                .first()
                .asString()
                .startsWith("p_0_0_0.csv|");
        sql("COPY INTO t FROM @%t");
        assertThat(sql("SELECT COUNT(DISTINCT id) FROM t")).containsExactly("1000");
        sql(
                "COPY INTO @inbox/one.json FROM (SELECT OBJECT_CONSTRUCT('id', MAX(id)) FROM t) FILE_FORMAT = (TYPE = JSON COMPRESSION = NONE) SINGLE = TRUE");
        assertThat(files.resolve("one.json")).hasContent("{\"id\":999}");
    }

    @Test
    void internalStagesTakeFilesAndGoWithThem() throws IOException {
        write("a.csv", "1,,\n");
        write("b.csv", "2,,\n");
        sql("CREATE STAGE own");
        String put = "PUT " + DdlText.quote("file://" + files + "/*.csv") + " @own/in";
        assertThat(answer(put, "target", "status")).containsExactly("a.csv.gz|UPLOADED", "b.csv.gz|UPLOADED");
        assertThat(answer(put, "status")).containsOnly("SKIPPED");
        assertThat(sql("REMOVE @own/in/b")).containsExactly("own/in/b.csv.gz|removed");
        sql("COPY INTO t FROM @own");
        assertThat(table()).containsExactly("1|null|null");
        assertThat(sql("LIST @own/../")).isEmpty();
        failure("COPY INTO t FROM @own FILES = ('../../format')").hasMessageContaining("was not found");

        sql("CREATE OR REPLACE STAGE own");
        assertThat(sql("LIST @own")).isEmpty();
        sql("CREATE STAGE another");
        try (Stream<Path> kept = Files.walk(firn.dataFolder().resolve("stages"))) {
            assertThat(kept).noneMatch(path -> path.endsWith("a.csv.gz"));
        }
    }

    @Test
    void definitionsAreCheckedShownAndRebuilt() {
        failure("CREATE STAGE far URL = 's3://bucket/'").hasMessageContaining("firn.s3.stages");
        failure("CREATE FILE FORMAT f TYPE = CSV SKIP_HEADR = 1").hasMessageContaining("Did you mean SKIP_HEADER?");
        sql("CREATE FILE FORMAT f FIELD_DELIMITER = '\\t' NULL_IF = ('', '\\\\N')");
        sql("ALTER FILE FORMAT f SET SKIP_HEADER = 2");
        sql("CREATE STAGE own FILE_FORMAT = f COPY_OPTIONS = (ON_ERROR = 'SKIP_FILE_5%')");
        List<String> described = sql("DESCRIBE STAGE own");
        assertThat(described)
                .contains(
                        "STAGE_FILE_FORMAT|FIELD_DELIMITER|String|\\t|,",
                        "STAGE_FILE_FORMAT|SKIP_HEADER|Integer|2|0",
                        "STAGE_COPY_OPTIONS|ON_ERROR|String|SKIP_FILE_5%|ABORT_STATEMENT");
        sql(sql("SELECT GET_DDL('FILE_FORMAT', 'f')").get(0));
        sql(sql("SELECT GET_DDL('STAGE', 'own')").get(0));
        assertThat(sql("DESCRIBE STAGE own")).isEqualTo(described);
        assertThat(answer("SHOW STAGES IN SCHEMA", "name", "type")).containsExactly("INBOX|EXTERNAL", "OWN|INTERNAL");
        assertThat(answer("SHOW FILE FORMATS IN SCHEMA", "format_options"))
                .singleElement()
                .asString()
                .contains("\"SKIP_HEADER\":2");
    }
}

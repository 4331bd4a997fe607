package dev.firn.runtime.statement.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.statement.ddl.DdlText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of kinds that Firn does not read are named, whatever they are called and however they are asked for. */
@ExtendWith(SharedFirn.class)
class ForeignFilesTest {
    private static final List<String> FORMATS =
            List.of("TYPE = CSV", "TYPE = CSV ENCODING = 'ISO88591'", "TYPE = JSON");

    @TempDir
    Path files;

    private Connection sql;

    @BeforeEach
    void connect(Firn firn) {
        sql = SharedFirn.isolated(firn);
        sql.executeScript("CREATE STAGE plain; CREATE STAGE packed; CREATE TABLE t (v VARIANT)");
    }

    @AfterEach
    void close() {
        sql.close();
    }

    private void put(byte[] content) throws IOException {
        String url = DdlText.quote("file://" + Files.write(files.resolve("part"), content));
        sql.execute("PUT " + url + " @plain AUTO_COMPRESS = FALSE");
        sql.execute("PUT " + url + " @packed");
    }

    private static byte[] zip(String name, String content) throws IOException {
        byte[] bytes = content.getBytes(ISO_8859_1);
        CRC32 crc = new CRC32();
        crc.update(bytes);
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(crc.getValue());
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(archive)) {
            out.putNextEntry(entry);
            out.write(bytes);
        }
        return archive.toByteArray();
    }

    static Stream<Arguments> kinds() throws IOException {
        return Stream.of(
                arguments("Avro", "Obj\1\2\26avro.schema\12\"int\"\0sixteen sync bytes".getBytes(ISO_8859_1)),
                arguments("ORC", "ORC\n\6\22\4\b\1P\0".getBytes(ISO_8859_1)),
                arguments("ORC", "ORC\21\0\0\n\6\22\4\b\1P".getBytes(ISO_8859_1)),
                arguments("xlsx", zip("xl/workbook.xml", "<workbook/>")),
                arguments("ods", zip("mimetype", "application/vnd.oasis.opendocument.spreadsheet")),
                arguments("(xls)", "\320\317\21\340\241\261\32\341\0\0".getBytes(ISO_8859_1)),
                arguments("zip archive", zip("a.csv", "1,2")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("kinds")
    void theKindIsNamed(String kind, byte[] content) throws IOException {
        put(content);
        for (String format : FORMATS) {
            sql.execute("CREATE OR REPLACE FILE FORMAT f " + format);
            for (String stage : List.of("@plain", "@packed")) {
                for (String statement : List.of(
                        "COPY INTO t FROM %s FILE_FORMAT = f",
                        "SELECT $1 FROM %s (FILE_FORMAT => 'f')",
                        "SELECT * FROM TABLE(INFER_SCHEMA(LOCATION => '%s', FILE_FORMAT => 'f'))")) {
                    assertThatThrownBy(() -> sql.execute(statement.formatted(stage)), "%s, %s", statement, format)
                            .hasMessageContainingAll("part", kind, "does not read");
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORC", "ORCHARD", "ORC\tORC", "Obj", "Obj\1Name", "PK"})
    void textWithTheSameFirstLettersIsRead(String line) throws IOException {
        put((line + "\n" + line).getBytes(ISO_8859_1));
        assertThat(sql.execute("SELECT $1 FROM @plain").text()).containsExactly(List.of(line), List.of(line));
    }
}

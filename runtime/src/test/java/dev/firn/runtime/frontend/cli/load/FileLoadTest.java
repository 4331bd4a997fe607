package dev.firn.runtime.frontend.cli.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.parse.SqlParser;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.frontend.client.Client;
import dev.firn.runtime.frontend.client.LocalClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFirn.class)
class FileLoadTest {
    @TempDir
    Path files;

    @Test
    void createsATableAndLoadsOnce(Firn firn) throws IOException {
        Path csv = Files.writeString(
                files.resolve("Q1 [final].csv"), "Report\n\nArtikel;Preis;Datum\nSäge;1.299,90;14.03.2025\n;5;\n");
        StringWriter notes = new StringWriter();
        ProgressLine progress = new ProgressLine(new PrintWriter(notes), false);
        try (Connection connection = SharedFirn.isolated(firn);
                Client client = new LocalClient(TestAccess.instance(firn), () -> {})) {
            String schema = connection.currentSchema().orElseThrow();
            client.execute("USE SCHEMA " + schema).close();
            FileLoad load = new FileLoad(client, StagedFile.local(csv), SqlParser.name(schema + ".\"my t\""), progress);
            assertThat(load.run(new LoadFlags().hints(), false)).startsWith("Loaded 2 rows");
            assertThat(notes.toString()).contains("(ARTIKEL VARCHAR, PREIS NUMBER(38,2), DATUM DATE)");
            assertThat(load.run(new LoadFlags().hints(), false)).contains("--force");
            List<List<String>> rows =
                    connection.execute("SELECT * FROM \"my t\" ORDER BY 2").text();
            assertThat(rows).hasToString("[[null, 5.00, null], [Säge, 1299.90, 2025-03-14]]");

            connection.execute("COPY INTO '" + files.toUri()
                    + "out' FROM \"my t\" FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE SINGLE = TRUE");
            new FileLoad(client, StagedFile.local(files.resolve("out")), SqlParser.name("copied"), progress)
                    .run(new LoadFlags().hints(), false);
            assertThat(connection.execute("SELECT * FROM copied ORDER BY 2").text())
                    .isEqualTo(rows);
            assertThat(connection.execute("LIST @%copied").rows()).isEmpty();
        }
    }

    @Test
    void reservedWordsNameColumnsAndTables(Firn firn) throws IOException {
        Path csv = Files.writeString(
                files.resolve("words.csv"), "group,Order,null,true,current_date,left,check,2nd\na,12E3,1,2,3,4,5,6\n");
        ProgressLine progress = new ProgressLine(new PrintWriter(new StringWriter()), false);
        try (Connection connection = SharedFirn.isolated(firn);
                Client client = new LocalClient(TestAccess.instance(firn), () -> {})) {
            client.execute("USE SCHEMA " + connection.currentSchema().orElseThrow())
                    .close();
            FileLoad load = new FileLoad(client, StagedFile.local(csv), SqlParser.name("\"TABLE\""), progress);
            load.run(new LoadFlags().hints(), false);
            load.run(new LoadFlags().hints(), true);

            assertThat(connection
                            .execute("SELECT \"GROUP\", \"ORDER\", SUM(\"NULL\") FROM \"TABLE\" GROUP BY ALL")
                            .text())
                    .hasToString("[[a, 12E3, 2]]");
        }
    }

    @Test
    void aWorkbookIsNamed(Firn firn) throws IOException {
        Path book = Files.writeString(files.resolve("book.csv"), "PK\3\4\24\0xl/workbook.xml");
        ProgressLine progress = new ProgressLine(new PrintWriter(new StringWriter()), false);
        try (Client client = new LocalClient(TestAccess.instance(firn), () -> {})) {
            FileLoad load = new FileLoad(client, StagedFile.local(book), SqlParser.name("book"), progress);
            assertThatThrownBy(() -> load.run(new LoadFlags().hints(), false))
                    .hasMessageContainingAll("book.csv", "xlsx", "Save the sheet as CSV");
        }
    }
}

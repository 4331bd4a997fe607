package dev.firn.runtime.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.runtime.Firn;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.frontend.client.Client;
import dev.firn.runtime.frontend.client.LocalClient;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFirn.class)
class ResultPrinterTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private void run(Firn firn, Format format, String script) {
        ResultPrinter printer = format.printer(new PrintWriter(out), new PrintWriter(err));
        try (Client client = new LocalClient(TestAccess.instance(firn), () -> {})) {
            for (SqlText statement : StatementSplitter.split(script)) {
                try {
                    printer.succeeded(client.execute(statement.sql()));
                } catch (SqlException e) {
                    printer.failed(e, statement, "job.sql, ");
                }
            }
        }
    }

    @Test
    void aTableAlignsWideAndTallCellsAndSpellsOutControlCharacters(Firn firn) {
        run(
                firn,
                Format.TABLE,
                "SELECT * FROM VALUES (7, '雪'), (1200, 'a\\nb\\tc'), (NULL, '') AS t (n, word) ORDER BY n");

        assertThat(out.toString()).startsWith("""
                +------+--------+
                |    N | WORD   |
                +------+--------+
                |    7 | 雪     |
                | 1200 | a      |
                |      | b\\x09c |
                | NULL |        |
                +------+--------+
                3 rows (""");
    }

    @Test
    void csvTellsNullFromEmptyText(Firn firn) {
        run(firn, Format.CSV, "SELECT NULL AS a, '' AS b, 'x,\"y\"' AS \"c,d\", 1.50::NUMBER(3,2) AS e");
        assertThat(out).hasToString("A,B,\"c,d\",E\n,\"\",\"x,\"\"y\"\"\",1.50\n");
    }

    @Test
    void anErrorPointsAtItsPlaceInTheScript(Firn firn) {
        run(firn, Format.CSV, "-- nightly\n  SELECT 1\n  FROM nowhere;");

        assertThat(out.toString()).isEmpty();
        assertThat(err.toString())
                .startsWith("Error 002003 (42S02) at job.sql, line 3, column 8: ")
                .endsWith("\n    FROM nowhere\n         ^\n");
    }

    @Test
    void noticesStayOutOfTheResults(Firn firn) {
        run(firn, Format.JSONL, "ALTER SESSION SET USE_CACHED_RESULT = FALSE");

        assertThat(out.toString()).startsWith("{\"ok\":true,").hasLineCount(1);
        assertThat(err.toString()).contains("USE_CACHED_RESULT has no effect");
    }
}

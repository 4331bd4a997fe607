package dev.firn.runtime.statement.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.firn.persistence.table.ParquetFooter;
import dev.firn.planner.print.Sql;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.statement.ddl.DdlText;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Parquet files from another writer, with what DuckDB would change on its own. */
@ExtendWith(SharedFirn.class)
class ParquetValuesTest {
    private static final String BY_NAME = " FILE_FORMAT = (TYPE = PARQUET) MATCH_BY_COLUMN_NAME = ";

    @TempDir
    Path files;

    private Connection sql;

    @BeforeEach
    void connect(Firn firn) {
        sql = SharedFirn.isolated(firn);
        sql.executeScript("CREATE STAGE s; ALTER SESSION SET TIMEZONE = 'UTC'");
    }

    @AfterEach
    void close() {
        sql.close();
    }

    /** Stages a query's rows, after the last column's description has been changed. */
    private void stage(String query, Consumer<SchemaElement> change) throws SQLException, IOException {
        Path file = files.resolve("part.parquet");
        try (java.sql.Connection writer = DriverManager.getConnection("jdbc:duckdb:");
                java.sql.Statement statement = writer.createStatement()) {
            statement.execute("COPY (" + query + ") TO " + Sql.text(file.toString()));
        }
        ParquetFooter footer = ParquetFooter.read(file);
        change.accept(Iterables.getLast(footer.metadata().getSchema()));
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.WRITE)) {
            ParquetFooter.write(footer.metadata(), out.truncate(footer.start()).position(footer.start()));
        }
        sql.execute("PUT " + DdlText.quote("file://" + file) + " @s AUTO_COMPRESS = FALSE");
    }

    private String loaded(String columns, String source, String select) {
        sql.execute("CREATE OR REPLACE TABLE t (" + columns + ")");
        sql.execute("COPY INTO t FROM " + source);
        return sql.execute("SELECT " + select + " FROM t").text().toString();
    }

    @Test
    void zonedNanoseconds() throws SQLException, IOException {
        stage(
                "SELECT TIMESTAMP_NS '2031-02-03 04:05:06.123456789' AS seen",
                field -> field.getLogicalType().getTIMESTAMP().setIsAdjustedToUTC(true));
        assertThat(loaded("seen TIMESTAMP_LTZ", "@s" + BY_NAME + "CASE_INSENSITIVE", "TO_CHAR(seen, 'HH24:MI:SS.FF9')"))
                .isEqualTo("[[04:05:06.123456789]]");
    }

    @Test
    void aDecimalThatIsDeclaredWiderThanAnyNumber() throws SQLException, IOException {
        String digits = "12345678901234567890123456789.01";
        stage(
                "SELECT " + digits + "::DECIMAL(38,2) AS price",
                field -> field.setPrecision(50).getLogicalType().getDECIMAL().setPrecision(50));
        assertThat(loaded("price NUMBER(38,2)", "@s" + BY_NAME + "CASE_INSENSITIVE", "*"))
                .isEqualTo("[[" + digits + "]]");
        assertThat(loaded(
                        "price NUMBER(38,2)",
                        "(SELECT $1:price::NUMBER(38,2) FROM @s) FILE_FORMAT = (TYPE = PARQUET)",
                        "*"))
                .isEqualTo("[[" + digits + "]]");
    }

    @Test
    void columnsThatDifferOnlyInCase() throws SQLException, IOException {
        stage("SELECT 1 AS id, 2 AS other", field -> field.setName("ID"));
        assertThat(loaded("\"id\" INT, \"ID\" INT", "@s" + BY_NAME + "CASE_SENSITIVE", "*"))
                .isEqualTo("[[1, 2]]");
    }

    @Test
    void aDateOutsideTheRangeIsRefused() throws SQLException, IOException {
        stage("SELECT DATE '12000-01-01' AS due", field -> {});
        assertThatThrownBy(() -> loaded("due DATE", "@s" + BY_NAME + "CASE_INSENSITIVE", "*"))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining("DUE");
    }
}

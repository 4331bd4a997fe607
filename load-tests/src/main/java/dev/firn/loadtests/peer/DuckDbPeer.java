package dev.firn.loadtests.peer;

import dev.firn.planner.print.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/** Plain DuckDB, whose tables are folders of Parquet files. It also generates the benchmarks' data. */
public final class DuckDbPeer extends JdbcPeer {
    private final Path folder;

    public DuckDbPeer(Path folder) throws SQLException {
        super(DriverManager.getConnection("jdbc:duckdb:", offline(folder)));
        this.folder = folder;
    }

    private static Properties offline(Path folder) {
        Properties options = new Properties();
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty("temp_directory", folder.resolve("spill").toString());
        return options;
    }

    /** Writes a query's rows to {@code TABLE/FILE.parquet}, in place of any such file. */
    public void write(String table, String file, String query) throws SQLException, IOException {
        Path files = Files.createDirectories(folder.resolve(table));
        execute("COPY (" + query + ") TO "
                + Sql.text(files.resolve(file + ".parquet").toString()) + " (FORMAT parquet)");
        execute("CREATE OR REPLACE VIEW " + table + " AS FROM read_parquet(" + Sql.text(files + "/*.parquet") + ")");
    }

    /** Writes a table as CSV without a header, for another peer to read. */
    public Path export(String table) throws SQLException {
        Path file = folder.resolve(table + ".csv");
        execute("COPY (FROM " + table + ") TO " + Sql.text(file.toString()) + " (FORMAT csv, HEADER false)");
        return file;
    }

    /** A query's rows in batches of so many. */
    public ArrowReader arrow(String query, BufferAllocator memory, long batchRows) throws SQLException {
        Statement statement = connection.createStatement();
        statement.closeOnCompletion();
        return (ArrowReader) ((DuckDBResultSet) statement.executeQuery(query)).arrowExportStream(memory, batchRows);
    }
}

package dev.firn.loadtests.foodtruck;

import dev.firn.planner.print.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Plain DuckDB: it generates the data as Parquet, and recomputes the five tables from it to Parquet. */
final class DuckDbPeer implements AutoCloseable {
    private final Connection duckDb;
    private final Path folder;

    DuckDbPeer(Path folder) throws SQLException, IOException {
        this.folder = Files.createDirectories(folder);
        Properties offline = new Properties();
        offline.setProperty("autoinstall_known_extensions", "false");
        offline.setProperty("autoload_known_extensions", "false");
        offline.setProperty("temp_directory", folder.resolve("spill").toString());
        duckDb = DriverManager.getConnection("jdbc:duckdb:", offline);
    }

    /** Adds a file to a base table's folder. */
    void generate(String table, String file, String query) throws SQLException, IOException {
        Path files = Files.createDirectories(folder.resolve(table));
        copy(query, files.resolve(file));
        view(table, files + "/*.parquet");
    }

    void recompute() throws SQLException {
        for (var table : Pipeline.TABLES.entrySet()) {
            Path file = folder.resolve("result-" + table.getKey() + ".parquet");
            copy(table.getValue(), file);
            view(table.getKey(), file.toString());
        }
    }

    /** The one row of a query that gives numbers. */
    List<BigDecimal> numbers(String query) throws SQLException {
        try (java.sql.Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            List<BigDecimal> numbers = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                numbers.add(new BigDecimal(result.getString(i)).stripTrailingZeros());
            }
            return numbers;
        }
    }

    private void copy(String query, Path file) throws SQLException {
        execute("COPY (" + query + ") TO " + Sql.text(file.toString()) + " (FORMAT parquet)");
    }

    private void view(String name, String files) throws SQLException {
        execute("CREATE OR REPLACE VIEW " + name + " AS FROM read_parquet(" + Sql.text(files) + ")");
    }

    private void execute(String sql) throws SQLException {
        try (java.sql.Statement statement = duckDb.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        duckDb.close();
    }
}

package dev.firn.loadtests.bench;

import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.Result;
import dev.firn.runtime.frontend.cli.DataOptions;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Firn in a temporary folder, as it comes: durable, with its default settings. */
public final class TemporaryFirn implements AutoCloseable {
    private final TemporaryFolder folder = new TemporaryFolder("bench");
    private final Firn firn = Firn.wrap(() -> DataOptions.open(folder.path().resolve("data")));
    private final Connection connection = firn.connect();

    /** The stage {@code @files} is over {@link #files}. */
    public TemporaryFirn() throws IOException {
        run("CREATE STAGE files URL = '" + Files.createDirectories(files()).toUri() + "'");
    }

    public Path files() {
        return folder.path().resolve("files");
    }

    public Firn firn() {
        return firn;
    }

    public List<List<@Nullable String>> run(String sql, Object... parameters) {
        try (Result result = connection.execute(sql, parameters)) {
            return result.text();
        }
    }

    /** The one row of a query that gives numbers, without trailing zeros. */
    public List<BigDecimal> numbers(String query) {
        return Lists.map(run(query).get(0), cell -> new BigDecimal(cell).stripTrailingZeros());
    }

    /** Milliseconds to refresh the tables and all that they read. */
    public double refresh(String... tables) throws SQLException, IOException {
        return Timing.once(() -> run("ALTER DYNAMIC TABLE " + String.join(", ", tables) + " REFRESH"));
    }

    /** The actions that refreshes after the first load have taken, of one table or, by an empty name, of all. */
    public Set<String> actions(String table) {
        return run("SELECT DISTINCT refresh_action FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY("
                        + (table.isEmpty() ? "" : "NAME => '" + table + "', ")
                        + "RESULT_LIMIT => 10000)) WHERE refresh_trigger <> 'CREATION' AND refresh_action <> 'NO_DATA'")
                .stream()
                .map(row -> String.valueOf(row.get(0)))
                .collect(Collectors.toSet());
    }

    /** How many incremental refreshes each executor has run. */
    public List<List<@Nullable String>> executors() {
        return run("SELECT executor, COUNT(*) FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY("
                + "RESULT_LIMIT => 10000)) WHERE refresh_action = 'INCREMENTAL' GROUP BY 1 ORDER BY 1");
    }

    /** How many rows only one of two tables has. */
    public long differences(String one, String other) {
        String except = "(SELECT COUNT(*) FROM (SELECT * FROM %s EXCEPT SELECT * FROM %s))";
        return numbers("SELECT " + except.formatted(one, other) + " + " + except.formatted(other, one))
                .get(0)
                .longValueExact();
    }

    @Override
    public void close() {
        try (folder;
                firn) {
            connection.close();
        }
    }
}

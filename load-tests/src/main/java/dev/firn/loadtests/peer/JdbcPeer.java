package dev.firn.loadtests.peer;

import dev.firn.planner.plan.Lists;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Another database, over JDBC. */
public abstract class JdbcPeer implements AutoCloseable {
    final Connection connection;

    protected JdbcPeer(Connection connection) {
        this.connection = connection;
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The one row of a query that gives numbers, without trailing zeros. */
    public List<BigDecimal> numbers(String query) throws SQLException {
        return Lists.map(rows(query).get(0), cell -> new BigDecimal(cell).stripTrailingZeros());
    }

    /** Runs a statement, and gives its rows as text, if it has any. */
    public List<List<@Nullable String>> rows(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            return statement.execute() ? text(statement.getResultSet()) : List.of();
        }
    }

    private static List<List<@Nullable String>> text(ResultSet result) throws SQLException {
        List<List<@Nullable String>> rows = new ArrayList<>();
        int width = result.getMetaData().getColumnCount();
        while (result.next()) {
            List<@Nullable String> row = new ArrayList<>();
            for (int i = 1; i <= width; i++) {
                row.add(result.getString(i));
            }
            rows.add(row);
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}

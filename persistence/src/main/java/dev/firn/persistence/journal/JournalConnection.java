package dev.firn.persistence.journal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A connection to the journal's database, which prepares each statement once. For one thread at a time. */
public final class JournalConnection implements AutoCloseable {
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    private interface Run<T> {
        T on(PreparedStatement statement) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    JournalConnection(Connection connection) {
        this.connection = connection;
    }

    /** Runs a statement that is not worth keeping, or that takes effect as it is prepared, as a pragma does. */
    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public int update(String sql, Object... arguments) throws SQLException {
        return run(sql, statement -> bind(statement, arguments).executeUpdate());
    }

    /** Runs the statement once for each row of arguments. */
    void updateEach(String sql, List<Object[]> rows) throws SQLException {
        run(sql, statement -> {
            for (Object[] arguments : rows) {
                bind(statement, arguments).addBatch();
            }
            return statement.executeBatch();
        });
    }

    public <T> List<T> query(String sql, RowReader<T> reader, Object... arguments) throws SQLException {
        return run(sql, statement -> {
            try (ResultSet rows = bind(statement, arguments).executeQuery()) {
                List<T> read = new ArrayList<>();
                while (rows.next()) {
                    read.add(reader.read(rows));
                }
                return read;
            }
        });
    }

    /** The one number that a query gives; 0 if it gives no row. */
    public long number(String sql, Object... arguments) throws SQLException {
        List<Long> numbers = query(sql, row -> row.getLong(1), arguments);
        return numbers.isEmpty() ? 0 : numbers.get(0);
    }

    private <T> T run(String sql, Run<T> run) throws SQLException {
        // Taken out while it runs, since SQLite's driver may close a statement that fails.
        PreparedStatement kept = prepared.remove(sql);
        PreparedStatement statement = kept == null ? connection.prepareStatement(sql) : kept;
        try {
            T result = run.on(statement);
            statement.clearParameters();
            prepared.put(sql, statement);
            return result;
        } finally {
            if (!prepared.containsKey(sql)) {
                statement.close();
            }
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, Object... arguments) throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
        return statement;
    }

    /** Closing a connection closes its statements. */
    @Override
    public void close() throws SQLException {
        connection.close();
    }
}

package dev.firn.loadtests.peer;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** A PostgreSQL server, in a schema of its own that is dropped at the end. */
public final class PostgresPeer extends JdbcPeer {
    public static final String HELP = "Also measures the PostgreSQL at this JDBC URL, in a temporary schema.";

    private final String url;
    private final String schema = "firn_bench_" + Long.toHexString(System.nanoTime());

    public PostgresPeer(String url) throws SQLException {
        super(DriverManager.getConnection(url));
        this.url = url;
        execute("CREATE SCHEMA " + schema);
        connection.setSchema(schema);
    }

    /** Another session in the same schema. */
    public java.sql.Connection connect() throws SQLException {
        java.sql.Connection session = DriverManager.getConnection(url);
        session.setSchema(schema);
        return session;
    }

    public void load(String table, Path csv) throws SQLException, IOException {
        try (Reader rows = Files.newBufferedReader(csv)) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY " + table + " FROM STDIN (FORMAT csv)", rows);
        }
        execute("ANALYZE " + table);
    }

    @Override
    public void close() throws SQLException {
        try {
            execute("DROP SCHEMA " + schema + " CASCADE");
        } finally {
            super.close();
        }
    }
}

package dev.firn.loadtests.peer;

import dev.firn.loadtests.fault.PostgresServer;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** A PostgreSQL server of its own, durable and otherwise as installed. */
public final class PostgresPeer extends JdbcPeer {
    public static final String HELP =
            "Also measures PostgreSQL, which must be installed. A temporary server is started.";

    private final PostgresServer server;

    private PostgresPeer(PostgresServer server) throws SQLException {
        super(connect(server));
        this.server = server;
    }

    public static PostgresPeer start() throws SQLException, IOException {
        return new PostgresPeer(new PostgresServer());
    }

    /** Another session. */
    public java.sql.Connection connect() throws SQLException {
        return connect(server);
    }

    private static java.sql.Connection connect(PostgresServer server) throws SQLException {
        return DriverManager.getConnection(PostgresServer.url(server.port()));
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
        try (server) {
            super.close();
        }
    }
}

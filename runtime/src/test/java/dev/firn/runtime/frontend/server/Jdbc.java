package dev.firn.runtime.frontend.server;

import com.typesafe.config.ConfigFactory;
import dev.firn.runtime.Firn;
import dev.firn.runtime.TestAccess;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Properties;

/** Connects Snowflake's JDBC driver to a server, and to nothing else. */
public final class Jdbc {
    private Jdbc() {}

    public static java.sql.Connection connect(Server server, String password) throws SQLException {
        Properties properties = new Properties();
        // Otherwise the driver asks cloud metadata services where it is running.
        properties.put("disablePlatformDetection", "true");
        properties.put("disableOCSPChecks", "true");
        properties.put("user", "admin");
        properties.put("password", password);
        properties.put("timezone", "Europe/Oslo");
        return DriverManager.getConnection(
                "jdbc:snowflake://" + server.url().getAuthority() + "/?ssl=off&account=firn&db=firn", properties);
    }

    /** Starts a server on a free port, for an administrator with this password. */
    public static Server serve(Firn firn, String password, InstantSource clock) {
        FirstPassword.ensure(TestAccess.instance(firn), password);
        return Server.start(
                TestAccess.instance(firn), ServerSettings.of(ConfigFactory.parseString("firn.server.port = 0")), clock);
    }
}

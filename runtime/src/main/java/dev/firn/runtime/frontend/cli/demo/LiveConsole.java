package dev.firn.runtime.frontend.cli.demo;

import com.google.common.util.concurrent.Uninterruptibles;
import com.typesafe.config.ConfigFactory;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.frontend.server.Server;
import dev.firn.runtime.frontend.server.ServerSettings;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jline.utils.Signals;

/** The end of the demo, for those who want to look around: the console, while the rides keep coming. */
final class LiveConsole implements AutoCloseable {
    private final Server server;
    private final String password;

    /** Listens on loopback at once, so that a port in use fails the demo before it begins. */
    LiveConsole(Instance firn, int port) {
        byte[] random = new byte[8];
        new SecureRandom().nextBytes(random);
        password = HexFormat.of().formatHex(random);
        firn.logins().setFirstPassword(password);
        server = Server.start(
                firn,
                ServerSettings.of(ConfigFactory.parseMap(Map.of("firn.server.port", port))),
                InstantSource.system());
    }

    /** Runs the step once a second, until the process is interrupted. */
    void run(LocalConnection sql, Runnable step) {
        BikeShare.EXTRAS.forEach(sql::execute);
        CountDownLatch stop = new CountDownLatch(1);
        List.of("TERM", "INT").forEach(signal -> Signals.register(signal, stop::countDown));
        System.out.println("\nThe console is at " + server.url() + "/console/. Sign in as ADMIN with the password "
                + password + "\nRides keep coming. Ctrl-C stops the demo and deletes its data.");
        while (!Uninterruptibles.awaitUninterruptibly(stop, Duration.ofSeconds(1))) {
            try {
                step.run();
            } catch (SqlException e) {
                System.out.println("The rides have stopped: " + e.getMessage());
                Uninterruptibles.awaitUninterruptibly(stop);
            }
        }
    }

    @Override
    public void close() {
        server.close();
    }
}

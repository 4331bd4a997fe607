package dev.firn.runtime.frontend.server;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValue;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.frontend.server.session.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * The {@code firn.server} part of the configuration, checked.
 *
 * @param publicUrl where clients reach the server, if a proxy hides that; without a final slash
 * @param fileFolders what {@code file://} locations may name
 * @param loginFailures so many in a row lock a user out from one address
 */
public record ServerSettings(
        String host,
        int port,
        Optional<String> publicUrl,
        List<Path> fileFolders,
        Optional<SSLContext> tls,
        int loginFailures,
        Duration lockout,
        int requestBytes,
        Duration drainTime,
        Limits limits) {
    public static final String PATH = "firn.server";

    /** Fails with a {@link ConfigException} that names the file, the line and the key of what is wrong or unknown. */
    public static ServerSettings of(Config given) {
        Config defaults = ConfigFactory.parseResources(ServerSettings.class.getClassLoader(), "firn-server.conf")
                .getConfig(PATH);
        Config server = given.hasPath(PATH) ? given.getConfig(PATH).withFallback(defaults) : defaults;
        List<String> known = Lists.map(defaults.entrySet(), Map.Entry::getKey);
        for (Map.Entry<String, ConfigValue> entry : server.entrySet()) {
            if (!known.contains(entry.getKey())) {
                throw bad(
                        server,
                        entry.getKey(),
                        "there is no such setting."
                                + Spelling.nearest(entry.getKey(), known)
                                        .map(near -> " Did you mean " + near + "?")
                                        .orElse(""));
            }
        }
        return new ServerSettings(
                server.getString("host"),
                (int) within(server, "port", server.getLong("port"), 0, 65_535),
                publicUrl(server),
                folders(server),
                tls(server),
                count(server, "login.failures", 1),
                time(server, "login.lockout"),
                (int) within(server, "limits.request-size", server.getBytes("limits.request-size"), 1024, 1 << 30),
                server.getDuration("timeouts.drain"),
                new Limits(
                        count(server, "limits.sessions", 1),
                        count(server, "limits.queued-statements", 0),
                        server.getBytes("limits.retained-results"),
                        server.getBytes("limits.upload-size"),
                        time(server, "timeouts.token"),
                        time(server, "timeouts.session"),
                        time(server, "timeouts.abandoned"),
                        time(server, "timeouts.result")));
    }

    private static int count(Config server, String key, int least) {
        return (int) within(server, key, server.getLong(key), least, 1_000_000);
    }

    private static long within(Config server, String key, long value, long least, long greatest) {
        if (value < least || value > greatest) {
            throw bad(server, key, "it must be from " + least + " to " + greatest + ".");
        }
        return value;
    }

    private static Duration time(Config server, String key) {
        Duration time = server.getDuration(key);
        if (time.toSeconds() < 1) {
            throw bad(server, key, "it must be at least 1s. Give a unit, as in 90s, 10m or 4h.");
        }
        return time;
    }

    private static Optional<String> publicUrl(Config server) {
        String url = server.getString("public-url");
        if (!url.isEmpty() && !url.matches("https?://[^/\\s]+/?")) {
            throw bad(server, "public-url", "it must look like https://firn.example.com:8443.");
        }
        return Optional.of(url.replaceFirst("/$", "")).filter(text -> !text.isEmpty());
    }

    private static List<Path> folders(Config server) {
        List<Path> folders = new ArrayList<>();
        for (String name : server.getStringList("file-folders")) {
            try {
                folders.add(Path.of(name).toRealPath());
            } catch (IOException e) {
                throw bad(server, "file-folders", "there is no folder " + name + ".");
            }
        }
        return folders;
    }

    private static Optional<SSLContext> tls(Config server) {
        String file = server.getString("tls.key-store");
        char[] password = server.getString("tls.key-store-password").toCharArray();
        if (file.isEmpty()) {
            if (password.length > 0) {
                throw bad(server, "tls.key-store-password", "it needs tls.key-store too.");
            }
            return Optional.empty();
        }
        try {
            KeyStore store = KeyStore.getInstance(Path.of(file).toFile(), password);
            boolean hasKey = false;
            for (String alias : Collections.list(store.aliases())) {
                hasKey |= store.isKeyEntry(alias);
            }
            if (!hasKey) {
                throw bad(server, "tls.key-store", file + " holds no private key.");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return Optional.of(context);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw bad(
                    server,
                    "tls.key-store",
                    file + " must be a PKCS #12 file that tls.key-store-password opens (" + e.getMessage() + ").");
        }
    }

    private static ConfigException bad(Config server, String key, String why) {
        return new ConfigException.BadValue(server.getValue(key).origin(), PATH + "." + key, why);
    }
}

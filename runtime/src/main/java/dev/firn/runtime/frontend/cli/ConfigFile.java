package dev.firn.runtime.frontend.cli;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names the configuration file, as a picocli {@code @Mixin}. */
public final class ConfigFile {
    /** The parts of the file. Each is checked by whoever reads it. */
    private static final List<String> PARTS =
            List.of("firn.server", "firn.cluster", "firn.journal", "firn.store", "firn.s3", "firn.webhooks");

    @Option(names = "--config", paramLabel = "FILE", description = "Settings, in HOCON.")
    private @Nullable Path file;

    public Optional<Path> path() {
        return Optional.ofNullable(file);
    }

    /** A mistake is a {@link ConfigException}, which ends the command as wrong usage. */
    public Config read() {
        if (file == null) {
            return ConfigFactory.empty();
        }
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new ConfigException.Generic("Cannot read the file " + file + ".");
        }
        Config config = ConfigFactory.parseFile(
                        file.toFile(), ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF))
                .resolve();
        for (var entry : config.entrySet()) {
            if (PARTS.stream().noneMatch(part -> entry.getKey().startsWith(part + "."))) {
                throw new ConfigException.BadValue(
                        entry.getValue().origin(),
                        entry.getKey(),
                        "there is no such setting. Settings go under " + String.join(", ", PARTS) + ".");
            }
        }
        return config;
    }
}

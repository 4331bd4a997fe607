package dev.firn.runtime.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The drivers of DuckDB and SQLite unpack their native libraries into the temporary folder, and delete them only at a
 * clean exit, so each kill would leave 70 MB behind. A loaded library needs no name, and Linux says which are loaded.
 */
final class UnpackedLibraries {
    private static final Logger LOG = LoggerFactory.getLogger(UnpackedLibraries.class);
    private static final Path MAPPINGS = Path.of("/proc/self/maps");
    private static final Pattern UNPACKED =
            Pattern.compile("/.*/(libduckdb_java\\d+|sqlite-[^/]+-libsqlitejdbc)\\.so$");

    private UnpackedLibraries() {}

    /** Deletes this process's own copies. */
    static void unlink() {
        try {
            for (String mapping : Files.readAllLines(MAPPINGS)) {
                Matcher library = UNPACKED.matcher(mapping);
                if (library.find()) {
                    Files.deleteIfExists(Path.of(library.group()));
                    Files.deleteIfExists(Path.of(library.group() + ".lck"));
                }
            }
        } catch (IOException e) {
            LOG.debug("The unpacked libraries stay until exit", e);
        }
    }
}

package dev.firn.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A random id that a deployment's journal and store share, so that neither is used with another deployment's. In the
 * store it follows a line with the store's format, since a bucket has no other place for that.
 */
public final class DeploymentId {
    public static final String FILE = "deployment";

    private static final String FORMAT = "firn store format 2";

    /** Today's format, or one that a node migrates from. */
    private static final Pattern KNOWN = Pattern.compile("firn store format [12]");

    private DeploymentId() {}

    /** The journal's id, which is created if it has none. */
    public static String of(Journal journal) {
        return named(new Register(journal, FILE)).path("id").asText();
    }

    private static ObjectNode named(Register register) {
        return register.update(value -> {
            if (!value.has("id")) {
                value.put("id", HexFormat.of().toHexDigits(new SecureRandom().nextLong()));
            }
        });
    }

    /** The store's id; empty if the store is new. Throws for a store of another format. */
    public static Optional<String> in(Store store, Path root) throws IOException {
        return store.read(root.resolve(FILE)).map(bytes -> {
            List<String> lines = new String(bytes, UTF_8).lines().toList();
            if (lines.size() != 2 || !KNOWN.matcher(lines.get(0)).matches()) {
                throw new SqlException(
                        ErrorCode.STORAGE,
                        "The table files are in a format that this release cannot read: their file '" + FILE
                                + "' should start with '" + FORMAT + "'. Use the release that wrote them,"
                                + " or restore a backup if the file is damaged.");
            }
            return lines.get(1);
        });
    }

    private static void write(String name, Store store, Path root) throws IOException {
        store.write(root.resolve(FILE), (FORMAT + "\n" + name + "\n").getBytes(UTF_8));
    }

    /** Whether a paired store is marked with today's format. */
    public static boolean isCurrent(Store store, Path root) {
        byte[] content = Io.get(() -> store.require(root.resolve(FILE)), DeploymentId::failure);
        return new String(content, UTF_8).startsWith(FORMAT + "\n");
    }

    /** Marks a paired store with today's format, which earlier releases refuse. */
    public static void markCurrent(Store store, Path root) {
        Io.run(() -> write(in(store, root).orElseThrow(), store, root), DeploymentId::failure);
    }

    private static SqlException failure(IOException cause) {
        return Io.failure(cause, "Cannot use the store of table files: " + cause.getMessage());
    }

    /** Pairs a new journal with a new store, and otherwise throws unless the two are a pair. Nodes may do so at once. */
    public static void pair(Journal journal, Store store, Path root) {
        Register register = new Register(journal, FILE);
        try {
            // Pairing writes the journal's id, then the store's, then the note that they are paired. Read in reverse
            // order.
            boolean paired = register.read().has("paired");
            boolean used = !paired && holdsData(store, root);
            Optional<String> found = in(store, root);
            if (used && found.isEmpty()) {
                throw new Damage(
                                null, "The store", "it holds data, but neither its file '" + FILE + "' nor its journal")
                        .error("Check firn.journal, or restore a backup.");
            }
            if (found.isPresent()
                    ? !found.get().equals(register.read().path("id").asText())
                    : paired) {
                throw new SqlException(
                        ErrorCode.STORAGE,
                        "The journal and the table files do not belong together: "
                                + (found.isPresent()
                                        ? "the files were written with another journal."
                                        : "the journal has been used with other files.")
                                + " Give every node the same firn.journal, and the same firn.store or shared --data folder."
                                + " If they have, the journal or the file '" + FILE
                                + "' is damaged or lost: restore a backup.");
            }
            if (!paired) {
                write(named(register).path("id").asText(), store, root);
                register.update(value -> value.put("paired", true));
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static boolean holdsData(Store store, Path root) throws IOException {
        return !store.list(root.resolve("tables")).isEmpty()
                || !store.list(root.resolve("catalog")).isEmpty()
                || !store.list(root.resolve("stages")).isEmpty();
    }
}

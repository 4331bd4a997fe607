package dev.firn.persistence.store;

import com.google.common.base.Throwables;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stored bytes that are lost, or are not those that were written.
 *
 * @param table the id of the table or the stage that they belong to, if they belong to one
 * @param owner what they belong to, as the subject of a sentence
 * @param fault what is wrong with them, as a clause
 */
public record Damage(@Nullable String table, String owner, String fault) {
    public static final String LOST = "is missing";
    public static final String CHANGED = "does not match its checksum";
    public static final String ADVICE = "Run 'firn check' to find all damage, and restore a backup.";

    public static Damage ofTable(String table, String fault) {
        return new Damage(table, "The table with the id " + table, fault);
    }

    public static Damage ofFile(Path root, Path file, String state) {
        return ofFile(
                root.toAbsolutePath()
                        .normalize()
                        .relativize(file.toAbsolutePath().normalize()),
                state);
    }

    /** Of a file, given its path from the store's root. */
    public static Damage ofFile(Path file, String state) {
        String fault = "the file " + file + " " + state;
        return switch (file.getNameCount() < 2 ? "" : file.getName(0).toString()) {
            case "tables" -> ofTable(file.getName(1).toString(), fault);
            case "stages" -> new Damage(file.getName(1).toString(), "A stage", fault);
            case "catalog" -> new Damage(null, "The catalog", fault);
            default -> new Damage(null, "The store", fault);
        };
    }

    /** The damage that caused a failure in this process, if any did. */
    public static Optional<Damage> behind(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(Cause.class::isInstance)
                .map(cause -> ((Cause) cause).damage)
                .findFirst();
    }

    public Damage ownedBy(String name) {
        return new Damage(table, name, fault);
    }

    public String text() {
        return owner + " is damaged: " + fault + ".";
    }

    public SqlException error() {
        return error(ADVICE);
    }

    public SqlException error(String advice) {
        return SqlException.causedBy(new Cause(this), ErrorCode.DAMAGED, text() + " " + advice);
    }

    private static final class Cause extends Exception {
        private static final long serialVersionUID = 1L;

        private final transient Damage damage;

        Cause(Damage damage) {
            super(damage.fault);
            this.damage = damage;
        }
    }
}

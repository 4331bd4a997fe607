package dev.firn.persistence.index;

import dev.firn.persistence.version.Version;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.function.Consumer;

/** What indexes need to know of tables beyond their files. */
public interface IndexedTables {
    /** The keys that are indexed at their first lookup, each covering all the table's fields. */
    record Declared(List<Field> fields, List<List<Field>> keys) {
        public static final Declared NONE = new Declared(List.of(), List.of());
    }

    /** Neither this nor the next blocks. */
    boolean exists(String table);

    Declared declared(String table);

    /** Runs work on the table's latest version, whose files stay meanwhile. It does nothing if the table is gone. */
    void reading(String table, Consumer<Version> work);
}

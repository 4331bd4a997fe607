package dev.firn.runtime.session;

import dev.firn.actors.protocol.Note;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.persistence.load.copy.LoadMemory;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Micros;
import java.time.Duration;
import java.util.Optional;

/** A table's memory of the files that COPY has loaded, which its note names. */
public final class LoadedFiles {
    private LoadedFiles() {}

    /** Of a table that the statement has locked, with its transaction's own loads. */
    public static LoadMemory of(Context context, Writes writes, CatalogObject table) {
        return ofLocked(context, writes, table).orElseThrow(() -> missing(context, table));
    }

    /** The note that makes a locked table forget its files. This also mends a memory that is lost. */
    public static Note cleared(Context context, Writes writes, CatalogObject table) {
        Duration retention = Duration.ofDays(
                ((Definition.Table) table.definition()).retention().days());
        return ofLocked(context, writes, table)
                .map(memory -> new Note(memory.name(), memory.cleared(retention)))
                .orElse(Note.CLEAR);
    }

    /** Gives the draft of a clone the files and the producers that its source had at a sealed instant. */
    public static void inherit(Context context, CatalogObject draft, CatalogObject source, long instant) {
        String note = latest(context, source).copyTo(context.engine().store().folder(draft.id()), instant);
        context.node().tables().inherit(draft.id(), note, source.id(), instant);
    }

    /** Without the lease, a later load may delete a state before it is read. */
    private static LoadMemory latest(Context context, CatalogObject table) {
        String tried = "";
        while (true) {
            TableStatus status = context.node().tables().status(table.id());
            Optional<LoadMemory> memory = read(context, table, status.note(), status.notedAt());
            if (memory.isPresent() || status.note().equals(tried)) {
                return memory.orElseThrow(() -> missing(context, table));
            }
            tried = status.note();
        }
    }

    private static Optional<LoadMemory> ofLocked(Context context, Writes writes, CatalogObject table) {
        Optional<String> own = writes.note(table);
        if (own.isPresent()) {
            return read(context, table, own.get(), LoadMemory.UNCOMMITTED);
        }
        TableStatus status = context.node().tables().status(table.id());
        Optional<LoadMemory> memory = read(context, table, status.note(), status.notedAt());
        memory.ifPresent(LoadMemory::tidy);
        return memory;
    }

    private static Optional<LoadMemory> read(Context context, CatalogObject table, String name, long stamp) {
        return LoadMemory.read(
                context.engine().deployment().store(),
                context.engine().store().folder(table.id()),
                name,
                stamp,
                Micros.toInstant(context.startedAt()));
    }

    private static SqlException missing(Context context, CatalogObject table) {
        return new SqlException(
                ErrorCode.STORAGE,
                "The list of the files that " + context.names().qualified(table) + " has loaded is missing from "
                        + context.engine().store().folder(table.id())
                        + ". Restore the data folder, or re-create the table.");
    }
}

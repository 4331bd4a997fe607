package dev.firn.runtime.write;

import dev.firn.actors.protocol.Note;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.persistence.load.copy.LoadMemory;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import java.time.Duration;
import java.util.Optional;

/** A table's memory of the files that COPY has loaded, which its note names. */
public record LoadedFiles(Engine engine) {
    /** Of a table that the statement has locked, with its transaction's own loads. */
    public LoadMemory of(WriteSet writes, CatalogObject table) {
        return ofLocked(writes, table).orElseThrow(() -> missing(writes.context(), table));
    }

    /** The note that makes a locked table forget its files. This also mends a memory that is lost. */
    Note cleared(WriteSet writes, CatalogObject table) {
        Duration retention = Duration.ofDays(
                ((Definition.Table) table.definition()).retention().days());
        return ofLocked(writes, table)
                .map(memory -> new Note(memory.name(), memory.cleared(retention)))
                .orElse(Note.CLEAR);
    }

    /** Gives the draft of a clone the files and the producers that its source had at a sealed instant. */
    public void inherit(OperationContext context, CatalogObject draft, CatalogObject source, long instant) {
        String note = latest(context, source).copyTo(engine.store().folder(draft.id()), instant);
        engine.node().tables().inherit(draft.id(), note, source.id(), instant);
    }

    /** Without the lease, a later load may delete a state before it is read. */
    private LoadMemory latest(OperationContext context, CatalogObject table) {
        String tried = "";
        while (true) {
            TableStatus status = engine.node().tables().status(table.id());
            Optional<LoadMemory> memory = read(context, table, status.note(), status.notedAt());
            if (memory.isPresent() || status.note().equals(tried)) {
                return memory.orElseThrow(() -> missing(context, table));
            }
            tried = status.note();
        }
    }

    private Optional<LoadMemory> ofLocked(WriteSet writes, CatalogObject table) {
        OperationContext context = writes.context();
        Optional<String> own = writes.transaction().note(table.id());
        if (own.isPresent()) {
            return read(context, table, own.get(), LoadMemory.UNCOMMITTED);
        }
        TableStatus status = engine.node().tables().status(table.id());
        Optional<LoadMemory> memory = read(context, table, status.note(), status.notedAt());
        memory.ifPresent(LoadMemory::tidy);
        return memory;
    }

    private Optional<LoadMemory> read(OperationContext context, CatalogObject table, String name, long stamp) {
        return LoadMemory.read(
                engine.deployment().store(),
                engine.store().folder(table.id()),
                name,
                stamp,
                Micros.toInstant(context.startedAt()));
    }

    private SqlException missing(OperationContext context, CatalogObject table) {
        return new SqlException(
                ErrorCode.STORAGE,
                "The list of the files that " + context.names().qualified(table) + " has loaded is missing from "
                        + engine.store().folder(table.id())
                        + ". Restore the data folder, or re-create the table.");
    }
}

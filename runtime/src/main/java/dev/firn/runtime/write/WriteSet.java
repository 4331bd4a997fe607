package dev.firn.runtime.write;

import dev.firn.actors.protocol.OffsetMove;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Progress;
import dev.firn.runtime.transaction.StreamConsumption;
import dev.firn.runtime.transaction.Transaction;
import java.util.List;

/** What one operation adds to a transaction. It must call {@link #add} last, so that a failure leaves nothing behind. */
public record WriteSet(OperationContext context, Transaction transaction) {
    /**
     * Takes the write lease of a named table, which whoever deletes rows must hold before reading them. The operation
     * then sees the catalog as it is after the wait, and its privileges are checked again.
     */
    public CatalogObject lock(Name name) {
        Progress progress = context.progress();
        CatalogObject table = context.names().writable(name);
        while (true) {
            CatalogObject wanted = table;
            progress.activity("Waiting for the write lease of " + table.name());
            progress.metrics()
                    .blocked(() -> transaction.lock(
                            wanted, context.session().parameters().lockTimeout(), progress.cancelled()));
            progress.activity("Running");
            context.view().authorizeAgain();
            table = context.names().writable(name);
            if (table.id().equals(wanted.id())) {
                return table;
            }
        }
    }

    /** Adds edits to the commit, and the moves of the table's offsets that go with them. */
    public void add(CatalogObject table, List<Edit> edits, OffsetMove... moves) {
        context.progress().metrics().wrote(edits);
        transaction.add(table, edits);
        List.of(moves).forEach(move -> transaction.move(table, move));
    }

    /** The streams that the operation has read so far. */
    public StreamConsumption consumption() {
        return context.resources().consumption().orElseThrow();
    }
}

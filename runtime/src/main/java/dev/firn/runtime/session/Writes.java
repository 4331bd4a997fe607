package dev.firn.runtime.session;

import dev.firn.actors.protocol.Note;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Written;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.plan.ListedRows;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one way in which rows reach a base table: in the session's transaction, or else in one of their own. */
public final class Writes {
    private final Context context;
    private final Transaction transaction;

    private Writes(Context context, Transaction transaction) {
        this.context = context;
        this.transaction = transaction;
    }

    /** Runs one statement's writes. It must call {@link #add} last, so that a failure leaves nothing behind. */
    public static <T> T during(Context context, Function<Writes, T> statement) {
        Optional<Transaction> open = context.session().transaction();
        if (open.isPresent()) {
            open.get().merge(context.cancellation());
            return Consumption.during(context, open.get(), () -> statement.apply(new Writes(context, open.get())));
        }
        try (Transaction own = new Transaction(context.engine())) {
            T result = Consumption.during(context, own, () -> statement.apply(new Writes(context, own)));
            context.cancellation().check();
            Claims.of(context).beforeCommit();
            context.commit(own);
            return result;
        }
    }

    /** Writes bound rows that have a column for each of the table's fields, and counts them. */
    public static long insert(Context context, CatalogObject table, Plan rows) {
        return during(context, writes -> {
            List<Field> fields = ((Definition.Table) table.definition()).fields();
            List<Written> written = ListedRows.constants(rows)
                    .flatMap(values -> context.engine().store().carry(fields, values))
                    .or(() -> context.execution().run(List.of(rows), run -> run.insert(table, rows)))
                    .stream()
                    .toList();
            writes.add(table, written, null);
            return written.stream().mapToLong(edit -> edit.edit().inserted()).sum();
        });
    }

    /**
     * Takes the write lease of a named table, which whoever deletes rows must hold before reading them. The statement
     * then sees the catalog as it is after the wait.
     */
    public CatalogObject lock(Name name) {
        CatalogObject table = context.names().writable(name);
        while (true) {
            context.activity("Waiting for the write lease of " + table.name());
            CatalogObject wanted = table;
            context.usage()
                    .blocked(() -> transaction.lock(
                            wanted, context.session().parameters().lockTimeout(), context.cancelled()));
            context.activity("Running");
            context.admitAgain();
            CatalogObject current = context.names().writable(name);
            if (current.id().equals(table.id())) {
                return current;
            }
            table = current;
        }
    }

    /** Runs an UPDATE, DELETE or MERGE of a locked table. */
    public TableStore.Mutated mutate(CatalogObject table, Mutation mutation) {
        List<Field> fields = ((Definition.Table) table.definition()).fields();
        TableStore.Mutated mutated = context.execution()
                .run(
                        List.of(mutation.rows()),
                        run -> context.engine()
                                .store()
                                .mutate(run.workspace(), table.id(), fields, run.ready(mutation)));
        add(table, mutated.written().stream().toList(), null);
        return mutated;
    }

    /** The {@link Note} that this transaction has given the table, if any. */
    Optional<String> note(CatalogObject table) {
        return transaction.note(table.id());
    }

    /** Adds edits to the commit, and perhaps a change of the table's note. */
    public void add(CatalogObject table, List<Written> edits, @Nullable Note note) {
        context.usage().wrote(edits);
        transaction.of(table).add(table, edits, note);
    }

    /** The streams that the statement has read so far. */
    public Consumption consumption() {
        return context.consumption().orElseThrow();
    }

    public Transaction transaction() {
        return transaction;
    }

    /** Runs the action if the transaction commits. */
    public void afterCommit(Runnable action) {
        transaction.afterCommit(action);
    }

    /** Commits what has been added, and keeps the leases. For DDL, which never runs inside a transaction. */
    public void commit() {
        transaction.commit().ifPresent(context::committedAt);
    }
}

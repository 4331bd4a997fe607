package dev.firn.runtime.write;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.definition.Clustering;
import dev.firn.planner.plan.ListedRows;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.query.QueryRun;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.OperationResources;
import dev.firn.runtime.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The one way in which rows reach a base table, whether from DML, COPY, CREATE TABLE AS or an appender. Rows are first
 * written as edits that no version lists. The edits then join a transaction, whose commit publishes them.
 */
public record TableWriter(QueryExecutor queries, TableStore store, LoadedFiles loadedFiles) {

    /**
     * Rows that are ready to be stored. It holds for as long as the catalog is unchanged, and may be run many times.
     *
     * @param rows with a column for each of the table's fields
     * @param order that of the table's CLUSTER BY
     */
    public record Insertion(CatalogObject table, Plan rows, List<SortKey> order) {}

    /** Runs an operation's writes in the session's transaction, or else in one of their own, which it commits. */
    public <T> T write(OperationContext context, Function<WriteSet, T> work) {
        Optional<Transaction> open = context.session().transaction();
        if (open.isPresent()) {
            open.get().merge(context.progress().cancellation());
            return consuming(new WriteSet(context, open.get()), work);
        }
        try (Transaction own = context.session().newTransaction()) {
            T result = consuming(new WriteSet(context, own), work);
            context.progress().cancellation().check();
            context.submission().claim().beforeCommit();
            context.progress().commit(own);
            return result;
        }
    }

    /** The streams that the work reads move when the transaction commits, unless a CREATE around it moves them. */
    private static <T> T consuming(WriteSet writes, Function<WriteSet, T> work) {
        OperationResources resources = writes.context().resources();
        if (resources.consumption().isPresent()) {
            return work.apply(writes);
        }
        return resources.consuming(writes.transaction(), streams -> {
            T result = work.apply(writes);
            streams.moveAtCommit();
            return result;
        });
    }

    /** Takes rows that the binder has fitted to the table. */
    public Insertion prepare(OperationContext context, CatalogObject table, Plan rows) {
        return new Insertion(table, rows, Clustering.order(queries.binder(context), table, rows.columns()));
    }

    /** An operation that only adds rows to one table. It gives their count. A few constants need no executor. */
    public long insert(OperationContext context, CatalogObject table, Plan rows) {
        return write(
                context,
                writes -> ListedRows.constants(rows)
                        .flatMap(values -> store.insert(table.id(), fields(table), values))
                        .map(edit -> add(writes, table, Optional.of(edit)))
                        .orElseGet(() -> insert(writes, prepare(context, table, rows))));
    }

    /** Adds the rows, and counts them. */
    long insert(WriteSet writes, Insertion insertion) {
        return add(
                writes,
                insertion.table(),
                queries.run(writes.context(), List.of(insertion.rows()), run -> edit(run, insertion)));
    }

    private static long add(WriteSet writes, CatalogObject table, Optional<Edit> edit) {
        writes.add(table, edit.stream().toList());
        return inserted(edit.stream().toList());
    }

    /**
     * Adds rows to several tables, reading all from one snapshot, and counts those of each.
     *
     * @param emptied locked tables that first lose their rows, and forget which files they have loaded
     */
    public List<Long> insert(WriteSet writes, List<Insertion> insertions, List<CatalogObject> emptied) {
        Names names = writes.context().names();
        Map<CatalogObject, Source.Table> old =
                Maps.toMap(emptied, table -> new Source.Table(table.id(), names.qualified(table), null));
        List<Plan> read = new ArrayList<>(Lists.map(insertions, Insertion::rows));
        old.forEach((table, source) -> read.add(Plan.Scan.of(source, fields(table))));
        ListMultimap<CatalogObject, Edit> edits = queries.run(writes.context(), read, run -> {
            ListMultimap<CatalogObject, Edit> made = ArrayListMultimap.create();
            insertions.forEach(rows -> edit(run, rows).ifPresent(edit -> made.put(rows.table(), edit)));
            old.forEach((table, source) -> store.truncate(run.version(source))
                    .ifPresent(removal -> made.get(table).add(0, removal)));
            return made;
        });
        Map<CatalogObject, OffsetMove> forgotten = Maps.toMap(emptied, table -> loadedFiles.cleared(writes, table));
        Lists.union(emptied, Lists.map(insertions, Insertion::table))
                .forEach(table -> writes.add(table, edits.get(table)));
        forgotten.forEach(writes.transaction()::move);
        return Lists.map(insertions, rows -> inserted(edits.get(rows.table())));
    }

    /** Writes the rows as an edit, which the caller adds to its writes or discards. Nothing if there are no rows. */
    public Optional<Edit> edit(QueryRun run, Insertion insertion) {
        List<Field> fields = fields(insertion.table());
        Plan rows = run.ready(insertion.rows());
        Plan ordered = insertion.order().isEmpty() ? rows : new Plan.Sort(rows, insertion.order(), 0, null);
        return store.insert(run.workspace(), insertion.table().id(), fields, ordered);
    }

    /** Runs an UPDATE, DELETE or MERGE of a locked table. */
    public TableStore.Mutated mutate(WriteSet writes, CatalogObject table, Mutation mutation) {
        TableStore.Mutated mutated = queries.run(
                writes.context(),
                List.of(mutation.rows()),
                run -> store.mutate(run.workspace(), table.id(), fields(table), run.ready(mutation)));
        writes.add(table, mutated.edit().stream().toList());
        return mutated;
    }

    private static List<Field> fields(CatalogObject table) {
        return ((Definition.Table) table.definition()).fields();
    }

    private static long inserted(List<Edit> edits) {
        return Lists.sum(edits, Edit::inserted);
    }
}

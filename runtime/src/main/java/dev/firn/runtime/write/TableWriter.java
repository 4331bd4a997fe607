package dev.firn.runtime.write;

import com.google.common.collect.Maps;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.persistence.refresh.Overwrite;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.definition.Clustering;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.ListedRows;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.query.QueryRun;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.OperationResources;
import dev.firn.runtime.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * The one way in which rows reach a base table, whether from DML, COPY, CREATE TABLE AS or an appender. Rows are first
 * written as edits that no version lists. The edits then join a transaction, whose commit publishes them.
 */
public record TableWriter(Engine engine, QueryExecutor queries, LoadedFiles loadedFiles) {

    /**
     * Rows that are ready to be stored. It holds for as long as the catalog is unchanged, and may be run many times.
     *
     * @param rows with a column for each of the table's fields
     * @param order that of the table's CLUSTER BY
     */
    public record Insertion(CatalogObject table, Plan rows, List<SortKey> order) {}

    /** What one table gets from a statement, and how many rows that is said to insert. */
    private record TableEdits(List<Edit> edits, long inserted) {}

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
                        .flatMap(values -> engine.store().insert(table.id(), fields(table), values))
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
     * @param emptied locked tables that lose their old rows, and forget which files they have loaded
     */
    public List<Long> insert(WriteSet writes, List<Insertion> insertions, List<CatalogObject> emptied) {
        Names names = writes.context().names();
        Map<CatalogObject, Source.Table> old =
                Maps.toMap(emptied, table -> new Source.Table(table.id(), names.qualified(table), null));
        List<Plan> read = new ArrayList<>(Lists.map(insertions, Insertion::rows));
        old.forEach((table, source) -> read.add(Plan.Scan.of(source, fields(table))));
        Map<CatalogObject, Insertion> given = Maps.uniqueIndex(insertions, Insertion::table);
        List<CatalogObject> compared =
                Lists.filter(emptied, table -> given.containsKey(table) && wantsDifference(writes.context(), table));
        Map<CatalogObject, TableEdits> made = queries.run(
                writes.context(),
                read,
                run -> Maps.toMap(Lists.union(emptied, given.keySet()), table -> {
                    Optional<Insertion> rows = Optional.ofNullable(given.get(table));
                    Optional<Version> replaced =
                            Optional.ofNullable(old.get(table)).map(run::version);
                    return rows.filter(any -> compared.contains(table))
                            .flatMap(fresh -> overwritten(writes.context(), run, fresh, replaced.orElseThrow()))
                            .orElseGet(() -> whole(run, rows, replaced));
                }));
        Map<CatalogObject, OffsetMove> forgotten = Maps.toMap(emptied, table -> loadedFiles.cleared(writes, table));
        made.forEach((table, written) -> writes.add(table, written.edits()));
        forgotten.forEach(writes.transaction()::move);
        return Lists.map(
                insertions,
                rows -> Objects.requireNonNull(made.get(rows.table())).inserted());
    }

    /** Only dynamic tables gain by it. A stream must show every row as deleted and inserted, as in Snowflake. */
    private boolean wantsDifference(OperationContext context, CatalogObject table) {
        return engine.node().tables().consumers(table.id()).oldest().isPresent()
                && context.view().unguarded().objects(ObjectKind.STREAM).stream()
                        .noneMatch(stream -> ((Definition.Stream) stream.definition())
                                .tables()
                                .contains(table.id()));
    }

    /** Nothing if the old rows are damaged, which must not keep them from being replaced. */
    private Optional<TableEdits> overwritten(OperationContext context, QueryRun run, Insertion rows, Version old) {
        try {
            Overwrite.Written written = difference(context, run, rows, old);
            return Optional.of(new TableEdits(written.edit().stream().toList(), written.rows()));
        } catch (SqlException e) {
            if (e.code() != ErrorCode.DAMAGED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private TableEdits whole(QueryRun run, Optional<Insertion> rows, Optional<Version> replaced) {
        List<Edit> added = rows.flatMap(fresh -> edit(run, fresh)).stream().toList();
        return new TableEdits(
                Lists.concat(replaced.flatMap(engine.store()::truncate).stream().toList(), added), inserted(added));
    }

    /** Writes the edit that turns a version's rows into these. The caller adds it to its writes or discards it. */
    public Overwrite.Written difference(OperationContext context, QueryRun run, Insertion insertion, Version old) {
        CatalogObject table = insertion.table();
        Overwrite overwrite = new Overwrite(
                engine.store(),
                run.workspace(),
                old,
                (Definition.Table) table.definition(),
                context.progress().metrics().reads());
        // A long transaction folds its edits into one, and that knows nothing of rows that only moved.
        return overwrite.write(
                table.id(),
                ordered(run, insertion),
                context.session().transaction().isEmpty());
    }

    /** Writes the rows as an edit, which the caller adds to its writes or discards. Nothing if there are no rows. */
    public Optional<Edit> edit(QueryRun run, Insertion insertion) {
        CatalogObject table = insertion.table();
        return engine.store().insert(run.workspace(), table.id(), fields(table), ordered(run, insertion));
    }

    private static Plan ordered(QueryRun run, Insertion insertion) {
        Plan rows = run.ready(insertion.rows());
        return insertion.order().isEmpty() ? rows : new Plan.Sort(rows, insertion.order(), 0, null);
    }

    /** Runs an UPDATE, DELETE or MERGE of a locked table. */
    public TableStore.Mutated mutate(WriteSet writes, CatalogObject table, Mutation mutation) {
        TableStore.Mutated mutated = queries.run(
                writes.context(),
                List.of(mutation.rows()),
                run -> engine.store().mutate(run.workspace(), table.id(), fields(table), run.ready(mutation)));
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

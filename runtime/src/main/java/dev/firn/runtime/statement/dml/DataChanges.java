package dev.firn.runtime.statement.dml;

import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Written;
import dev.firn.planner.bind.BoundInsert;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.FrozenWrites;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.LoadedFiles;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Run;
import dev.firn.runtime.session.Writes;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** INSERT, UPDATE, DELETE, MERGE and TRUNCATE. */
public final class DataChanges {
    private static final String INSERTED = "number+of+rows+inserted:number ";
    private static final String UPDATED = "number+of+rows+updated:number ";
    private static final String DELETED = "number+of+rows+deleted:number ";

    private DataChanges() {}

    public static void register(Handlers handlers) {
        handlers.statement(Dml.Insert.class, DataChanges::insert);
        handlers.statement(MultiTableInsert.class, MultiTableInserts::run);
        handlers.statement(Dml.Truncate.class, DataChanges::truncate);
        handlers.statement(Dml.Update.class, (context, update) -> counts(update, mutate(context, update)));
        handlers.statement(Dml.Delete.class, (context, delete) -> counts(delete, mutate(context, delete)));
        handlers.statement(Dml.Merge.class, (context, merge) -> counts(merge, mutate(context, merge)));
    }

    /** Those of the result of an INSERT, UPDATE, DELETE or MERGE. */
    static List<Field> columns(Dml statement) {
        return statement instanceof Dml.Mutating change
                ? counts(change, new TableStore.Mutated(Optional.empty(), 0, 0, 0))
                        .columns()
                : Rows.builder(INSERTED).build().columns();
    }

    private static Rows insert(Context context, Dml.Insert insert) {
        long rows;
        if (insert.overwrite()) {
            rows = Writes.during(context, writes -> {
                CatalogObject table = writes.lock(insert.table());
                return replace(
                        context, writes, table, context.binder().insert(insert).rows());
            });
        } else {
            BoundInsert bound = context.binder().insert(insert);
            rows = FrozenWrites.to(context, insert.table())
                    .map(frozen -> frozen.insert(bound.rows()))
                    .orElseGet(() -> Writes.insert(context, bound.table(), bound.rows()));
        }
        return Rows.builder(INSERTED).add(rows).build();
    }

    private static Rows truncate(Context context, Dml.Truncate truncate) {
        if (!truncate.ifExists()
                || context.names().find(ObjectKind.TABLE, truncate.table()).isPresent()) {
            Writes.during(context, writes -> replace(context, writes, writes.lock(truncate.table()), null));
        }
        return Rows.done();
    }

    /** Empties a locked table and adds the rows, which may be read from it. It forgets which files it has loaded. */
    private static long replace(Context context, Writes writes, CatalogObject table, @Nullable Plan rows) {
        Plan old = scan(context, table);
        List<Written> edits = context.execution()
                .run(rows == null ? List.of(old) : List.of(old, rows), run -> replacement(context, run, table, rows));
        writes.add(table, edits, LoadedFiles.cleared(context, writes, table));
        return inserted(edits);
    }

    /** What a run must read in order to empty the table. */
    static Plan.Scan scan(Context context, CatalogObject table) {
        return Plan.Scan.of(
                new Source.Table(table.id(), context.names().qualified(table), null), ShowValues.fields(table));
    }

    static List<Written> replacement(Context context, Run run, CatalogObject table, @Nullable Plan rows) {
        Optional<Written> added = rows == null ? Optional.empty() : run.insert(table, rows);
        Source.Table source = (Source.Table) scan(context, table).source();
        Optional<Written> emptied =
                context.engine().store().truncate(run.workspace(), run.version(source), ShowValues.fields(table));
        return Stream.concat(emptied.stream(), added.stream()).toList();
    }

    static long inserted(List<Written> edits) {
        return edits.stream().mapToLong(written -> written.edit().inserted()).sum();
    }

    private static TableStore.Mutated mutate(Context context, Dml.Mutating statement) {
        Optional<FrozenWrites> frozen = FrozenWrites.to(context, statement.table());
        if (frozen.isPresent()) {
            return frozen.get().mutate(context.binder().mutation(statement).mutation());
        }
        return Writes.during(context, writes -> {
            CatalogObject table = writes.lock(statement.table());
            return writes.mutate(table, context.binder().mutation(statement).mutation());
        });
    }

    /** For a MERGE, a column for each kind of clause that it has. */
    private static Rows counts(Dml.Mutating statement, TableStore.Mutated mutated) {
        if (!(statement instanceof Dml.Merge merge)) {
            return statement instanceof Dml.Update
                    ? Rows.builder(UPDATED + "number+of+multi-joined+rows+updated:number")
                            .add(mutated.updated(), 0)
                            .build()
                    : Rows.builder(DELETED).add(mutated.deleted()).build();
        }
        Map<String, Long> counts = new LinkedHashMap<>();
        if (merge.clauses().stream().anyMatch(Dml.WhenInsert.class::isInstance)) {
            counts.put(INSERTED, mutated.inserted());
        }
        if (merge.clauses().stream().anyMatch(Dml.WhenUpdate.class::isInstance)) {
            counts.put(UPDATED, mutated.updated());
        }
        if (merge.clauses().stream().anyMatch(Dml.WhenDelete.class::isInstance)) {
            counts.put(DELETED, mutated.deleted());
        }
        return Rows.builder(String.join("", counts.keySet()))
                .add(counts.values().toArray())
                .build();
    }
}

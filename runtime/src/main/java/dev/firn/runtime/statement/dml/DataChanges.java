package dev.firn.runtime.statement.dml;

import dev.firn.persistence.table.TableStore.Mutated;
import dev.firn.persistence.version.Written;
import dev.firn.planner.bind.BoundInsert;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.FrozenWrites;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.LoadedFiles;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Run;
import dev.firn.runtime.session.Writes;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** INSERT, UPDATE, DELETE, MERGE and TRUNCATE. */
public final class DataChanges {
    private static final String INSERTED = "number of rows inserted";

    private DataChanges() {}

    public static void register(Handlers handlers) {
        handlers.statement(Dml.Insert.class, DataChanges::insert);
        handlers.statement(MultiTableInsert.class, MultiTableInserts::run);
        handlers.statement(Dml.Truncate.class, DataChanges::truncate);
        handlers.statement(Dml.Update.class, (context, update) -> counts(update).row(mutate(context, update)));
        handlers.statement(Dml.Delete.class, (context, delete) -> counts(delete).row(mutate(context, delete)));
        handlers.statement(Dml.Merge.class, (context, merge) -> counts(merge).row(mutate(context, merge)));
    }

    /** Those of the result of an INSERT, UPDATE, DELETE or MERGE. */
    static List<Field> columns(Dml statement) {
        return (statement instanceof Dml.Mutating change ? counts(change) : insertCount()).fields();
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
        return insertCount().row(rows);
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

    private static Mutated mutate(Context context, Dml.Mutating statement) {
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
    private static Columns<Long> insertCount() {
        return new Columns<Long>().integer(INSERTED, count -> count);
    }

    /** A MERGE has a count for each kind of clause that it holds. */
    private static Columns<Mutated> counts(Dml.Mutating statement) {
        List<?> clauses = statement instanceof Dml.Merge merge ? merge.clauses() : List.of();
        Columns<Mutated> counts = new Columns<>();
        if (clauses.stream().anyMatch(Dml.WhenInsert.class::isInstance)) {
            counts.integer(INSERTED, Mutated::inserted);
        }
        if (statement instanceof Dml.Update || clauses.stream().anyMatch(Dml.WhenUpdate.class::isInstance)) {
            counts.integer("number of rows updated", Mutated::updated);
        }
        if (statement instanceof Dml.Delete || clauses.stream().anyMatch(Dml.WhenDelete.class::isInstance)) {
            counts.integer("number of rows deleted", Mutated::deleted);
        }
        return statement instanceof Dml.Update
                ? counts.integer("number of multi-joined rows updated", mutated -> 0)
                : counts;
    }
}

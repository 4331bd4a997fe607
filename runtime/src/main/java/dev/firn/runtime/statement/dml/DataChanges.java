package dev.firn.runtime.statement.dml;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.client.Tables;
import dev.firn.persistence.table.TableStore.Mutated;
import dev.firn.persistence.version.Version;
import dev.firn.planner.bind.BoundInsert;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.write.FrozenWrites;
import dev.firn.runtime.write.TableWriter;
import dev.firn.runtime.write.TableWriter.Insertion;
import java.util.List;
import java.util.function.Supplier;

/** INSERT, UPDATE, DELETE, MERGE and TRUNCATE. */
public record DataChanges(Engine engine, QueryExecutor queries, TableWriter writer) {
    private static final String INSERTED = "number of rows inserted";

    public void register(StatementRunner statements) {
        statements.handle(Dml.Insert.class, this::insert);
        statements.handle(MultiTableInsert.class, new MultiTableInserts(queries, writer)::run);
        statements.handle(Dml.Truncate.class, this::truncate);
        statements.handle(Dml.Update.class, (context, update) -> counts(update).row(mutate(context, update)));
        statements.handle(Dml.Delete.class, (context, delete) -> counts(delete).row(mutate(context, delete)));
        statements.handle(Dml.Merge.class, (context, merge) -> counts(merge).row(mutate(context, merge)));
    }

    /** Those of the result of an INSERT, UPDATE, DELETE or MERGE. */
    static List<Field> columns(Dml statement) {
        return (statement instanceof Dml.Mutating change ? counts(change) : insertCount()).fields();
    }

    private Rows insert(OperationContext context, Dml.Insert insert) {
        if (insert.overwrite()) {
            return writer.write(context, writes -> {
                CatalogObject table = writes.lock(insert.table());
                Insertion rows = writer.prepare(
                        context, table, queries.binder(context).insert(insert).rows());
                return insertCount()
                        .row(writer.insert(writes, List.of(rows), List.of(table))
                                .get(0));
            });
        }
        BoundInsert bound = queries.binder(context).insert(insert);
        return insertCount()
                .row(FrozenWrites.to(engine, queries, context, insert.table())
                        .map(frozen -> frozen.insert(bound.rows()))
                        .orElseGet(() -> writer.insert(context, bound.table(), bound.rows())));
    }

    private Rows truncate(OperationContext context, Dml.Truncate truncate) {
        if (!truncate.ifExists()
                || context.names().find(ObjectKind.TABLE, truncate.table()).isPresent()) {
            writer.write(context, writes -> {
                CatalogObject table = writes.lock(truncate.table());
                if (context.session().transaction().isEmpty()) {
                    restartIfUnreadable(table);
                }
                return writer.insert(writes, List.of(), List.of(table));
            });
        }
        return Rows.done();
    }

    /** A TRUNCATE reads no rows, but must know where they are. If that is lost, so is the history, and nothing can roll back. */
    private void restartIfUnreadable(CatalogObject table) {
        Tables tables = engine.node().tables();
        try (Snapshot snapshot = tables.read(List.of(table))) {
            Version version = requireNonNull(snapshot.versions().get(table.id()));
            if (!engine.store().isReadable(version)) {
                tables.restart(engine.store().restart(version, snapshot.timestamp()));
            }
        }
    }

    private Mutated mutate(OperationContext context, Dml.Mutating statement) {
        Supplier<Mutation> bound =
                () -> queries.binder(context).mutation(statement).mutation();
        return FrozenWrites.to(engine, queries, context, statement.table())
                .map(frozen -> frozen.mutate(bound.get()))
                .orElseGet(() -> writer.write(
                        context, writes -> writer.mutate(writes, writes.lock(statement.table()), bound.get())));
    }

    /** The answer to an INSERT. The query history takes its count of rows from it. */
    public static Columns<Long> insertCount() {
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

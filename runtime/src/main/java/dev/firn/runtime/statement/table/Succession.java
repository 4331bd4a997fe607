package dev.firn.runtime.statement.table;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.client.Tables;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Consumers;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.refresh.Overwrite;
import dev.firn.persistence.table.Clones;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Predecessor;
import dev.firn.planner.delta.ClockedColumns;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.write.TableWriter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * CREATE OR REPLACE TABLE ... AS, in place of a table with the same columns that dynamic tables read. The new table
 * starts with the old one's files, row ids and unconsumed changes, and then commits the difference. So its consumers go
 * on from the versions that they have, and nothing more is needed of the old table.
 */
record Succession(Engine engine, QueryExecutor queries, TableWriter writer) {
    /** Keeps the definition small. A consumer that is more replacements behind reinitializes. */
    private static final int MOST_PREDECESSORS = 100;

    /** All that the new table starts with, once its files are written. */
    private record Start(Version version, long stamp, Consumers consumers, Optional<Edit> difference) {}

    /** Fills the draft and gives its definition. Nothing if it must start empty, and then no row was written. */
    Optional<Definition> load(OperationContext context, Creation creation, TableWriter.Insertion rows) {
        CatalogObject draft = rows.table();
        return creation.replaced()
                .filter(old -> old.kind() == ObjectKind.TABLE && columns(old).equals(columns(draft)))
                .flatMap(old -> start(context, old, rows).map(start -> {
                    // Time travel stops at a table's creation, which thus hides the rows that it took over.
                    creation.createdAt(commit(context, draft, start));
                    return definition(draft, old, start);
                }));
    }

    /** Gives the stamp from which the draft has its own rows. */
    private long commit(OperationContext context, CatalogObject draft, Start start) {
        Tables tables = engine.node().tables();
        tables.succeed(start.version(), start.stamp(), start.consumers());
        writer.write(context, writes -> {
            writes.add(draft, start.difference().stream().toList());
            return Rows.done();
        });
        return tables.status(draft.id()).lastStamp();
    }

    private Optional<Start> start(OperationContext context, CatalogObject old, TableWriter.Insertion rows) {
        Tables tables = engine.node().tables();
        try {
            Consumers consumers = tables.consumers(old.id());
            if (consumers.oldest().isEmpty()) {
                return Optional.empty();
            }
            try (Snapshot snapshot = tables.read(List.of(old))) {
                Version last = Objects.requireNonNull(snapshot.versions().get(old.id()));
                Overwrite.Written written = queries.run(
                        context, List.of(rows.rows()), last.rows(), run -> writer.difference(context, run, rows, last));
                Version first = new Clones(engine.store(), engine.executor())
                        .successor(
                                last,
                                consumers.oldest().getAsLong(),
                                rows.table().id());
                return Optional.of(new Start(first, snapshot.timestamp(), consumers, written.edit()));
            }
        } catch (SqlException e) {
            // A table that is damaged, or was dropped meanwhile, can still be replaced.
            if (e.code() != ErrorCode.DAMAGED && e.code() != Problems.DROPPED.code()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Definition definition(CatalogObject draft, CatalogObject old, Start start) {
        long oldest = start.consumers().oldest().orElseThrow();
        List<Predecessor> needed = Lists.plus(
                Lists.filter(Predecessor.of(old), earlier -> earlier.lastShared() >= oldest),
                new Predecessor(old.id(), start.version().number()));
        Definition.Table table = table(draft);
        return new Definition.Table(
                table.fields(),
                Math.max(table(old).lastFieldId(), lastStoredField(start.version())),
                table.clusterBy(),
                table.retention(),
                table.options()
                        .with(
                                OptionKey.PREDECESSORS,
                                needed.subList(Math.max(0, needed.size() - MOST_PREDECESSORS), needed.size())));
    }

    /** The shared files may hold columns that were dropped, or added while the query ran. No new column may take their ids. */
    private int lastStoredField(Version version) {
        Layout layout = engine.store().image(version).layout();
        return Lists.concat(layout.live(Layout.VISIBLE), layout.past()).stream()
                .flatMap(slice -> slice.fragment().types().keySet().stream())
                .filter(field -> field < ClockedColumns.MARK)
                .reduce(0, Math::max);
    }

    private static List<Field> columns(CatalogObject table) {
        return Lists.map(table(table).fields(), field -> Field.of(field.id(), field.name(), field.type()));
    }

    private static Definition.Table table(CatalogObject object) {
        return (Definition.Table) object.definition();
    }
}

package dev.firn.runtime.statement.dynamic;

import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Snapshot;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Trigger;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** REFRESH, RESUME and VERIFY. */
record Refreshes(Engine engine, QueryExecutor queries) {

    Rows refresh(OperationContext context, Statement.Refresh statement) {
        if (context.session().transaction().isPresent()) {
            throw new SqlException(
                    ErrorCode.REFRESH_IN_TRANSACTION,
                    "A dynamic table cannot be refreshed inside a transaction. Run COMMIT or ROLLBACK first.");
        }
        List<CatalogObject> tables = new ArrayList<>();
        for (Name name : statement.names()) {
            if (!statement.ifExists()
                    || context.names().find(ObjectKind.DYNAMIC_TABLE, name).isPresent()) {
                CatalogObject table = context.names().require(ObjectKind.DYNAMIC_TABLE, name);
                if (tables.contains(table)) {
                    throw new SqlException(ErrorCode.DUPLICATE_NAME, name + " is named twice.", name.position());
                }
                tables.add(table);
            }
        }
        context.progress().activity("Refreshing " + String.join(", ", Lists.map(tables, CatalogObject::name)));
        List<RefreshRecord> refreshes = tables.isEmpty()
                ? List.of()
                : context.progress()
                        .metrics()
                        .executing(() -> engine.node()
                                .dynamicTables()
                                .refresh(
                                        Lists.map(tables, CatalogObject::id),
                                        Trigger.MANUAL,
                                        context.progress().cancelled()));
        record Refreshed(CatalogObject table, RefreshRecord refresh) {}
        return new Columns<Refreshed>()
                .text("dt_name", row -> context.names().qualified(row.table()))
                .text("statistics", row -> statistics(row.refresh().work()))
                .integer("refreshed_dt_count", row -> row.refresh().work() == null ? 0 : 1)
                .time("data_timestamp", row -> row.refresh().dataTimestamp())
                .rows(Lists.zip(tables, refreshes, Refreshed::new));
    }

    private static Object statistics(RefreshRecord.@Nullable Work work) {
        return work == null
                ? "No new data"
                : VariantCells.object()
                        .put("insertedRows", work.inserted())
                        .put("copiedRows", 0)
                        .put("deletedRows", work.deleted());
    }

    void resume(OperationContext context, CatalogObject table) {
        DynamicTables tables = engine.node().dynamicTables();
        if (((DynamicTableDefinition) table.definition()).options().has(OptionKey.CLONE)) {
            // Consumers that were cloned with it come back with it, unless a user has suspended them since.
            tables.status(new Dependencies(engine.node(), context).downstream(table.id()))
                    .forEach((consumer, status) -> {
                        if (status.suspension() != null && status.suspension().cloned()) {
                            tables.resume(consumer);
                        }
                    });
        }
        tables.resume(table.id());
        ObservedTable.all(engine.node(), context, List.of(table)).stream()
                .flatMap(observed -> Stream.ofNullable(observed.status().suspension()))
                .flatMap(suspension -> Stream.ofNullable(suspension.upstream()))
                .flatMap(id -> context.catalog().byId(id).stream())
                .forEach(upstream -> context.notice(Name.spell(table.name()) + " stays suspended until "
                        + (context.catalog().rights().sees(upstream)
                                ? context.names().qualified(upstream)
                                : "a table upstream")
                        + " is resumed."));
    }

    Rows verify(OperationContext context, CatalogObject table) {
        DynamicTableDefinition definition = (DynamicTableDefinition) table.definition();
        MaintainedQuery query =
                DynamicTableBinder.query(context.view().lasting().seenByOwnerOf(table), definition);
        context.progress().activity("Verifying " + table.name());
        try (Snapshot read = engine.node().dynamicTables().readWithInputs(table.id())) {
            if (!read.versions().keySet().containsAll(Lists.map(query.inputs(), Source.Table::id))) {
                throw new SqlException(
                        ErrorCode.NOT_INITIALIZED,
                        "The inputs of " + Name.spell(table.name())
                                + " were replaced since its last refresh. Run REFRESH first.");
            }
            Version own = Objects.requireNonNull(read.versions().get(table.id()));
            Verifier verifier = new Verifier(engine.store(), engine.executor());
            Verifier.Verdict verdict = queries.inSlot(
                    context,
                    () -> verifier.verify(
                            query,
                            definition.fields(),
                            own,
                            read.versions(),
                            read.timestamp(),
                            DynamicTableBinder.frozen(definition, query).orElse(null),
                            context.progress().cancellation()));
            if (!verdict.skippedColumns().isEmpty()) {
                context.notice("VERIFY left out columns whose values change by themselves: "
                        + String.join(", ", verdict.skippedColumns()) + ".");
            }
            return new Columns<Verifier.Verdict>()
                    .integer("missing_rows", Verifier.Verdict::missingRows)
                    .integer("extra_rows", Verifier.Verdict::extraRows)
                    .time("data_timestamp", row -> read.timestamp())
                    .row(verdict);
        }
    }
}

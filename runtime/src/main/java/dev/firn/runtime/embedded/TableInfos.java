package dev.firn.runtime.embedded;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.api.Lag;
import dev.firn.actors.api.TableInfo;
import dev.firn.actors.api.TableVersion;
import dev.firn.actors.client.Snapshot;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.OperationContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Describes a table to a role that can see it. */
final class TableInfos {
    private TableInfos() {}

    /** The base table or dynamic table of that name. */
    static CatalogObject stored(OperationContext context, Name name) {
        CatalogObject object = context.names().requireAny(ObjectKind.TABLE, name);
        if (object.kind() != ObjectKind.TABLE && object.kind() != ObjectKind.DYNAMIC_TABLE) {
            throw new SqlException(
                    ErrorCode.WRONG_OBJECT_TYPE,
                    context.names().qualified(object) + " is a "
                            + object.kind().keyword().toLowerCase(Locale.ROOT) + ". Name a table or a dynamic table.");
        }
        return object;
    }

    static TableInfo of(Node node, OperationContext context, CatalogObject table) {
        String name = context.names().qualified(table);
        if (!(table.definition() instanceof DynamicTableDefinition definition)) {
            try (Snapshot read = node.tables().read(List.of(table))) {
                Version version = requireNonNull(read.versions().get(table.id()));
                return new TableInfo(
                        name,
                        new TableVersion(table.id(), version.number()),
                        version.rows(),
                        Optional.empty(),
                        Optional.empty());
            }
        }
        DynamicTableStatus status = status(node, table);
        boolean monitors = context.catalog().rights().allows(Privilege.MONITOR, table);
        TableInfo.Schedule schedule = new TableInfo.Schedule(
                new Lag(definition.lag()),
                monitors ? definition.warehouse() : "",
                status.suspension() != null,
                Optional.ofNullable(status.last())
                        .map(RefreshRecord::problem)
                        .map(problem -> monitors ? problem.text() : "The last refresh failed."));
        if (status.dataTimestamp() == null) {
            return new TableInfo(name, new TableVersion(table.id(), 1), 0, Optional.of(schedule), Optional.empty());
        }
        ReadMessage.Held latest = node.dynamicTables().frontier(table.id());
        return new TableInfo(
                name,
                new TableVersion(table.id(), latest.version().number()),
                latest.version().rows(),
                Optional.of(schedule),
                Optional.of(frontier(context, requireNonNull(latest.frontier()))));
    }

    static DynamicTableStatus status(Node node, CatalogObject table) {
        return Optional.ofNullable(
                        node.dynamicTables().status(List.of(table.id())).get(table.id()))
                .orElseThrow(() -> new SqlException(Problems.DROPPED));
    }

    private static TableInfo.Frontier frontier(OperationContext context, Frontier frontier) {
        Map<String, TableVersion> inputs = new TreeMap<>();
        frontier.inputs()
                .forEach((id, version) -> context.catalog()
                        .byId(id)
                        .filter(input -> context.catalog().rights().sees(input))
                        .ifPresent(
                                input -> inputs.put(context.names().qualified(input), new TableVersion(id, version))));
        return new TableInfo.Frontier(Micros.toInstant(frontier.dataTimestamp()), Collections.unmodifiableMap(inputs));
    }
}

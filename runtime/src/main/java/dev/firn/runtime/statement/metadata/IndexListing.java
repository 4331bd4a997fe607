package dev.firn.runtime.statement.metadata;

import dev.firn.persistence.index.IndexStatus;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import java.util.Comparator;
import java.util.List;

/** KEY_INDEXES: this node's indexes of the tables that the caller owns or monitors. */
public record IndexListing(Engine engine, QueryExecutor queries) {
    public record Row(String table, IndexStatus index) {}

    public void register() {
        queries.functions().virtualTable(VirtualTable.KEY_INDEXES, (context, given) -> {
            MonitoringArguments arguments = new MonitoringArguments(context, given);
            List<Row> rows = engine.indexes().status().stream()
                    .filter(index -> arguments.monitors(index.table()))
                    .flatMap(index -> context.catalog().byId(index.table()).stream()
                            .map(table -> new Row(context.names().qualified(table), index)))
                    .filter(row -> arguments.names("TABLE_NAME", row.table))
                    .sorted(Comparator.comparing(Row::table).thenComparing(row -> row.index.part()))
                    .toList();
            return columns().rows(rows);
        });
    }

    public static Columns<Row> columns() {
        return new Columns<Row>()
                .text("TABLE_NAME", Row::table)
                .integer("PART", row -> row.index.part())
                .text("KEY", row -> row.index.key())
                .text("COLUMNS", row -> String.join(", ", row.index.columns()))
                .text("STATE", row -> row.index.state().name())
                .integer("ROWS", row -> row.index.rows())
                .integer("BYTES", row -> row.index.bytes())
                .integer("LOOKUPS", row -> row.index.lookups())
                .integer("ROWS_FOUND", row -> row.index.rowsFound())
                .integer("SCANS", row -> row.index.scans())
                .text("REASON", row -> row.index.reason());
    }
}

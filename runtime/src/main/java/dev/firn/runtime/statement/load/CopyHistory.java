package dev.firn.runtime.statement.load;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.persistence.load.copy.FileReport;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import dev.firn.runtime.statement.metadata.RowLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** COPY_HISTORY: what became of each file of each COPY INTO that committed. */
public final class CopyHistory {
    private static final HistoryLog<Loaded> LOG = new HistoryLog<>("copies", 1, Loaded.class, Duration.ofDays(365));
    private static final Duration WINDOW = Duration.ofDays(14);

    /** One file. The path is the table's at the time. */
    record Loaded(
            String account,
            String table,
            List<String> path,
            String queryId,
            long at,
            String file,
            String location,
            long size,
            String status,
            long rowsParsed,
            long rowsLoaded,
            long errors,
            long errorLimit,
            @Nullable FirstError error) {}

    record FirstError(
            String message,
            @Nullable Long line,
            @Nullable Long character,
            @Nullable String column) {}

    /** A file with the present path of its table. */
    public record Row(Loaded file, List<String> path) {}

    private CopyHistory() {}

    static void record(
            Node node,
            OperationContext context,
            CatalogObject table,
            ResolvedLocation place,
            List<FileReport> reports) {
        long now = node.now();
        for (FileReport report : reports) {
            RecordError fault = report.firstFault();
            FirstError error = fault == null
                    ? null
                    : new FirstError(
                            HistoryLog.clip(fault.problem().message()),
                            CopyResults.line(fault),
                            CopyResults.character(fault),
                            CopyResults.column(table, fault));
            Loaded loaded = new Loaded(
                    context.catalog().account(),
                    table.id(),
                    context.catalog().path(table),
                    context.queryId(),
                    now,
                    report.file().shown(),
                    place.location().toString(),
                    report.file().size(),
                    switch (report.status()) {
                        case LOADED -> "Loaded";
                        case PARTIALLY_LOADED -> "Partially loaded";
                        case LOAD_FAILED -> "Load failed";
                    },
                    report.rowsParsed(),
                    report.rowsLoaded(),
                    report.errorsSeen(),
                    report.errorLimit(),
                    error);
            node.histories().add(LOG, loaded);
        }
    }

    static Rows rows(Node node, OperationContext context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        Optional<String> table = arguments
                .text("TABLE_NAME")
                .map(name -> context.names()
                        .require(ObjectKind.TABLE, SqlParser.name(name))
                        .id());
        Optional<Long> end = arguments.instant("END_TIME");
        long start = arguments.instant("START_TIME").orElse(arguments.startBefore(end, WINDOW));
        RowLimit limit = RowLimit.greatest(context);
        List<Loaded> files = node.histories()
                .read(
                        LOG,
                        start,
                        file -> file.at() >= start
                                && file.at() <= end.orElse(Long.MAX_VALUE)
                                && table.map(file.table()::equals).orElse(true)
                                && arguments.isOwnAccount(file.account())
                                && arguments.sees(file.table()),
                        limit.toRead());
        return columns()
                .rows(Lists.map(
                        limit.cut(VirtualTable.COPY_HISTORY, files),
                        file -> new Row(
                                file,
                                context.catalog()
                                        .byId(file.table())
                                        .map(context.catalog()::path)
                                        .orElse(file.path()))));
    }

    public static Columns<Row> columns() {
        return new Columns<Row>()
                .text("FILE_NAME", row -> row.file.file())
                .text("STAGE_LOCATION", row -> row.file.location())
                .time("LAST_LOAD_TIME", row -> row.file.at())
                .integer("ROW_COUNT", row -> row.file.rowsLoaded())
                .integer("ROW_PARSED", row -> row.file.rowsParsed())
                .integer("FILE_SIZE", row -> row.file.size())
                .text("FIRST_ERROR_MESSAGE", row -> row.file.error(), FirstError::message)
                .integer("FIRST_ERROR_LINE_NUMBER", row -> row.file.error(), FirstError::line)
                .integer("FIRST_ERROR_CHARACTER_POS", row -> row.file.error(), FirstError::character)
                .text("FIRST_ERROR_COLUMN_NAME", row -> row.file.error(), FirstError::column)
                .integer("ERROR_COUNT", row -> row.file.errors())
                .integer("ERROR_LIMIT", row -> row.file.errorLimit())
                .text("STATUS", row -> row.file.status())
                .text("TABLE_CATALOG_NAME", row -> row.path.get(0))
                .text("TABLE_SCHEMA_NAME", row -> row.path.get(1))
                .text("TABLE_NAME", row -> row.path.get(2))
                .unused("PIPE_CATALOG_NAME", "PIPE_SCHEMA_NAME", "PIPE_NAME")
                .time("PIPE_RECEIVED_TIME", row -> null)
                .text("QUERY_ID", row -> row.file.queryId());
    }
}

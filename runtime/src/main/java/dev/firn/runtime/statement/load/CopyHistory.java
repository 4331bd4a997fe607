package dev.firn.runtime.statement.load;

import dev.firn.actors.protocol.HistoryLog;
import dev.firn.persistence.load.copy.FileReport;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.parse.SqlParser;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import dev.firn.runtime.statement.metadata.RowLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** COPY_HISTORY: what became of each file of each COPY INTO that committed. */
final class CopyHistory {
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

    private CopyHistory() {}

    static void record(Context context, CatalogObject table, ResolvedLocation place, List<FileReport> reports) {
        long now = context.node().now();
        for (FileReport report : reports) {
            RecordError fault = report.firstFault();
            context.node()
                    .histories()
                    .add(
                            LOG,
                            new Loaded(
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
                                    fault == null
                                            ? null
                                            : new FirstError(
                                                    HistoryLog.clip(
                                                            fault.problem().message()),
                                                    CopyResults.line(fault),
                                                    fault.spot() == null
                                                            ? null
                                                            : Long.valueOf(
                                                                    fault.spot().character()),
                                                    CopyResults.column(table, fault))));
        }
    }

    static Rows rows(Context context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        Optional<String> table = arguments
                .text("TABLE_NAME")
                .map(name -> context.names()
                        .require(ObjectKind.TABLE, SqlParser.name(name))
                        .id());
        Optional<Long> end = arguments.instant("END_TIME");
        long start = arguments.instant("START_TIME").orElse(arguments.startBefore(end, WINDOW));
        RowLimit limit = RowLimit.greatest(context);
        List<Loaded> files = context.node()
                .histories()
                .read(
                        LOG,
                        start,
                        file -> file.at() >= start
                                && file.at() <= end.orElse(Long.MAX_VALUE)
                                && table.map(file.table()::equals).orElse(true)
                                && arguments.isOwnAccount(file.account())
                                && arguments.sees(file.table()),
                        limit.toRead());
        Rows.Builder rows = new Rows.Builder(VirtualTable.COPY_HISTORY.columns());
        for (Loaded file : limit.cut(VirtualTable.COPY_HISTORY, files)) {
            Optional<FirstError> error = Optional.ofNullable(file.error());
            List<String> path = context.catalog()
                    .byId(file.table())
                    .map(context.catalog()::path)
                    .orElse(file.path());
            rows.add(
                    file.file(),
                    file.location(),
                    file.at(),
                    file.rowsLoaded(),
                    file.rowsParsed(),
                    file.size(),
                    error.map(FirstError::message).orElse(null),
                    error.map(FirstError::line).orElse(null),
                    error.map(FirstError::character).orElse(null),
                    error.map(FirstError::column).orElse(null),
                    file.errors(),
                    file.errorLimit(),
                    file.status(),
                    path.get(0),
                    path.get(1),
                    path.get(2),
                    null,
                    null,
                    null,
                    null,
                    file.queryId());
        }
        return rows.build();
    }
}

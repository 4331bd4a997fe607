package dev.firn.runtime.statement.warehouse;

import dev.firn.actors.client.Warehouses;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.protocol.Metering;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** WAREHOUSE_METERING_HISTORY and DYNAMIC_TABLE_METERING_HISTORY: credits by the hour. */
public record Credits(Warehouses warehouses) {
    private static final long HOUR = 3600 * Micros.PER_SECOND;
    private static final Duration WINDOW = Duration.ofDays(1);

    record Hour(long start, String warehouse) implements Comparable<Hour> {
        static Hour of(Metering period) {
            return new Hour(Ticks.latest(HOUR, period.start()), period.warehouse());
        }

        @Override
        public int compareTo(Hour other) {
            return Comparator.comparingLong(Hour::start)
                    .thenComparing(Hour::warehouse)
                    .compare(this, other);
        }
    }

    record Total(String name, double credits, double attributed) {
        Total plus(Total other) {
            return new Total(name, credits + other.credits, attributed + other.attributed);
        }

        /** Never negative, though work can run in one hour on credits that were charged in the hour before. */
        double idle() {
            return Math.max(0, credits - attributed);
        }
    }

    record TableHour(Hour hour, String table, String warehouse, Metering.Share share, double idle) {}

    Rows ofWarehouses(OperationContext context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        return warehouseColumns()
                .rows(Lists.filter(
                        totals(arguments).entrySet(),
                        row -> (overseesAll(arguments)
                                        || arguments.monitors(row.getKey().warehouse()))
                                && row.getValue().credits() + row.getValue().attributed() > 0
                                && arguments.names(
                                        "WAREHOUSE_NAME", row.getValue().name())));
    }

    public static Columns<Map.Entry<Hour, Total>> warehouseColumns() {
        return new Columns<Map.Entry<Hour, Total>>()
                .time("START_TIME", row -> row.getKey().start())
                .time("END_TIME", row -> row.getKey().start() + HOUR)
                .text("WAREHOUSE_ID", row -> row.getKey().warehouse())
                .text("WAREHOUSE_NAME", row -> row.getValue().name())
                .decimal("CREDITS_USED", row -> row.getValue().credits())
                .decimal("CREDITS_USED_COMPUTE", row -> row.getValue().credits())
                .decimal("CREDITS_USED_CLOUD_SERVICES", row -> 0.0)
                .decimal(
                        "CREDITS_ATTRIBUTED_COMPUTE_QUERIES",
                        row -> row.getValue().attributed());
    }

    /** An hour's idle credits are shared in proportion to the work done in it. */
    Rows ofTables(OperationContext context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        Map<Hour, Map<String, Metering.Share>> hours = new TreeMap<>();
        for (Metering period : periods(arguments, Metering.BY_TABLE)) {
            Map<String, Metering.Share> tables = hours.computeIfAbsent(Hour.of(period), hour -> new TreeMap<>());
            period.tables().forEach(share -> tables.merge(share.table(), share, Metering.Share::plus));
        }
        Map<Hour, Total> totals = totals(arguments);
        List<TableHour> rows = new ArrayList<>();
        hours.forEach((hour, tables) -> {
            Total total = totals.get(hour);
            for (Metering.Share share : tables.values()) {
                String name = context.catalog()
                        .byId(share.table())
                        .map(table -> context.catalog().rights().isForeign(table)
                                        && !context.catalog().rights().sees(table)
                                ? Metering.SHARED
                                : context.names().qualified(table))
                        .orElse(share.name());
                if (total != null
                        && (overseesAll(arguments) || arguments.monitors(share.table()))
                        && arguments.names("NAME", name)) {
                    double idle = total.attributed() == 0 ? 0 : total.idle() * share.credits() / total.attributed();
                    rows.add(new TableHour(hour, name, total.name(), share, idle));
                }
            }
        });
        return tableColumns().rows(rows);
    }

    public static Columns<TableHour> tableColumns() {
        return new Columns<TableHour>()
                .time("START_TIME", row -> row.hour.start())
                .time("END_TIME", row -> row.hour.start() + HOUR)
                .text("QUALIFIED_NAME", TableHour::table)
                .text("WAREHOUSE_NAME", TableHour::warehouse)
                .integer("REFRESHES", row -> row.share.refreshes())
                .seconds("BUSY_SEC", row -> row.share.busyMicros() / 1e6)
                .decimal("CREDITS_ATTRIBUTED_COMPUTE", row -> row.share.credits())
                .decimal("CREDITS_IDLE", TableHour::idle)
                .decimal("CREDITS_USED", row -> row.share.credits() + row.idle)
                .text("ID", row -> row.share.table())
                .text("WAREHOUSE_ID", row -> row.hour.warehouse());
    }

    private static boolean overseesAll(MonitoringArguments arguments) {
        return arguments.context().catalog().rights().allows(Privilege.MONITOR_USAGE);
    }

    /** The newest record comes first, so the warehouse's latest name is used. */
    private Map<Hour, Total> totals(MonitoringArguments arguments) {
        Map<Hour, Total> totals = new TreeMap<>();
        for (Metering period : periods(arguments, Metering.TOTALS)) {
            totals.merge(Hour.of(period), new Total(period.name(), period.credits(), period.attributed()), Total::plus);
        }
        return totals;
    }

    /** Those of the hours that the range touches. */
    private List<Metering> periods(MonitoringArguments arguments, HistoryLog<Metering> log) {
        Optional<Long> end = arguments.instant("DATE_RANGE_END");
        long start =
                Ticks.latest(HOUR, arguments.instant("DATE_RANGE_START").orElse(arguments.startBefore(end, WINDOW)));
        return Lists.filter(
                warehouses.metering(log, start),
                period -> arguments.isOwnAccount(period.account())
                        && period.start() >= start
                        && Hour.of(period).start() <= end.orElse(Long.MAX_VALUE));
    }
}

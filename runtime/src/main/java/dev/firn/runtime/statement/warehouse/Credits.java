package dev.firn.runtime.statement.warehouse;

import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.protocol.Metering;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** WAREHOUSE_METERING_HISTORY and DYNAMIC_TABLE_METERING_HISTORY: credits by the hour. */
final class Credits {
    private static final long HOUR = 3600 * Micros.PER_SECOND;
    private static final Duration WINDOW = Duration.ofDays(1);

    private record Hour(long start, String warehouse) implements Comparable<Hour> {
        static Hour of(Metering stretch) {
            return new Hour(Ticks.latest(HOUR, stretch.start()), stretch.warehouse());
        }

        @Override
        public int compareTo(Hour other) {
            return Comparator.comparingLong(Hour::start)
                    .thenComparing(Hour::warehouse)
                    .compare(this, other);
        }
    }

    private record Total(String name, double credits, double attributed) {
        Total plus(Total other) {
            return new Total(name, credits + other.credits, attributed + other.attributed);
        }

        /** Work may run in an hour that the hour before has paid for. */
        double idle() {
            return Math.max(0, credits - attributed);
        }
    }

    private Credits() {}

    static Rows ofWarehouses(Context context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        Rows.Builder rows = new Rows.Builder(VirtualTable.WAREHOUSE_METERING_HISTORY.columns());
        totals(arguments).forEach((hour, total) -> {
            if ((overseesAll(arguments) || arguments.monitors(hour.warehouse()))
                    && total.credits() + total.attributed() > 0
                    && arguments.names("WAREHOUSE_NAME", total.name())) {
                rows.add(
                        hour.start(),
                        hour.start() + HOUR,
                        hour.warehouse(),
                        total.name(),
                        total.credits(),
                        total.credits(),
                        0.0,
                        total.attributed());
            }
        });
        return rows.build();
    }

    /** An hour's idle credits are shared in proportion to the work done in it. */
    static Rows ofTables(Context context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        Map<Hour, Map<String, Metering.Share>> hours = new TreeMap<>();
        for (Metering stretch : stretches(arguments, Metering.BY_TABLE)) {
            Map<String, Metering.Share> tables = hours.computeIfAbsent(Hour.of(stretch), hour -> new TreeMap<>());
            stretch.tables().forEach(share -> tables.merge(share.table(), share, Metering.Share::plus));
        }
        Map<Hour, Total> totals = totals(arguments);
        Rows.Builder rows = new Rows.Builder(VirtualTable.DYNAMIC_TABLE_METERING_HISTORY.columns());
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
                    rows.add(
                            hour.start(),
                            hour.start() + HOUR,
                            name,
                            total.name(),
                            share.refreshes(),
                            share.busyMicros() / 1e6,
                            share.credits(),
                            idle,
                            share.credits() + idle,
                            share.table(),
                            hour.warehouse());
                }
            }
        });
        return rows.build();
    }

    private static boolean overseesAll(MonitoringArguments arguments) {
        return arguments.context().catalog().rights().allows(Privilege.MONITOR_USAGE);
    }

    /** The newest stretch comes first, and so gives the name. */
    private static Map<Hour, Total> totals(MonitoringArguments arguments) {
        Map<Hour, Total> totals = new TreeMap<>();
        for (Metering stretch : stretches(arguments, Metering.TOTALS)) {
            totals.merge(
                    Hour.of(stretch), new Total(stretch.name(), stretch.credits(), stretch.attributed()), Total::plus);
        }
        return totals;
    }

    /** Those of the hours that the range touches. */
    private static List<Metering> stretches(MonitoringArguments arguments, HistoryLog<Metering> log) {
        Optional<Long> end = arguments.instant("DATE_RANGE_END");
        long start =
                Ticks.latest(HOUR, arguments.instant("DATE_RANGE_START").orElse(arguments.startBefore(end, WINDOW)));
        return Lists.filter(
                arguments.context().node().warehouses().metering(log, start),
                stretch -> arguments.isOwnAccount(stretch.account())
                        && stretch.start() >= start
                        && Hour.of(stretch).start() <= end.orElse(Long.MAX_VALUE));
    }
}

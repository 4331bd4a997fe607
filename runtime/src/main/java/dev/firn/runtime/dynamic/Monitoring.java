package dev.firn.runtime.dynamic;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.metadata.InformationSchema;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.Rows;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** DYNAMIC_TABLE_REFRESH_HISTORY and DYNAMIC_TABLES. */
final class Monitoring {
    private static final int STANDARD_LIMIT = 100;
    private static final int GREATEST_LIMIT = 10_000;

    private record Entry(Observed table, RefreshRecord refresh) {
        /** A refresh that is still running counts as the newest. */
        long endedAt() {
            return Objects.requireNonNullElse(refresh.endedAt(), Long.MAX_VALUE);
        }
    }

    private Monitoring() {}

    static void register(Handlers handlers) {
        handlers.virtualTable(VirtualTable.DYNAMIC_TABLE_REFRESH_HISTORY.name(), Monitoring::history);
        handlers.virtualTable(VirtualTable.DYNAMIC_TABLES.name(), Monitoring::tables);
    }

    private static Rows history(Context context, Map<String, Object> arguments) {
        int limit = limit(arguments, STANDARD_LIMIT);
        Optional<Long> end = instant(arguments, "DATA_TIMESTAMP_END").or(() -> instant(arguments, "DATE_RANGE_END"));
        long start = instant(arguments, "DATA_TIMESTAMP_START")
                .or(() -> instant(arguments, "DATE_RANGE_START"))
                .orElse(end.orElse(context.startedAt()) - TimeUnit.DAYS.toMicros(1));
        boolean errorsOnly = Boolean.TRUE.equals(arguments.get("ERROR_ONLY"));
        Predicate<RefreshRecord> wanted = refresh -> refresh.dataTimestamp() >= start
                && refresh.dataTimestamp() <= end.orElse(Long.MAX_VALUE)
                && (!errorsOnly
                        || refresh.state() == RefreshRecord.State.FAILED
                        || refresh.state() == RefreshRecord.State.CANCELLED);

        List<Entry> entries = new ArrayList<>();
        for (Observed table : named(context, arguments)) {
            context.cancellation().check();
            context.node()
                    .dynamicTables()
                    .history(table.object().id(), wanted, limit)
                    .forEach(refresh -> entries.add(new Entry(table, refresh)));
            entries.sort(Comparator.comparingLong(Entry::endedAt).reversed());
            entries.subList(Math.min(limit, entries.size()), entries.size()).clear();
        }
        Rows.Builder rows = new Rows.Builder(VirtualTable.DYNAMIC_TABLE_REFRESH_HISTORY.columns());
        entries.forEach(entry -> add(rows, entry.table(), entry.refresh()));
        return rows.build();
    }

    private static void add(Rows.Builder rows, Observed table, RefreshRecord refresh) {
        Optional<RefreshRecord.Work> work = Optional.ofNullable(refresh.work());
        Optional<RefreshOutcome.Statistics> reads = work.map(RefreshRecord.Work::reads);
        Long previous = refresh.previousTimestamp();
        Long lag = refresh.lagSeconds();
        rows.add(
                table.object().name(),
                table.schema(),
                table.database(),
                refresh.state(),
                code(refresh),
                message(refresh),
                refresh.queryId(),
                refresh.dataTimestamp(),
                refresh.startedAt(),
                refresh.endedAt(),
                previous == null || lag == null ? null : previous + lag * Micros.PER_SECOND,
                Name.spell(table.path()),
                statistics(refresh),
                refresh.action(),
                refresh.action() == RefreshRecord.Action.REINITIALIZE ? refresh.reason() : null,
                refresh.trigger(),
                lag,
                table.object().name(),
                table.mode(),
                refresh.reason(),
                table.state(),
                work.map(RefreshRecord.Work::inserted).orElse(0L),
                work.map(RefreshRecord.Work::deleted).orElse(0L),
                reads.map(RefreshOutcome.Statistics::batchesFromInbox).orElse(0L),
                reads.map(RefreshOutcome.Statistics::batchesFromVersions).orElse(0L),
                reads.map(RefreshOutcome.Statistics::filesRead).orElse(0L),
                reads.map(RefreshOutcome.Statistics::rowsRead).orElse(0L));
    }

    private static @Nullable String code(RefreshRecord refresh) {
        if (refresh.problem() != null) {
            return refresh.problem().code().number();
        }
        return switch (refresh.state()) {
            case SUCCEEDED -> "SUCCESS";
            case SKIPPED -> "NOT_EFFECTIVE_TICK_TO_REFRESH";
            default -> null;
        };
    }

    private static @Nullable String message(RefreshRecord refresh) {
        if (refresh.problem() != null) {
            return refresh.problem().text();
        }
        return refresh.state() == RefreshRecord.State.SUCCEEDED ? null : refresh.reason();
    }

    private static Object statistics(RefreshRecord refresh) {
        RefreshRecord.Work work = refresh.work();
        ObjectNode json = Json.object();
        if (refresh.state() == RefreshRecord.State.SUCCEEDED) {
            json.put("numInsertedRows", work == null ? 0 : work.inserted())
                    .put("numDeletedRows", work == null ? 0 : work.deleted())
                    .put("numCopiedRows", 0);
        }
        if (work != null) {
            json.put("queuedTimeMs", work.queuedMicros() / 1000).put("executionTimeMs", work.executionMicros() / 1000);
        }
        return Json.cell(json);
    }

    private static Rows tables(Context context, Map<String, Object> arguments) {
        Rows.Builder rows = new Rows.Builder(VirtualTable.DYNAMIC_TABLES.columns());
        int limit = limit(arguments, Integer.MAX_VALUE);
        for (Observed table : named(context, arguments).stream().limit(limit).toList()) {
            Long lag = table.definition().lagSeconds();
            Optional<RefreshRecord> last = Optional.ofNullable(table.status().last());
            rows.add(
                    table.object().name(),
                    table.schema(),
                    table.database(),
                    Name.spell(table.path()),
                    lag,
                    lag == null ? "DOWNSTREAM" : "USER_DEFINED",
                    schedulingState(table),
                    table.status().dataTimestamp(),
                    last.map(RefreshRecord::state).orElse(null),
                    last.map(Monitoring::code).orElse(null),
                    last.map(Monitoring::message).orElse(null),
                    Optional.ofNullable(table.status().executing())
                            .map(RefreshRecord::queryId)
                            .orElse(null),
                    table.object().name(),
                    table.schema(),
                    TargetLag.text(lag),
                    table.status().dataTimestamp(),
                    table.mode(),
                    table.state(),
                    last.map(RefreshRecord::endedAt).orElse(null));
        }
        return rows.build();
    }

    private static Object schedulingState(Observed table) {
        ObjectNode json = Json.object().put("state", table.state());
        Suspension suspension = table.status().suspension();
        if (suspension != null) {
            json.put("reason_code", suspension.code())
                    .put("suspended_on", Micros.toInstant(suspension.since()).toString());
            if (suspension.problem() != null) {
                json.put("reason_message", suspension.problem().text());
            }
        }
        return Json.cell(json);
    }

    /** The tables that NAME, of one to three parts, and NAME_PREFIX select, in any case. */
    private static List<Observed> named(Context context, Map<String, Object> arguments) {
        List<CatalogObject> tables = Lists.filter(
                InformationSchema.objects(context, arguments), object -> object.kind() == ObjectKind.DYNAMIC_TABLE);
        Function<CatalogObject, String> path =
                table -> plain(String.join(".", context.catalog().path(table)));
        if (arguments.get("NAME") instanceof String name) {
            tables = Lists.filter(tables, table -> ("." + path.apply(table)).endsWith("." + plain(name)));
            if (tables.isEmpty()) {
                context.notice("There is no dynamic table named " + name + ".");
            }
        }
        if (arguments.get("NAME_PREFIX") instanceof String prefix) {
            tables = Lists.filter(tables, table -> path.apply(table).startsWith(plain(prefix)));
        }
        return Observed.all(context, tables);
    }

    private static String plain(String name) {
        return name.strip().replace("\"", "").toUpperCase(Locale.ROOT);
    }

    private static Optional<Long> instant(Map<String, Object> arguments, String name) {
        return Optional.ofNullable(arguments.get(name)).map(value -> Micros.of((Instant) value));
    }

    private static int limit(Map<String, Object> arguments, int standard) {
        if (!(arguments.get("RESULT_LIMIT") instanceof BigDecimal limit)) {
            return standard;
        }
        if (limit.signum() <= 0 || limit.compareTo(BigDecimal.valueOf(GREATEST_LIMIT)) > 0) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENTS,
                    "RESULT_LIMIT must be from 1 to " + GREATEST_LIMIT + ", not " + limit + ".");
        }
        return limit.intValue();
    }
}

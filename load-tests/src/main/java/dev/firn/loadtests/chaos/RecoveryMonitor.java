package dev.firn.loadtests.chaos;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tracks the progress of writes and refreshes by the checker's clock, and checks that data timestamps never go back.
 */
final class RecoveryMonitor {
    /** A dynamic table as SHOW has it. Times are microseconds; a table without a lag of its own has a budget of 0. */
    record Shown(String name, long dataTimestamp, long budget) {}

    private record Seen(long dataTimestamp, long at) {}

    private final ChaosLog log;
    private final Set<String> writes;
    private final Map<String, Long> writtenSince = new ConcurrentHashMap<>();
    private final Map<String, Seen> latest = new HashMap<>();
    private volatile long refreshedTo;
    private volatile long withinBudgetAt;

    /** {@code writes} names every kind of write. */
    RecoveryMonitor(Set<String> writes, ChaosLog log) {
        this.writes = writes;
        this.log = log;
    }

    static long now() {
        return Micros.of(Instant.now());
    }

    /** Notes that a write has been acknowledged. */
    void wrote(String kind, long begunAt) {
        writtenSince.merge(kind, begunAt, Math::max);
    }

    boolean anyWriteSince(long instant) {
        return writtenSince.values().stream().anyMatch(begun -> begun > instant);
    }

    boolean allWritesSince(long instant) {
        return writes.stream().allMatch(kind -> writtenSince.getOrDefault(kind, 0L) > instant);
    }

    boolean refreshedSince(long instant) {
        return refreshedTo > instant;
    }

    boolean withinBudgetSince(long instant) {
        return withinBudgetAt > instant;
    }

    /** Reads every dynamic table of the schema that has been loaded. */
    List<Shown> observe(FailoverClient caller) {
        long asked = now();
        caller.run("SHOW DYNAMIC TABLES");
        long answered = now();
        List<Shown> tables = Lists.map(caller.rows("""
                SELECT DATE_PART(EPOCH_MICROSECOND, "data_timestamp"), "target_lag", "name"
                FROM TABLE(RESULT_SCAN(LAST_QUERY_ID())) WHERE "data_timestamp" IS NOT NULL"""), RecoveryMonitor::shown);
        tables.forEach(table -> checkOrder(table, asked, answered));
        List<Shown> scheduled = Lists.filter(tables, table -> table.budget() > 0);
        scheduled.stream().min(Comparator.comparingLong(Shown::dataTimestamp)).ifPresent(oldest -> {
            refreshedTo = Math.max(refreshedTo, oldest.dataTimestamp());
            log.lag(oldest.name(), (answered - oldest.dataTimestamp()) / 1e6);
        });
        if (scheduled.stream().allMatch(table -> answered - table.dataTimestamp() <= table.budget())) {
            withinBudgetAt = asked;
        }
        return tables;
    }

    private static Shown shown(String row) {
        String[] cells = row.split("\\|", 3);
        long budget = 0;
        for (Matcher part = Pattern.compile("(\\d+) ([a-z]+?)s?\\b").matcher(cells[1]); part.find(); ) {
            budget += TimeUnit.valueOf(part.group(2).toUpperCase(Locale.ROOT) + "S")
                    .toMicros(Long.parseLong(part.group(1)));
        }
        return new Shown(cells[2], Long.parseLong(cells[0]), budget);
    }

    /** A lower data timestamp is a violation only if its query began after the higher one was returned. */
    private synchronized void checkOrder(Shown table, long asked, long answered) {
        Seen before = latest.get(table.name());
        if (before == null || table.dataTimestamp() > before.dataTimestamp()) {
            latest.put(table.name(), new Seen(table.dataTimestamp(), answered));
        } else if (table.dataTimestamp() < before.dataTimestamp() && before.at() < asked) {
            log.violation("The data timestamp of " + table.name() + " went back from " + before.dataTimestamp() + " to "
                    + table.dataTimestamp());
        }
        log.count("Checks", "data timestamp in order");
    }
}

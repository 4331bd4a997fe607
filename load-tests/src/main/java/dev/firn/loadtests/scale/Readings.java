package dev.firn.loadtests.scale;

import com.google.common.base.Strings;
import dev.firn.planner.plan.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A long run's table of readings, and the verdict on them: the gauges level off, and disk keeps in step with the data. */
final class Readings {
    private static final int DISK_PER_BYTE = 10;
    private static final int MOST_FILES = 500;

    /** For what does not grow: the journal's write-ahead log, the commits since a checkpoint, and the inboxes. */
    private static final long DISK_ALLOWANCE = 16L << 20;

    private final LoadRun run;
    private final MeasuredFolder disk;
    private final long diskAtStart;
    private final Map<Gauge, List<Long>> gauges = new EnumMap<>(Gauge.class);
    private final Set<String> failures = new LinkedHashSet<>();

    /** The disk that the folder takes now is not counted. */
    Readings(LoadRun run, Path data) {
        this.run = run;
        disk = new MeasuredFolder(data);
        diskAtStart = disk.total();
    }

    /** Measures the data folder, and prints that in a row with the run's own gauges. */
    void take(String unit, double time, long bytesWritten, Map<Gauge, Long> own) {
        Map<Gauge, Long> now = new EnumMap<>(Gauge.class);
        now.putAll(own);
        long files = disk.mostFiles();
        now.put(Gauge.FILES, files);
        now.put(Gauge.JOURNAL_KB, disk.journalWithoutHistories() >> 10);
        long used = disk.total() - diskAtStart;

        Map<String, String> row = new LinkedHashMap<>();
        row.put(unit, tenths(time));
        row.put("written_mb", megabytes(bytesWritten));
        row.put("disk_mb", megabytes(used));
        row.put("tables_mb", megabytes(disk.tables()));
        row.put("per_byte", tenths(1.0 * used / Math.max(1, bytesWritten)));
        now.forEach((gauge, value) -> row.put(gauge.name().toLowerCase(Locale.ROOT), value.toString()));
        if (gauges.isEmpty()) {
            run.say("%s", String.join("  ", row.keySet()));
        }
        run.say(
                "%s",
                Lists.join(
                        "  ",
                        row.entrySet(),
                        cell -> Strings.padStart(cell.getValue(), cell.getKey().length(), ' ')));

        now.forEach((gauge, value) ->
                gauges.computeIfAbsent(gauge, key -> new ArrayList<>()).add(value));
        check(used <= DISK_PER_BYTE * bytesWritten + DISK_ALLOWANCE, "disk has outgrown the data");
        check(files < MOST_FILES, "a table has had " + MOST_FILES + " files or more");
    }

    /** Fails the run unless the condition holds. */
    void check(boolean holds, String failure) {
        if (!holds) {
            failures.add(failure);
        }
    }

    /** Prints the verdict, and says whether the run has passed. */
    boolean passed() {
        gauges.forEach((gauge, values) -> check(gauge.levelsOff(values), gauge + " is still growing"));
        run.say(
                "%s",
                failures.isEmpty()
                        ? "everything has levelled off, and disk has kept in step with the data"
                        : "FAILED: " + String.join("; ", failures));
        return failures.isEmpty();
    }

    private static String megabytes(long bytes) {
        return tenths(1.0 * bytes / (1 << 20));
    }

    private static String tenths(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}

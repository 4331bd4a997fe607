package dev.firn.persistence.manifest;

import dev.firn.planner.formula.Formula;
import dev.firn.planner.plan.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A table's retained versions.
 *
 * @param files with the older entries, the oldest first
 * @param recent the entries after those, up to the latest version
 * @param arrivals the exceptions to the watermarks
 * @param formulas those of the versions' {@link Clocking}s, by the version from which they hold
 */
public record VersionLog(
        List<LogFile> files,
        VersionEntries recent,
        List<Arrival> arrivals,
        NavigableMap<Long, Map<Integer, Formula>> formulas) {
    public static final VersionLog EMPTY =
            new VersionLog(List.of(), VersionEntries.of(1, List.of(new VersionEntries.Entry(0, 1, 0, 0))), List.of());

    /** A file of {@link VersionEntries}. */
    public record LogFile(String name, Extent versions, long leastStamp) {}

    /**
     * Rows that came with a version, whatever their positions say.
     *
     * @param restated whether they only moved there, and so are no change. The others are those of a transaction in format 1,
     *     which could commit after higher positions had
     */
    public record Arrival(Extent positions, long version, boolean restated) {}

    public VersionLog(List<LogFile> files, VersionEntries recent, List<Arrival> arrivals) {
        this(files, recent, arrivals, Collections.emptyNavigableMap());
    }

    Map<Integer, Formula> formulasOf(long version) {
        Map.Entry<Long, Map<Integer, Formula>> last = formulas.floorEntry(version);
        return last == null ? Map.of() : last.getValue();
    }

    /** With other formulas from a version on, which none that it has is later than. */
    public VersionLog computing(long version, Map<Integer, Formula> next) {
        if (next.equals(formulasOf(version))) {
            return this;
        }
        NavigableMap<Long, Map<Integer, Formula>> all = new TreeMap<>(formulas);
        all.put(version, next);
        return new VersionLog(files, recent, arrivals, all);
    }

    public long latest() {
        return recent.versions().last();
    }

    /** With more versions and exceptions. */
    public VersionLog plus(List<VersionEntries.Entry> entries, List<Arrival> more) {
        return new VersionLog(
                files,
                recent.plus(VersionEntries.of(latest() + 1, entries)),
                more.isEmpty() ? arrivals : Lists.concat(arrivals, more),
                formulas);
    }

    /** Without what only versions before this one need, as far as that takes no rewriting. */
    public VersionLog since(long version) {
        long from = Math.max(recent.versions().first(), Math.min(version, latest()));
        return new VersionLog(
                Lists.filter(files, file -> file.versions().last() >= version),
                recent.only(new Extent(from, latest())),
                Lists.filter(arrivals, arrival -> arrival.version() > version),
                new TreeMap<>(formulas.tailMap(Objects.requireNonNullElse(formulas.floorKey(version), version), true)));
    }
}
